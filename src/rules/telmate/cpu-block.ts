import { CPU_ATTRIBUTES } from '../../providers/telmate/device-fields.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import type { Request } from '../../providers/telmate/request.ts';
import { isZero } from '../../util/json.ts';
import { advise, oldValues } from '../old-values.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOf, requestOfBlock } from './support/request.ts';

const MESSAGE =
  'With no CPU setting at all, the provider reads back a cpu block of defaults. The diff returns after every apply.';
const HELP = 'Add a cpu block. An empty one keeps the defaults: cpu {}';

const setsNoCpu = (request: Request): boolean => !CPU_ATTRIBUTES.some((name) => request.sets(name));

export const cpuBlock: ProviderRule = {
  id: 'telmate/cpu-block',
  summary: 'The provider reads back a cpu block that nobody declared.',
  ...TELMATE_VMS,
  releases: TELMATE.hasCpuBlock,
  attributes: ['cpu'],
  checkPlan(change, report) {
    if (!isZero(change.after.cpu) || !setsNoCpu(requestOf(change))) return;
    const lines = change.linesAt('cpu');
    if (lines.every((line) => change.prediction.idle.has(line)))
      return report.noise({ lines, message: MESSAGE, help: HELP });
    report.real({
      lines: lines.filter((line) => !change.prediction.idle.has(line) && !line.unknown),
      message: 'The configuration has no CPU setting, so applying resets the CPU to one core of type host.',
      ...advise(oldValues(change, lines), (values) => `To keep the CPU that the VM has, write ${values}.`),
    });
  },
  checkConfig(resource, report) {
    if (!setsNoCpu(requestOfBlock(resource)) || resource.isIgnored('cpu')) return;
    report.noise({ path: ['cpu'], message: MESSAGE, help: HELP });
  },
};
