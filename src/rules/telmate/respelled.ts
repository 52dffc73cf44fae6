import { IPCONFIGS, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { has } from '../../providers/telmate/releases.ts';
import { readBack } from '../../providers/telmate/spellings.ts';
import { GIBIBYTE, parseSize } from '../../pve/size.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { objectsIn } from '../../util/json.ts';
import type { ConfigReporter, ConfiguredResource } from '../config-contract.ts';
import { attributesIn, respelledLines } from '../lines.ts';
import { respelledAs } from '../old-values.ts';
import { adviceForRespelled } from '../recurrence.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';
import { isUnsetOnBothSides } from './unset-zero.ts';

const ADVICE = new Map([
  ...IPCONFIGS.map((name) => [name, 'Write its options in the order ip, gw, ip6, gw6.'] as const),
  ['nameserver', 'Put one space between the servers.'],
  ['description', 'End it with one line break, as a heredoc does.'],
]);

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
    const all = respelledLines(change).filter((line) => !isUnsetOnBothSides(line));
    const isIgnored = ({ path }: Line): boolean => path[0] === 'disk' && has(change.release, 'ignoresDiskBlocks');
    report.noise({
      lines: all.filter(isIgnored),
      message: 'This release ignores disk blocks, so the guest is the same with or without these lines.',
      help: 'Nothing for these lines. They go once the drives are in a disks block.',
      outlastsFix: true,
    });
    const lines = all.filter((line) => !isIgnored(line));
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `The guest is the same with or without these lines of ${attributesIn(lines)}.`,
      ...adviceForRespelled(change, lines),
    });
  },
  checkConfig(resource, report) {
    if (has(resource.release, 'numbersDisksByPosition')) checkSizes(resource, report);
    const request = requestOfBlock(resource);
    for (const [name, help] of ADVICE) {
      const written = request.text(name);
      const stored = written && readBack(request, name, written);
      if (!stored || stored === written || resource.isIgnored(name)) continue;
      const value = respelledAs(resource, name, stored);
      report.noise({
        path: [name],
        message: `The provider reads ${name} back in another spelling, so it differs in every plan${request.type === VM_TYPE ? ', and every apply restarts the VM' : ''}.`,
        help: value ? `${help} Here that is ${value}.` : help,
        fixes: [{ set: [name], to: stored }],
      });
    }
  },
};
