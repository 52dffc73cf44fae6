import { blocksOf } from '../../../hcl/edit/body.ts';
import type { Step } from '../../engine/route.ts';

/** Says which later edits replace the guest, of those that Telmate made in place or not at all. */
export const vmReplacingEdits: Step = {
  id: 'telmate-to-bpg/replacing-edits',
  migrate(vm) {
    const edits = Object.entries({
      clone: 'anything in clone',
      initialization: 'a *_data_file_id',
      efi_disk: 'efi_disk.type',
      tpm_state: 'tpm_state.version',
    }).flatMap(([type, edit]) => (blocksOf(vm.block, type).length > 0 ? [edit] : []));
    const message = `Under bpg, a change to any of these replaces the VM: ${['vm_id', ...edits].join(', ')}.`;
    vm.warn({ message, help: 'tfpx lint-plan fails on such a plan.' });

    const clones = vm.sites.filter((site) => site.child('clone')?.value('node_name') === null);
    const [first] = clones.filter(
      (site) => site.cluster.get(Number(site.child('clone')?.value('vm_id')))?.node === undefined,
    );
    if (!first || new Set(clones.map((site) => site.value('node_name'))).size < 2) return;
    vm.warn({
      message:
        "These VMs are on several nodes, and the guest facts do not tell the template's. bpg looks for it on a new VM's own node.",
      help: 'Migrate with --from-api, which writes clone.node_name. Adding that later replaces the VMs.',
    });
  },
};

export const containerReplacingEdits: Step = {
  id: 'telmate-to-bpg/replacing-edits',
  migrate: (container) =>
    container.warn({
      message:
        "Under bpg, adding, removing or resizing a mount point replaces the container and destroys its volumes. So does changing its node, pool, template, password, keys or root disk's storage.",
      help: 'Make such a change to a volume in Proxmox first, and then in the HCL. tfpx lint-plan fails on a replacement.',
    }),
};
