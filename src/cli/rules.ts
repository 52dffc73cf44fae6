import { explain, rules as listRules } from '../api/index.ts';
import { defineCommand } from './command.ts';
import { configOptions, textOrJson } from './options.ts';
import { printAsIs, warn } from './print.ts';

export const rulesCommand = defineCommand({
  usage: 'rules',
  summary: 'List the built-in rules, and your own',
  options: (parser) =>
    parser
      .option('format', textOrJson)
      .options(configOptions)
      .example('$0 rules --format json', 'List them for a program'),
  async run({ format, config, plugins }) {
    const { rules } = await listRules({ config, plugins, onWarning: warn });
    const width = Math.max(...rules.map(({ id }) => id.length));
    const table = rules.map(({ id, summary }) => `${id.padEnd(width)}  ${summary}`).join('\n');
    printAsIs(`${format === 'json' ? JSON.stringify({ formatVersion: 1, rules }, null, 2) : table}\n`);
    return 0;
  },
});

export const explainCommand = defineCommand({
  usage: 'explain <rule>',
  summary: "Explain a rule, or a migration's blocker, warning, note or step",
  options: (parser) =>
    parser
      .positional('rule', { type: 'string', demandOption: true, describe: 'An id from tfpx rules or from a report' })
      .options(configOptions)
      .example('$0 explain core/tainted', "Print that rule's page"),
  async run({ rule, config, plugins }) {
    printAsIs(await explain({ rule, config, plugins, onWarning: warn }));
    return 0;
  },
});
