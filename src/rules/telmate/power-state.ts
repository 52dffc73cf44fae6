import { has, TELMATE } from '../../providers/telmate/releases.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const UNSET: Claim = {
  message:
    'Neither power_state nor vm_state is set, and the provider reads vm_state back. The diff returns after every apply.',
  help: 'Set power_state = "running".',
};

export const powerState: ProviderRule = {
  id: 'telmate/power-state',
  summary: 'The power state is written in a way that gives a diff in every plan.',
  ...TELMATE_VMS,
  releases: TELMATE.startsStoppedVm,
  attributes: ['vm_state'],
  checkPlan(change, report) {
    if (!has(change.release, 'namesPowerState') || change.after.vm_state || change.after.power_state) return;
    report.noise({ ...UNSET, lines: idleLines(change, 'vm_state') });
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
        outlastsFix: true,
      });
    } else if (has(resource.release, 'namesPowerState') && !request.sets('vm_state') && !request.sets('power_state')) {
      report.noise({ ...UNSET, path });
    }
  },
};
