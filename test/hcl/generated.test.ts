// For a longer run: TFPX_SEEDS=50 npx vitest run test/hcl/generated. TFPX_TERRAFORM names another program.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { loadConfiguration } from '../../src/hcl/configuration.ts';
import { evaluate } from '../../src/hcl/evaluate.ts';
import { FUNCTION_NAMES } from '../../src/hcl/functions/index.ts';
import { parseExpression } from '../../src/hcl/parse.ts';
import { isKnown, UNKNOWN } from '../../src/hcl/value.ts';
import { DECLARATIONS, generator, USED_FUNCTIONS } from '../support/expressions.ts';
import { scratchCopy } from '../support/folders.ts';
import { installed } from '../support/programs.ts';

const FOLDER = fileURLToPath(new URL('../fixtures/generated', import.meta.url));
const PROGRAM = process.env.TFPX_TERRAFORM ?? installed('terraform');
const SEEDS = Array.from({ length: Number(process.env.TFPX_SEEDS ?? 1) }, (_, index) => index + 1);
const ERROR = 'error';

/** Each expression's value by Terraform and by tfpx. */
async function answersTo(expressions: string[], more = '') {
  const cwd = scratchCopy(FOLDER);
  // One local each, so that what Terraform leaves unknown or cannot encode spoils no other.
  const locals = expressions.map((text, at) => `  e${at} = try([${text}], "${ERROR}")\n`);
  const encoded = expressions.map((_, at) => `try(base64encode(jsonencode(local.e${at})), ""),\n`);
  writeFileSync(join(cwd, 'main.tf'), `${DECLARATIONS}${more}locals {\n${locals.join('')}}\n`);
  const { scope } = await loadConfiguration(cwd, { env: {} });
  writeFileSync(join(cwd, 'all.tf'), `locals {\n  all = [\n${encoded.join('')}]\n}\n`);
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, CHECKPOINT_DISABLE: '1' };
  const printed = execFileSync(PROGRAM, ['console', '-no-color'], { cwd, env, input: 'local.all', encoding: 'utf8' });
  // OpenTofu may print warnings first.
  const lines = printed.slice(printed.search(/^\[$/m)).trim().split('\n').slice(1, -1);
  expect(lines).toHaveLength(expressions.length);
  return expressions.map((text, at) => {
    const json = Buffer.from(/^ *"(.*)",$/.exec(lines[at])?.[1] ?? '', 'base64').toString();
    const theirs = json ? JSON.parse(json, (_, value) => (value === 0 ? 0 : value)) : undefined;
    return { text, theirs, ours: evaluate(parseExpression(`local.e${at}`), scope) };
  });
}

function agrees(ours, theirs) {
  if (ours === UNKNOWN || theirs === undefined) return true;
  if (isKnown(ours) || typeof theirs !== 'object' || theirs === null) return isDeepStrictEqual(ours, theirs);
  const keys = Object.keys(ours).sort();
  return isDeepStrictEqual(keys, Object.keys(theirs).sort()) && keys.every((key) => agrees(ours[key], theirs[key]));
}

function check(answers, leastKnown: number) {
  const shown = (value) => JSON.stringify(value, (_, inner) => (inner === UNKNOWN ? '(unknown)' : inner));
  const wrong = answers.filter(({ ours, theirs }) => !agrees(ours, theirs));
  const valid = answers.filter(({ theirs }) => Array.isArray(theirs));
  const known = valid.filter(({ ours }) => isKnown(ours));
  if (process.env.TFPX_SEEDS) console.log(`${answers.length} made, ${valid.length} valid, ${known.length} known`);
  expect(wrong.map(({ text, ours, theirs }) => `${text} is ${shown(theirs)}, not ${shown(ours)}`)).toEqual([]);
  expect(known.length / valid.length).toBeGreaterThan(leastKnown);
}

test('the generator uses every function', () => {
  expect(FUNCTION_NAMES.filter((name) => !USED_FUNCTIONS.has(name))).toEqual([]);
});

describe.skipIf(!PROGRAM).each(SEEDS)('with seed %i, tfpx gives what terraform console does, or unknown', (seed) => {
  test.each([
    ['everyday values', {}, 0.93],
    ['odd values and mistakes', { isOdd: true }, 0.85],
    ['values that only Terraform knows', { hides: true }, 0.4],
  ])('%s', async (_, mix, leastKnown) => {
    const { expression } = generator(seed, mix);
    check(await answersTo(Array.from({ length: 500 }, expression)), leastKnown);
  });

  test('type constraints', async () => {
    const { typedValue } = generator(seed, { isOdd: true });
    const cases = Array.from({ length: 300 }, typedValue);
    // A value that does not fit would stop Terraform, so this takes those for which tfpx has an answer.
    const cwd = scratchCopy(FOLDER);
    const values = await answersTo(cases.map(([, value]) => value));
    const declare = (at) =>
      `variable "v${at}" {\n  type = ${cases[at][0]}\n  default = ${JSON.stringify(values[at].theirs[0])
        .replace(/([$%])\{/g, '$1$1{')
        .replaceAll('\\b', '\\u0008')}\n}\n`;
    const given = [...cases.keys()].filter((at) => Array.isArray(values[at].theirs));
    writeFileSync(join(cwd, 'main.tf'), given.map(declare).join(''));
    const { scope } = await loadConfiguration(cwd, { env: {} });
    const fitting = given.filter((at) => isKnown(evaluate(parseExpression(`var.v${at}`), scope)));
    expect(fitting.length / given.length).toBeGreaterThan(0.4);
    const uses = fitting.flatMap((at) => [
      `var.v${at}`,
      `true ? [1, null] : [var.v${at}.a, 1]`,
      `[for k, v in var.v${at} : k]`,
    ]);
    check(await answersTo(uses, fitting.map(declare).join('')), 0.9);
  });
});
