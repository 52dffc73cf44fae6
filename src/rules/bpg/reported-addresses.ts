import { REPORTED } from '../../providers/bpg/values.ts';
import type { Change } from '../change.ts';
import { say, type Phrase } from '../phrase.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

/** The lists go unknown when `started` or a NIC differs, also where the provider hides that difference. */
function helpForOnlyCause(change: Change): Phrase {
  if (change.linesAt('mac_addresses').length > 0)
    return say`Do not set {mac_addresses}: the list from the guest agent overwrites it.`;
  if (change.guestKind !== 'vm') return 'Nothing to do for this guest.';
  const template = say`A template is never started, so the default of {started} differs in every {plan}: set {started = false}.`;
  if (change.after.template === true) return template;
  const nics = say`Write each {network_device} as state has it, with the same letter case in {mac_address}.`;
  return change.resource.hidden && change.after.template === undefined
    ? say`${template} For any other VM: ${nics}`
    : nics;
}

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
        ? helpForOnlyCause(change)
        : 'Nothing to do for this guest. Whatever refers to these lists is planned again too.',
    });
  },
};
