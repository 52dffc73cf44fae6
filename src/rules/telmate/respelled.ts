import { isIn, type Span } from '../../providers/span.ts';
import { CONTAINER_TYPE, IPCONFIGS, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { has, TELMATE } from '../../providers/telmate/releases.ts';
import { canonicalSetting } from '../../pve/settings.ts';
import { GIBIBYTE, parseSize } from '../../pve/size.ts';
import { objectsIn } from '../../util/json.ts';
import type { ConfigReporter, ConfiguredResource } from '../config-contract.ts';
import { respelledLines } from '../lines.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';
import { attributesIn } from './support/wording.ts';
import { isUnsetOnBothSides } from './unset-zero.ts';

/** A spelling that the provider reads back another way, and compares as text. */
interface Spelling extends Span {
  type: string;
  attributes: readonly string[];
  readBack(written: string): string;
  help: string;
}

const ADDRESS_ORDER = ['ip', 'gw', 'ip6', 'gw6'];

function inAddressOrder(written: string): string {
  const rankOf = (option: string): number => ADDRESS_ORDER.indexOf(option.split('=', 1)[0] ?? '');
  const options = written.split(',');
  return options.some((option) => rankOf(option) < 0)
    ? written
    : options.sort((one, other) => rankOf(one) - rankOf(other)).join(',');
}

const SPELLINGS: Spelling[] = [
  {
    type: VM_TYPE,
    ...TELMATE.sendsEmptyValues,
    attributes: IPCONFIGS,
    readBack: inAddressOrder,
    help: 'Write its options in the order ip, gw, ip6, gw6.',
  },
  {
    type: VM_TYPE,
    ...TELMATE.respellsNameservers,
    attributes: ['nameserver'],
    readBack: (text) => canonicalSetting('vm', 'nameserver', text),
    help: 'Put one space between the servers.',
  },
  {
    type: CONTAINER_TYPE,
    attributes: ['description'],
    readBack: (text) => `${text.trimEnd()}\n`,
    help: 'End it with one line break, as a heredoc does.',
  },
];

/** 2.x reads a size back in the largest unit up to G, and restarts the VM for any difference. */
function checkSizes(resource: ConfiguredResource, report: ConfigReporter): void {
  for (const [position, { size }] of objectsIn(resource.values.disk).entries()) {
    const path = ['disk', position, 'size'];
    const gibibytes = typeof size === 'string' && /[KM]$/.test(size) ? (parseSize(size) ?? NaN) / GIBIBYTE : NaN;
    if (!Number.isInteger(gibibytes) || resource.isIgnored(...path)) continue;
    report.noise({
      path,
      message: 'The provider reads this size back in G, so it differs in every plan, and every apply restarts the VM.',
      help: `Write it as "${gibibytes}G".`,
      fixes: [{ set: path, to: `${gibibytes}G` }],
    });
  }
}

export const respelled: ProviderRule = {
  id: 'telmate/respelled',
  summary: 'Both sides describe the same guest, in other words.',
  ...TELMATE_GUESTS,
  stage: 'unexplained',
  checkPlan(change, report) {
    const lines = respelledLines(change).filter((line) => !isUnsetOnBothSides(line));
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `The guest is the same with or without these lines of ${attributesIn(lines)}.`,
      help: 'If the diff returns after an apply, write each value as the plan shows the old one.',
    });
  },
  checkConfig(resource, report) {
    if (has(resource.release, 'numbersDisksByPosition')) checkSizes(resource, report);
    const request = requestOfBlock(resource);
    for (const spelling of SPELLINGS.filter((each) => each.type === request.type && isIn(resource.release, each))) {
      for (const name of spelling.attributes) {
        const written = request.text(name);
        if (written === undefined || spelling.readBack(written) === written || resource.isIgnored(name)) continue;
        const readBack = spelling.readBack(written);
        report.noise({
          path: [name],
          message: `The provider reads ${name} back in another spelling, so it differs in every plan${request.type === VM_TYPE ? ', and every apply restarts the VM' : ''}.`,
          help: spelling.help,
          fixes: [{ set: [name], to: readBack }],
        });
      }
    }
  },
};
