import { TELMATE } from '../../providers/telmate/releases.ts';
import type { Nic } from '../../pve/guest.ts';
import { advise, oldValues } from '../old-values.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';
import { requestOf } from './support/request.ts';

const isConnected = (nic: Nic): boolean => nic.options.link_down !== '1';

export const networkLost: ProviderRule = {
  id: 'telmate/network-lost',
  summary: 'An update leaves a guest with no connected NIC.',
  ...TELMATE_GUESTS,
  actions: ['update'],
  attributes: ['network'],
  checkPlan(change, report) {
    const lost = change.prediction.nics.filter(
      ({ before, after }) => before && isConnected(before) && !(after && isConnected(after)),
    );
    const guest = lost.length > 0 ? requestOf(change).guest('network') : undefined;
    if (!guest || [...guest.nics.values()].some(isConnected)) return;
    const lines = lost.flatMap((nic) => change.prediction.linesOf(nic, ['link_down']));
    report.hazard({
      lines,
      message: 'Applying removes or unplugs the last NIC, which cuts the guest off.',
      ...advise(
        oldValues(change, lines),
        (values) =>
          `To keep the NIC, write ${values}. From ${TELMATE.numbersDevices.from} the provider deletes one that a VM has from its template.`,
      ),
    });
  },
};
