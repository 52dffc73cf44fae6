import { stringsIn } from '../../proxmox/bpg/values.ts';
import { canonicalSetting } from '../../proxmox/pve/settings.ts';
import { valueAt } from '../../util/attribute-path.ts';
import type { Line } from '../change.ts';
import type { ProviderRule } from '../rule.ts';
import { isExact, VMS } from './support/claims.ts';

const KEYS = ['initialization', 0, 'user_account', 0, 'keys'];
const MESSAGE =
  'The provider reads keys back trimmed and one to an element, so a key with a line break differs in every plan.';
const HELP = 'Wrap each key in trimspace(), or use split("\\n", trimspace(…)) for a text that holds several.';

const canonicalKeys = (text: string): string => canonicalSetting('vm', 'sshkeys', text);

export const keysWhitespace: ProviderRule = {
  id: 'bpg/keys-whitespace',
  summary: 'SSH keys differ only in whitespace, or in how they are split into elements.',
  provider: 'bpg',
  types: VMS,
  attributes: ['initialization'],
  checkPlan(change, report) {
    const lines = change.linesAt(...KEYS);
    if (lines.length === 0 || !lines.every(isExact)) return;
    const [before, after] = [change.before, change.after].map((side) =>
      canonicalKeys(stringsIn(valueAt(side, KEYS)).join('\n')),
    );
    const isRespelled = (line: Line): boolean =>
      typeof line.before === 'string' &&
      typeof line.after === 'string' &&
      canonicalKeys(line.before) === canonicalKeys(line.after);
    report.noise({ lines: before === after ? lines : lines.filter(isRespelled), message: MESSAGE, help: HELP });
  },
};
