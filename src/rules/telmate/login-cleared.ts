import { IPCONFIGS } from '../../providers/telmate/device-fields.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import { EMPTY_PASSWORD } from '../../providers/telmate/update.ts';
import { advise, oldValues } from '../old-values.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

const LOGIN_ATTRIBUTES = ['cipassword', 'ciuser', 'sshkeys'];

export const loginCleared: ProviderRule = {
  id: 'telmate/login-cleared',
  summary: "An update clears a VM's cloud-init address, user, password or keys.",
  ...TELMATE_VMS,
  releases: TELMATE.sendsEmptyValues,
  attributes: [...LOGIN_ATTRIBUTES, ...IPCONFIGS],
  checkPlan(change, report) {
    const { differences, nics } = change.prediction;
    const goesWithItsNic = (key: string): boolean =>
      nics.some(({ before, after }) => !after && key === `ipconfig${before?.number}`);
    const cleared = differences.filter(({ key, after }) => {
      return (
        (after === undefined || after === EMPTY_PASSWORD) &&
        (LOGIN_ATTRIBUTES.includes(key) || (IPCONFIGS.includes(key) && !goesWithItsNic(key)))
      );
    });
    const lines = cleared.flatMap((difference) => change.prediction.linesOf(difference));
    report.hazard({
      lines,
      message: `Applying clears ${listOf(cleared.map(({ key }) => key))}, so the guest may lose its address or its login. Releases before ${TELMATE.sendsEmptyValues.from} left such values alone.`,
      ...advise(oldValues(change, lines), (values) => `To keep what the VM has, write ${values}.`),
      isUndeclared: lines.every(({ after }) => after === null),
    });
  },
};
