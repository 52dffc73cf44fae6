import { SENDS_EMPTY_VALUES } from '../../providers/telmate/behaviour.ts';
import { IPCONFIGS } from '../../providers/telmate/names.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { updateOf } from './model/update.ts';

const LOGIN_ATTRIBUTES = ['cipassword', 'ciuser', 'sshkeys'];

export const loginCleared: ProviderRule = {
  id: 'telmate/login-cleared',
  summary: "An update clears a VM's cloud-init address, user, password or keys.",
  provider: 'telmate',
  types: [VM_TYPE],
  releases: SENDS_EMPTY_VALUES,
  attributes: [...LOGIN_ATTRIBUTES, ...IPCONFIGS],
  checkPlan(change, report) {
    const { settings, nics } = updateOf(change);
    const goesWithItsNic = (key: string): boolean =>
      nics.some(({ before, after }) => !after && key === `ipconfig${before?.number}`);
    const cleared = settings.filter(({ key, after }) => {
      return after === '' && (LOGIN_ATTRIBUTES.includes(key) || (IPCONFIGS.includes(key) && !goesWithItsNic(key)));
    });
    report.hazard({
      lines: cleared.flatMap(({ lines }) => lines),
      message: `Applying clears ${listOf(cleared.map(({ key }) => key))}, so the guest may lose its address or its login. Releases before 3.0.1-rc4 left such values alone.`,
      help: 'Copy each value that the VM should keep into the configuration.',
    });
  },
};
