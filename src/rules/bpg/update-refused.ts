import { powerEffect } from '../../providers/bpg/power.ts';
import { breaksProtection, sendsEmptyRequest } from '../../providers/bpg/refusal.ts';
import type { Claim, ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { GUESTS } from './support/claims.ts';
import { editOf } from './support/edit.ts';

export const updateRefused: ProviderRule = {
  id: 'bpg/update-refused',
  summary: 'The provider or Proxmox VE refuses an update as planned.',
  provider: 'bpg',
  types: GUESTS,
  actions: ['update'],
  checkPlan(change, report) {
    const edit = editOf(change);
    const { outcome, causes } = powerEffect(edit);
    const refuse = (claim: Claim): void => {
      report.hazard(claim);
      report.impact('fail');
    };
    if (outcome === 'blocked') {
      refuse({
        path: ['reboot_after_update'],
        message: `The change of ${listOf(causes)} needs the VM powered off, which reboot_after_update = false forbids. The apply fails.`,
        help: 'Shut the VM down first, or set reboot_after_update = true for this apply.',
      });
    } else if (outcome === 'missed') {
      refuse({
        path: ['started'],
        message: 'This release reboots the container after the change although it is stopped, so the apply fails.',
        help: 'Upgrade the provider to 0.60.1 or later, or apply a second time.',
      });
    }
    if (sendsEmptyRequest(edit)) {
      refuse({
        path: edit.attributes.slice(0, 1),
        message: `The provider has nothing to send for ${listOf(edit.attributes)}, and Proxmox VE refuses its empty request. The apply fails.`,
        help: 'Make the change with pct, or apply it together with another, such as a new description.',
      });
    }
    if (breaksProtection(edit)) {
      refuse({
        path: ['protection'],
        message: 'The guest is protected, so Proxmox VE refuses this change to its drives and the apply fails.',
        help: 'Undo the change, or first apply protection = false on its own.',
      });
    }
    if (edit.before.template === true && edit.after.template === false) {
      refuse({
        lines: change.linesAt('template'),
        message: 'A template cannot be turned back into a guest, so the apply fails.',
        help: 'Keep template = true, and clone it to get a guest.',
      });
    }
  },
};
