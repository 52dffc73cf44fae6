import { firstAfter, TELMATE } from '../../providers/telmate/releases.ts';
import { textIn } from '../../util/json.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';

export const poolRefused: ProviderRule = {
  id: 'telmate/pool-refused',
  summary: 'This release sends the pool of a clone as a setting of the VM, so the apply fails.',
  ...TELMATE_VMS,
  releases: TELMATE.sendsPoolAsSetting,
  fixedIn: firstAfter('sendsPoolAsSetting'),
  checkConfig({ values, state }, report) {
    if (state || !textIn(values.pool) || !textIn(values.clone)) return;
    report.hazard({
      path: ['pool'],
      message:
        'This release sends pool among the settings of the clone. Proxmox VE answers "property is not defined in schema", and the VM is left tainted.',
      help: 'Leave pool out, or upgrade with: tfpx upgrade --to telmate',
    });
  },
};
