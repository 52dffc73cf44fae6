import { VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { isPredicted } from '../change.ts';
import type { CoreRule } from '../rule.ts';
import { listOf } from '../wording.ts';

export const hiddenChange: CoreRule = {
  id: 'core/hidden-change',
  summary: 'An update changes a setting of the guest that no line shows.',
  actions: ['update'],
  stage: 'summary',
  checkPlan(change, report) {
    if (!isPredicted(change) || change.hasHazard) return;
    // Telmate sends the whole VM, and has rules of its own for what that rewrites.
    if (change.type === VM_TYPE) return;
    const keys = change.prediction.hidden.map(({ key }) => key);
    if (keys.length === 0) return;
    report.real({
      message: `The update also changes ${listOf(keys)} in Proxmox VE, which no line shows.`,
      help:
        keys.join() === 'boot' && change.linesAt('cdrom').length > 0
          ? 'Nothing in the HCL prevents it: Proxmox VE adds a CD drive that it is sent to the boot order. Check that order afterwards.'
          : 'To keep a value, declare it as the guest has it.',
    });
  },
};
