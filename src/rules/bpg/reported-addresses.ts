import { REPORTED } from '../../providers/bpg/values.ts';
import { say } from '../phrase.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

export const reportedAddresses: ProviderRule = {
  id: 'bpg/reported-addresses',
  summary: 'The addresses that a guest reports are read again.',
  ...BPG_GUESTS,
  attributes: REPORTED,
  checkPlan(change, report) {
    const isOnlyCause = change.lines.every(({ path }) => REPORTED.includes(String(path[0])));
    report.noise({
      lines: REPORTED.flatMap((name) => change.linesAt(name)),
      message:
        'These lists are what the guest reports, and the provider reads them again after the change. These lines remove no address.',
      help: isOnlyCause
        ? say`Do not set {mac_addresses}: the list from the guest agent overwrites it.`
        : 'Nothing to do for this guest. Whatever refers to these lists is planned again too.',
    });
  },
};
