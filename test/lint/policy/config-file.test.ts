import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import schema from '../../../config.schema.json';
import { parseConfigFile } from '../../../src/lint/policy/config-file.ts';
import { RULES } from '../../../src/rules/index.ts';
import { InputError } from '../../../src/util/errors.ts';

const parse = (text: string) => parseConfigFile('c.jsonc', text).policy({ ids: ['core/tainted', 'core/moved'] });
const ENTRY = { rule: 'core/tainted', address: 'vm.web', reason: 'Meant.', expires: '2028-02-29' };
const withEntry = (fields) => JSON.stringify({ version: 1, allow: [{ ...ENTRY, ...fields }] });
const withNoise = (fields) =>
  JSON.stringify({
    version: 1,
    noise: [{ type: 'example_queue', path: 'name', equal: 'case', reason: 'So.', ...fields }],
  });

test('reads comments, trailing commas and CRLF', () => {
  const { levels, allowances } = parse(
    `// Ours\r\n{ "version": 1, /* all */ "rules": { "core/moved": "off", },\r\n  "allow": [${JSON.stringify(ENTRY)},] }`,
  );
  expect([...levels]).toEqual([['core/moved', 'off']]);
  expect(allowances).toMatchObject([
    { rule: 'core/tainted', reason: 'Meant.', expires: '2028-02-29', location: { line: 3, column: 13 } },
  ]);
});

test.each([
  ['', 'c.jsonc:1:1: The config file is not valid JSON: value expected.'],
  ['{\n"version": 1\n"rules": {}}', 'c.jsonc:3:1: The config file is not valid JSON: comma expected.'],
  ['[]', 'must be an object'],
  ['['.repeat(200), 'Nested deeper than 16'],
  ['{}', 'needs "version": 1'],
  ['{"version": 2, "extends": []}', 'reads only "version": 1'],
  ['{"version": 1,\n "alow": []}', 'c.jsonc:2:2: Unknown key "alow". Did you mean "allow"?'],
  ['{"Version": 1}', 'Did you mean "version"?'],
  ['{"version": 1, "exclude": []}', 'The keys are $schema, version, plugins, rules, allow, noise.'],
  ['{"version": 1, "allow": [], "allow": []}', '"allow" is set twice'],
  ['{"version": 1, "rules": {"core/taintd": "off"}}', 'There is no rule "core/taintd". Did you mean "core/tainted"?'],
  ['{"version": 1, "rules": {"tainted": "off"}}', 'Did you mean "core/tainted"?'],
  ['{"version": 1, "rules": {"__proto__": "off"}}', 'See tfpx rules.'],
  ['{"version": 1, "rules": {"core/tainted": "noise"}}', '"error", "warning" or "off"'],
  ['{"version": 1, "plugin": []}', 'Did you mean "plugins"?'],
  ['{"version": 1, "plugins": "./policy.mjs"}', '"plugins" must be a list of files.'],
  [withNoise({ type: 'example_queue.jobs' }), '"type" is one resource type'],
  [withNoise({ path: 'rule[0' }), '"path" must be like'],
  [withNoise({ equal: 'JSON' }), 'Did you mean "json"?'],
  [withNoise({ equal: 'default' }), 'This noise entry needs "default".'],
  [withNoise({ default: 30 }), '"default" needs "equal": "default".'],
  [withNoise({ reason: undefined }), 'This noise entry needs "reason".'],
  [withEntry({ reason: undefined }), 'needs "reason"'],
  [withEntry({ reason: ' ' }), '"reason" must be a string that is not empty'],
  [withEntry({ address: undefined }), 'needs "address"'],
  [withEntry({ expiry: '2030-01-01' }), 'Did you mean "expires"?'],
  [withEntry({ expires: '2027-02-29' }), 'YYYY-MM-DD'],
  [withEntry({ expires: '01/02/2030' }), 'YYYY-MM-DD'],
])('refuses %s', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("reads the manual's example", () => {
  const [, example] = /```jsonc\n(.*?)```/s.exec(readFileSync('docs/configuration.md', 'utf8'))!;
  const { levels, allowances } = parseConfigFile('c.jsonc', example).policy({ ids: RULES.map(({ id }) => id) });
  expect([levels.size, allowances.length]).toEqual([2, 1]);
});

describe('the shipped schema', () => {
  const validate = addFormats(new Ajv()).compile(schema);

  test('admits every rule id', () => {
    expect(validate({ version: 1, rules: Object.fromEntries(RULES.map(({ id }) => [id, 'off'])) })).toBe(true);
  });

  test('accepts exactly the files that tfpx accepts', () => {
    const wrong = fc.constantFrom(undefined, null, 0, 2, true, '', ' ', '1', 'warn', '2027-02-29', '2027-1-1', [], {});
    const mostly = (right) => fc.oneof({ arbitrary: right, weight: 12 }, { arbitrary: wrong, weight: 1 });
    const object = (fields) =>
      mostly(fc.record({ ...fields, surplus: mostly(fc.constant(undefined)) }, { noNullPrototype: true }));
    const entry = object(Object.fromEntries(Object.entries(ENTRY).map(([key, v]) => [key, mostly(fc.constant(v))])));
    const noise = object({
      type: mostly(fc.constantFrom('example_queue', 'aws:sqs/queue:Queue', 'example_queue.jobs', 'example_*')),
      path: mostly(fc.constantFrom('tags', 'rule[*].ports', 'labels["a.b"]', 'labels.*', 'a..b')),
      equal: mostly(fc.constantFrom('case', 'default', ['order', 'json'], ['case', 'default'], ['size'])),
      default: fc.constantFrom(undefined, undefined, 30),
      reason: mostly(fc.constant('Known.')),
    });
    const config = object({
      plugins: mostly(fc.array(mostly(fc.constant('./policy.mjs')), { maxLength: 1 })),
      noise: mostly(fc.array(noise, { maxLength: 1 })),
      $schema: mostly(fc.constant('config.schema.json')),
      version: mostly(fc.constant(1)),
      rules: object({ 'core/moved': mostly(fc.constantFrom('error', 'warning', 'off')) }),
      allow: mostly(fc.array(entry, { maxLength: 2 })),
    });

    const outcomes = new Set();
    for (const value of fc.sample(config, { seed: 7, numRuns: 2000 })) {
      const text = JSON.stringify(value ?? null);
      const isValid = validate(JSON.parse(text));
      if (isValid) expect(() => parse(text), text).not.toThrow();
      else expect(() => parse(text), text).toThrow(InputError);
      outcomes.add(isValid);
    }
    expect(outcomes.size).toBe(2);
  });
});
