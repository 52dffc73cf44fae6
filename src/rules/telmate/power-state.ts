import { isIn, type Span } from '../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { Claim, ProviderRule } from '../rule.ts';
import { requestOfBlock } from './model/request.ts';
import { idleLines } from './model/update.ts';

const NO_DEFAULT: Span = { from: '3.0.2-rc08' };

const UNSET: Claim = {
  message:
    'Neither power_state nor vm_state is set, and the provider reads vm_state back. The diff returns after every apply.',
  help: 'Set power_state = "running".',
};

export const powerState: ProviderRule = {
  id: 'telmate/power-state',
  summary: 'The power state is written in a way that gives a diff in every plan.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: { from: '3.0.1-rc2' },
  attributes: ['vm_state'],
  checkPlan(change, report) {
    if (!isIn(change.release, NO_DEFAULT) || change.after.vm_state || change.after.power_state) return;
    report.noise({ ...UNSET, lines: idleLines(change, ['vm_state']) });
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    const path = ['vm_state'];
    if (resource.isIgnored('vm_state')) return;
    if (request.text('vm_state') === 'started') {
      report.noise({
        path,
        message:
          'With vm_state = "started", the addresses of the VM are unknown in every plan, and every apply updates it.',
        help: 'Use "running". To leave a stopped VM stopped, add vm_state to ignore_changes as well.',
      });
    } else if (isIn(resource.release, NO_DEFAULT) && !request.sets('vm_state') && !request.sets('power_state')) {
      report.noise({ ...UNSET, path });
    }
  },
};
