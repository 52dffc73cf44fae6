import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { loadConfiguration } from '../../src/hcl/configuration.ts';
import { evaluate } from '../../src/hcl/evaluate.ts';
import { parseExpression } from '../../src/hcl/parse.ts';
import { scratchCopy } from '../support/folders.ts';
import { installed } from '../support/programs.ts';

const FOLDER = fileURLToPath(new URL('../fixtures/evaluator', import.meta.url));
const ANSWERS = join(FOLDER, 'answers.txt');
const linesOf = (path: string) => readFileSync(path, 'utf8').trimEnd().split('\n');

/** One a line, with ¶ for a line end and ⇥ for a tab. An expression that Terraform refuses gives "error". */
const written = linesOf(join(FOLDER, 'expressions.txt'));
const expressions = written.map((line) => `try(${line.replaceAll('¶', '\n').replaceAll('⇥', '\t')}\n, "error")`);
const locals = `locals {\n  answers = [\n${expressions.join(',\n')}\n]\n}\n`;

let scope;
beforeAll(async () => {
  const overlay = new Map([[join(FOLDER, 'answers.tf'), locals]]);
  ({ scope } = await loadConfiguration(FOLDER, { env: {}, overlay }));
});

test.skipIf(!installed('terraform'))(
  'terraform console gives the recorded answers (-u records them again)',
  async () => {
    const cwd = scratchCopy(FOLDER);
    writeFileSync(join(cwd, 'answers.tf'), locals);
    const env = { PATH: process.env.PATH, CHECKPOINT_DISABLE: '1' };
    const terraform = (args, input?) => execFileSync('terraform', args, { cwd, env, input, encoding: 'utf8' });
    terraform(['get']);
    const printed = terraform(['console', '-plan'], 'base64encode(jsonencode(local.answers))');
    const answers = JSON.parse(Buffer.from(JSON.parse(printed.trim().split('\n').at(-1)), 'base64').toString());
    await expect(answers.map((answer) => `${JSON.stringify(answer)}\n`).join('')).toMatchFileSnapshot(ANSWERS);
  },
);

test.each(written.map((line, index) => [line, index]))('%s', (_, index) => {
  expect(evaluate(parseExpression(expressions[index]), scope)).toEqual(JSON.parse(linesOf(ANSWERS)[index]));
});
