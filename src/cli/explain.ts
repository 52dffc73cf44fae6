import { packageFile } from '../package-files.ts';
import { InputError } from '../util/errors.ts';
import { defineCommand } from './command.ts';
import { printAsIs } from './print.ts';

export const explainCommand = defineCommand({
  usage: 'explain <rule>',
  summary: "Print a rule's page: what you see, why, what applying does, and the fix",
  options: (parser) =>
    parser
      .positional('rule', { type: 'string', demandOption: true, describe: 'An id from tfpx rules' })
      .example('$0 explain core/tainted', ''),
  async run({ rule }) {
    const [{ RULES }, { readText }, { didYouMean }] = await Promise.all([
      import('../rules/index.ts'),
      import('../files/read.ts'),
      import('../util/suggest.ts'),
    ]);
    const ids = RULES.map(({ id }) => id);
    const id = rule.toLowerCase();
    if (!ids.includes(id))
      throw new InputError(`There is no such rule.${didYouMean(id, ids)} Run tfpx rules to list them.`);
    printAsIs(readText(packageFile(`docs/rules/${id}.md`)));
    return 0;
  },
});
