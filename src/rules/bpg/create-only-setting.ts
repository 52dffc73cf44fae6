import { BPG } from '../../providers/bpg/releases.ts';
import type { Guest } from '../../pve/guest.ts';
import { dottedPath } from '../../util/attribute-path.ts';
import { orLater, say, version } from '../phrase.ts';
import { BPG_GUESTS, type Claim, type ProviderRule } from '../rule.ts';

interface Cause extends Pick<Claim, 'message' | 'help' | 'fixedIn'> {
  kind?: Guest['kind'];
  fields: RegExp;
}

const CAUSES: Cause[] = [
  {
    fields: /^clone\b/,
    message: 'Any change to the clone block replaces the guest, although the template no longer matters to it.',
    help: say`Add clone to {ignore_changes}. New guests still use the new template.`,
  },
  {
    kind: 'vm',
    fields: /^disk\.file_id$/,
    message: say`A disk's {file_id} is never read back, and any change to it replaces the VM: a new download, an import, or a move to {import_from}.`,
    help: say`Add that disk's {file_id} to {ignore_changes}, and keep the {disk blocks} in their order.`,
  },
  {
    kind: 'vm',
    fields: /^disk\.(file_format|interface)$/,
    message: say`Before ${version(BPG.addsDisksInPlace.from)}, a disk that is added, removed or given another format replaces the VM.`,
    help: say`Upgrade the provider to ${orLater(BPG.addsDisksInPlace.from)}, which adds disks in place.`,
    fixedIn: BPG.addsDisksInPlace.from,
  },
  {
    kind: 'vm',
    fields: /^initialization\.(\w+_data_file_id|type)$/,
    message: 'A cloud-init snippet that is set, renamed or uploaded again replaces the VM.',
    help: say`Write its id as a literal, "storage:snippets/name", or add the attribute to {ignore_changes}.`,
  },
  {
    kind: 'vm',
    fields: /^initialization\.user_account\b/,
    message: say`Before ${version(BPG.updatesLoginInPlace.from)} any change to the cloud-init user, password or keys replaces the VM.`,
    help: say`Upgrade the provider to ${orLater(BPG.updatesLoginInPlace.from)}, where it is a restart.`,
    fixedIn: BPG.updatesLoginInPlace.from,
  },
  {
    kind: 'vm',
    fields: /^initialization\.upgrade$/,
    message: say`Release ${version(BPG.replacesForUpgradeFlag.from)} adds initialization.upgrade, and replaces every cloud-init VM for it.`,
    help: 'Use any other release.',
    fixedIn: BPG.replacesForUpgradeFlag.before,
  },
  {
    kind: 'vm',
    fields: /^node_name$/,
    message: say`The VM runs on another node than {node_name} says, and without {migrate = true} that replaces it.`,
    help: say`Write the node that it is on, set {migrate = true} to move it, or add {node_name} to {ignore_changes} if HA moves it.`,
  },
  {
    kind: 'vm',
    fields: /^(efi_disk|tpm_state)\b/,
    message: 'This change to the EFI disk or TPM replaces the whole VM.',
    help: say`Write the block as the VM has it: {efi_disk.type} defaults to "2m". From ${version(BPG.addsFirmwareInPlace.from)} both can be added in place.`,
  },
  {
    kind: 'container',
    fields: /^node_name$/,
    message: 'The provider cannot migrate a container, so another node replaces it.',
    help: say`Migrate it with pct migrate, then write the new node in both the {configuration} and state.`,
  },
  {
    kind: 'container',
    fields: /^mount_point\b/,
    message: say`From ${version(BPG.replacesForMountPoint.from)}, adding, removing or resizing a mount point replaces the container with all its volumes.`,
    help: 'Make the change in Proxmox VE (pct resize, pct set), then write the same here.',
  },
  {
    kind: 'container',
    fields: /^disk\.size$/,
    message: say`Before ${version(BPG.growsContainerDisk.from)} a new size for the root disk replaces the container.`,
    help: say`Upgrade the provider to ${orLater(BPG.growsContainerDisk.from)}, or run pct resize and write the same size here.`,
    fixedIn: BPG.growsContainerDisk.from,
  },
  {
    kind: 'container',
    fields: /^(operating_system\.template_file_id|initialization\.user_account\b.*|pool_id)$/,
    message: "A container's template, login and pool are used once and never read back, so any difference replaces it.",
    help: say`Add the attribute to {ignore_changes}, and make the change in the container or in Proxmox VE.`,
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
    for (const { kind, fields, ...claim } of CAUSES) {
      if (kind && kind !== change.guestKind) continue;
      report.hazard({ lines: forcing.filter(({ path }) => fields.test(dottedPath(path))), ...claim });
    }
  },
};
