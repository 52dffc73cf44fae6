import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { evaluate } from '../../src/hcl/evaluate.ts';
import { initParser, parseExpression, parseFile } from '../../src/hcl/parse.ts';
import { isKnown } from '../../src/hcl/value.ts';
import { InputError } from '../../src/util/errors.ts';

const SETTINGS = { seed: 7, numRuns: 1000 };
const table = readFileSync(new URL('../fixtures/evaluator/expressions.txt', import.meta.url), 'utf8');
const expressions = table
  .trimEnd()
  .split('\n')
  .map((line) => line.replaceAll('¶', '\n'));

beforeAll(initParser);

test('damaged HCL is refused with its place, or evaluates', () => {
  const debris = fc.constantFrom('', '"', '${', '%{', '}', '[', ')', '\n', '#', '/*', '<<E\n', '\\', '.', '\0', '😀');
  const property = fc.property(
    fc.constantFrom(...expressions),
    fc.nat(),
    fc.nat(3),
    debris,
    (text, place, cut, added) => {
      const at = place % text.length;
      try {
        const { body } = parseFile('a.tf', `a = ${text.slice(0, at)}${added}${text.slice(at + cut)}\n`);
        for (const item of body.items)
          if (item.kind === 'attribute') expect(evaluate(item.expression, {})).toBeDefined();
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^a.tf:\d+:\d+: /);
      }
    },
  );
  fc.assert(property, SETTINGS);
});

test('a result that is known without one argument is the same with it', () => {
  const names = new Set(Array.from(table.matchAll(/\b(\w+)\(/g), ([, name]) => name));
  const value = fc.constantFrom(
    'null',
    '0',
    '2',
    '-1',
    '""',
    '"a"',
    '"%s"',
    'true',
    '[]',
    '["a", "b"]',
    '[[1]]',
    '{ a = 1 }',
  );
  const wrapper = fc.constantFrom('X', '[X]', '["a", X]', '{ a = X }');
  const call = fc.tuple(fc.constantFrom(...names), fc.array(value, { maxLength: 2 }), fc.nat(2), wrapper, value);
  const property = fc.property(call, ([name, others, position, wrapped, actual]) => {
    const resultWith = (text) => {
      const values = others.toSpliced(position, 0, wrapped.replace('X', text));
      return evaluate(parseExpression(`${name}(${values.join()})`), {});
    };
    const [without, withIt] = [resultWith('var.unset'), resultWith(actual)];
    // An unknown string would turn a number or a bool beside it into a string too.
    const spelled = (result) => JSON.stringify(result).replaceAll('"', '');
    if (isKnown(without) && isKnown(withIt)) expect(spelled(without)).toBe(spelled(withIt));
  });
  fc.assert(property, SETTINGS);
});
