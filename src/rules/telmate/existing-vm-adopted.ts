import { has } from '../../providers/telmate/releases.ts';
import type { GuestFacts } from '../../pve/facts.ts';
import type { ProviderChange } from '../change.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOf } from './support/request.ts';
import { vmsNamed } from './support/template.ts';

/** The VM that a create takes over. One that the same change forgets is there, with or without guest facts. */
export function existingVm(change: ProviderChange): Pick<GuestFacts, 'vmid' | 'running'> | undefined {
  const request = requestOf(change);
  const isForced = request.value('force_create') === true;
  const oldId = change.resource.forgetsOld ? change.vmid('before') : undefined;
  const old = oldId === undefined ? undefined : { vmid: oldId };
  if (has(change.release, 'adoptsByName')) {
    const name = request.text('name');
    return isForced ? undefined : (vmsNamed(change, name)[0] ?? (name === change.before.name ? old : undefined));
  }
  const vmid = request.value('vmid');
  if (!isForced || typeof vmid !== 'number') return undefined;
  return change.cluster?.get(vmid) ?? (vmid === oldId ? old : undefined);
}

export const existingVmAdopted: ProviderRule = {
  id: 'telmate/existing-vm-adopted',
  summary: 'A create takes over a VM that already exists.',
  ...TELMATE_VMS,
  actions: ['create', 'replace'],
  checkPlan(change, report) {
    const request = requestOf(change);
    if (change.action === 'create') {
      const vm = existingVm(change);
      if (!vm) return;
      report.hazard({
        path: ['name'],
        message: `The provider takes over VM ${vm.vmid}, which has this ${has(change.release, 'adoptsByName') ? 'name' : 'id'}: it stops that VM and rewrites it. Nothing new is created.`,
        help: 'If it is the same VM, import it or add a moved block, and check that the provider may see it. If not, choose another name and id.',
      });
      return report.impact(vm.running === false ? 'change' : 'restart');
    }
    const keepsName = change.linesAt('name').length === 0 && request.value('force_create') !== true;
    if (!change.resource.createBeforeDestroy || !keepsName || !has(change.release, 'adoptsByName')) return;
    report.hazard({
      path: ['name'],
      message:
        'The new VM is created first, so the provider takes over the old one, which has its name. Terraform then destroys that VM, and none is left.',
      help: 'Remove create_before_destroy, here and from what depends on this VM.',
    });
  },
};
