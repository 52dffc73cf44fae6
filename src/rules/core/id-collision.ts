import { PROVIDERS } from '../../providers/index.ts';
import { guestKindOf, providerOfType } from '../../providers/resource-types.ts';
import { VM_TYPE } from '../../providers/telmate/device-fields.ts';
import type { Plan } from '../../terraform/plan.ts';
import { oncePer } from '../../util/memo.ts';
import type { Change, ProviderChange } from '../change.ts';
import { either, say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';
import { existingVm } from '../telmate/existing-vm-adopted.ts';
import { collides } from './destruction.ts';

const freedIds = oncePer(({ changes }: Plan) => {
  const destroyed = changes.filter(({ action, type }) => ['delete', 'replace'].includes(action) && guestKindOf(type));
  return new Set(destroyed.map(({ type, before }) => PROVIDERS[providerOfType(type) ?? 'bpg'].vmidOf(before ?? {})));
});

/** Whether another guest has the new one's id, and stays: one in the guest facts, or the one that this change forgets. */
function isIdTaken(change: Change): boolean {
  const { cluster, resource } = change;
  const vmid = (cluster || resource.forgetsOld) && change.vmid('after');
  if (!vmid) return false;
  const isForgotten = resource.forgetsOld && vmid === change.vmid('before');
  if (!isForgotten && (!cluster?.has(vmid) || freedIds(change.plan).has(vmid))) return false;
  return change.type !== VM_TYPE || change.action !== 'create' || !existingVm(change as ProviderChange);
}

export const idCollision: CoreRule = {
  id: 'core/id-collision',
  summary: 'A guest is to be created while another holds its id.',
  actions: ['create', 'replace'],
  checkPlan(change, report) {
    if (collides(change)) {
      report.hazard({
        message: say`The new guest is created first, while the old one still holds id ${change.vmid('before')}. The {apply} fails.`,
        help: say`Leave ${either('the id', 'vmId')} unset. To destroy the old guest first, ${either('remove create_before_destroy here and from what depends on it', 'set deleteBeforeReplace')}.`,
      });
    } else if (isIdTaken(change)) {
      report.hazard({
        message: `The cluster already has a guest with id ${change.vmid('after')}, so this one cannot be created.`,
        help: 'If it is the same guest, import it. If not, choose another id, or leave the id unset.',
      });
    } else return;
    report.impact('fail');
  },
};
