import { defineCommand } from './command.ts';
import { printAsIs } from './print.ts';

export const rulesCommand = defineCommand({
  usage: 'rules',
  summary: 'List the rules',
  options: (parser) =>
    parser
      .option('format', { choices: ['text', 'json'] as const, default: 'text' as const })
      .example('$0 rules --format json', ''),
  async run({ format }) {
    const { RULES } = await import('../rules/index.ts');
    const rules = RULES.map(({ id, summary }) => ({ id, summary })).sort((one, other) => (one.id < other.id ? -1 : 1));
    const width = Math.max(...rules.map(({ id }) => id.length));
    const table = rules.map(({ id, summary }) => `${id.padEnd(width)}  ${summary}`).join('\n');
    printAsIs(`${format === 'json' ? JSON.stringify({ formatVersion: 1, rules }, null, 2) : table}\n`);
    return 0;
  },
});
