import { TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const CAUSE =
  'Terraform pairs network blocks by position, and a block without macaddr takes the address that was in its place.';
const SORT = 'Order the blocks by id, and set macaddr on each NIC that is to keep its address.';

export const nicBlocksShifted: ProviderRule = {
  id: 'telmate/nic-blocks-shifted',
  summary: 'Network blocks change places, and the NICs trade MAC addresses.',
  ...TELMATE_VMS,
  releases: TELMATE.numbersDevices,
  actions: ['update'],
  attributes: ['network'],
  checkPlan(change, report) {
    const shifted = change.prediction.nics.filter(({ before, after, fields }) => {
      const position = after?.path?.[1] ?? -1;
      if (!before || !after || before.path?.[1] === position) return false;
      return fields.includes('mac') && change.linesAt('network', position, 'macaddr').length === 0;
    });
    report.hazard({
      lines: shifted.flatMap(({ after }) => change.linesAt(...(after?.path ?? []), 'id')),
      message: `${CAUSE} Applying gives this NIC the MAC address of another, which may cut the guest off.`,
      help: SORT,
    });
  },
  checkConfig(resource, report) {
    const nics = requestOfBlock(resource).blocks('network');
    const position = nics.findIndex(({ id }, index) => Number(id) < Number(nics[index - 1]?.id));
    if (position < 0 || resource.isIgnored('network')) return;
    const path = ['network', position, 'id'];
    const cause = 'The provider reads NICs back in the order of their ids, so these blocks differ in every plan.';
    if (nics.every(({ macaddr }) => macaddr)) report.noise({ path, message: cause, help: 'Order the blocks by id.' });
    else report.hazard({ path, message: `${cause} Every apply makes the NICs trade MAC addresses.`, help: SORT });
  },
};
