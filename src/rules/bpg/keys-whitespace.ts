import { has } from '../../providers/bpg/releases.ts';
import { isKeyRespelled } from '../../providers/bpg/spellings.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { respelledLines } from '../lines.ts';
import { either, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const KEYS = ['initialization', 0, 'user_account', 0, 'keys'];
const MESSAGE = say`The provider reads keys back trimmed and one to an element, so a key with a line break differs in every {plan}.`;
const HELP = either(
  'Wrap each key in trimspace(), or use split("\\n", trimspace(…)) for a text that holds several.',
  'Trim each key, and give a text that holds several as one element for each.',
);

export const keysWhitespace: ProviderRule = {
  id: 'bpg/keys-whitespace',
  summary: 'SSH keys differ only in whitespace, or in how they are split into elements.',
  ...BPG_VMS,
  attributes: ['initialization'],
  checkPlan(change, report) {
    report.noise({ lines: respelledLines(change, ...KEYS), message: MESSAGE, help: HELP });
  },
  checkConfig(resource, report) {
    const keys = valueAt(resource.values, KEYS);
    if (!Array.isArray(keys) || resource.isIgnored(...KEYS)) return;
    keys.forEach((key, index) => {
      if (typeof key !== 'string' || !isKeyRespelled(key, index, keys.length)) return;
      const path = [...KEYS, index];
      const isOneKey = key.trim() !== '' && !key.trim().includes('\n');
      const claim = { path, help: HELP, fixes: isOneKey ? [{ wrap: path, in: 'trimspace' as const }] : undefined };
      if (has(resource.release, 'updatesLoginInPlace'))
        report.noise({ ...claim, message: say`${MESSAGE} Each apply restarts the VM.` });
      else report.hazard({ ...claim, message: say`${MESSAGE} On this release each apply replaces the VM.` });
    });
  },
};
