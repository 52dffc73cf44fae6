import { isZero, VM_TYPE } from '../../providers/telmate/values.ts';
import { CPU } from '../../providers/telmate/vm.ts';
import type { ProviderRule } from '../rule.ts';
import { Request, requestOf, requestOfBlock } from './model/request.ts';
import { updateOf } from './model/update.ts';

const MESSAGE =
  'With no CPU setting at all, the provider reads back a cpu block of defaults. The diff returns after every apply.';
const HELP = 'Add a cpu block. An empty one keeps the defaults: cpu {}';

const setsNoCpu = (request: Request): boolean => !CPU.attributes.some((name) => request.sets(name));

export const cpuBlock: ProviderRule = {
  id: 'telmate/cpu-block',
  summary: 'The provider reads back a cpu block that nobody declared.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: { from: '3.0.1-rc9' },
  attributes: ['cpu'],
  checkPlan(change, report) {
    if (!isZero(change.after.cpu) || !setsNoCpu(requestOf(change))) return;
    const lines = change.linesAt('cpu');
    if (lines.every((line) => updateOf(change).idle.has(line)))
      return report.noise({ lines, message: MESSAGE, help: HELP });
    report.real({
      lines: lines.filter((line) => !updateOf(change).idle.has(line) && !line.unknown),
      message: 'The configuration has no CPU setting, so applying resets the CPU to one core of type host.',
      help: 'Add a cpu block with the values that the VM has.',
    });
  },
  checkConfig(resource, report) {
    if (!setsNoCpu(requestOfBlock(resource)) || resource.isIgnored('cpu')) return;
    report.noise({ path: ['cpu'], message: MESSAGE, help: HELP });
  },
};
