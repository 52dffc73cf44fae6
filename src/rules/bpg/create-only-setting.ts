import type { Guest } from '../../pve/guest.ts';
import { dottedPath } from '../../util/attribute-path.ts';
import { BPG_GUESTS, type Claim, type ProviderRule } from '../rule.ts';

interface Cause extends Pick<Claim, 'message' | 'help'> {
  kind?: Guest['kind'];
  fields: RegExp;
}

const CAUSES: Cause[] = [
  {
    fields: /^clone\b/,
    message: 'Any change to the clone block replaces the guest, although the template no longer matters to it.',
    help: 'Add clone to ignore_changes. New guests still use the new template.',
  },
  {
    kind: 'vm',
    fields: /^disk\.file_id$/,
    message:
      "A disk's file_id is never read back, and any change to it replaces the VM: a new download, an import, or a move to import_from.",
    help: "Add that disk's file_id to ignore_changes, and keep the disk blocks in their order.",
  },
  {
    kind: 'vm',
    fields: /^disk\.(file_format|interface)$/,
    message: 'Up to 0.58.0, a disk that is added, removed or given another format replaces the VM.',
    help: 'Upgrade the provider to 0.58.1 or later, which adds disks in place.',
  },
  {
    kind: 'vm',
    fields: /^initialization\.(\w+_data_file_id|type)$/,
    message: 'A cloud-init snippet that is set, renamed or uploaded again replaces the VM.',
    help: 'Write its id as a literal, "storage:snippets/name", or add the attribute to ignore_changes.',
  },
  {
    kind: 'vm',
    fields: /^initialization\.user_account\b/,
    message: 'Up to 0.74.1 any change to the cloud-init user, password or keys replaces the VM.',
    help: 'Upgrade the provider to 0.75.0 or later, where it is a restart.',
  },
  {
    kind: 'vm',
    fields: /^initialization\.upgrade$/,
    message: 'Release 0.53.0 adds initialization.upgrade, and replaces every cloud-init VM for it.',
    help: 'Use any other release.',
  },
  {
    kind: 'vm',
    fields: /^node_name$/,
    message: 'The VM runs on another node than node_name says, and without migrate = true that replaces it.',
    help: 'Write the node that it is on, set migrate = true to move it, or add node_name to ignore_changes if HA moves it.',
  },
  {
    kind: 'vm',
    fields: /^(efi_disk|tpm_state)\b/,
    message: 'This change to the EFI disk or TPM replaces the whole VM.',
    help: 'Write the block as the VM has it: efi_disk.type defaults to "2m". From 0.97.1 both can be added in place.',
  },
  {
    kind: 'container',
    fields: /^node_name$/,
    message: 'The provider cannot migrate a container, so another node replaces it.',
    help: 'Migrate it with pct migrate, then write the new node in both the configuration and state.',
  },
  {
    kind: 'container',
    fields: /^mount_point\b/,
    message: 'From 0.93.0, adding, removing or resizing a mount point replaces the container with all its volumes.',
    help: 'Make the change in Proxmox VE (pct resize, pct set), then write the same here.',
  },
  {
    kind: 'container',
    fields: /^disk\.size$/,
    message: 'Up to 0.92.0 a new size for the root disk replaces the container.',
    help: 'Upgrade the provider to 0.93.0 or later, or run pct resize and write the same size here.',
  },
  {
    kind: 'container',
    fields: /^(operating_system\.template_file_id|initialization\.user_account\b.*|pool_id)$/,
    message: "A container's template, login and pool are used once and never read back, so any difference replaces it.",
    help: 'Add the attribute to ignore_changes, and make the change in the container or in Proxmox VE.',
  },
];

export const createOnlySetting: ProviderRule = {
  id: 'bpg/create-only-setting',
  summary: 'An attribute that bpg applies only on create replaces the guest.',
  ...BPG_GUESTS,
  actions: ['replace'],
  stage: 'summary',
  checkPlan(change, report) {
    const forcing = change.lines.filter(
      (line) =>
        line.forcesReplacement && (line.before || line.after || line.unknown) && change.verdictOf(line) !== 'noise',
    );
    for (const { kind, fields, message, help } of CAUSES) {
      if (kind && kind !== change.guestKind) continue;
      report.hazard({ lines: forcing.filter(({ path }) => fields.test(dottedPath(path))), message, help });
    }
  },
};
