import { beforeAll, expect, test } from 'vitest';
import { initParser, parseFile } from '../../src/hcl/parse.ts';
import { changedUses } from '../../src/migrate/engine/inputs/uses.ts';

beforeAll(initParser);

/** Each use is written as an argument's name, its reader and its literal: `a 0 "x"`. */
function changed(before: string[], after: string[]): string[] {
  const { items } = parseFile('main.tf', 'a = 0\nb = 0\nc = 0\n').body;
  const literals = new Map();
  const useOf = (written: string) => {
    const [name, reader, text] = written.split(' ');
    if (!literals.has(text)) literals.set(text, parseFile('main.tf', `x = ${text}\n`).body.items[0].expression);
    return { attribute: items.find((item) => item.name === name), reader, value: literals.get(text) };
  };
  return changedUses(before.map(useOf), after.map(useOf)).map(({ name }) => name);
}

test.each([
  ['a literal that was edited', ['a 0 1', 'b 0 2'], ['a 0 1', 'b 0 3'], ['b']],
  ['no change in another spelling', ['a 0 1'], ['a 0 1.0'], []],
  ['no change in another order', ['a 0 1', 'b 0 2', 'c 0 3'], ['c 0 3', 'a 0 1', 'b 0 2'], []],
  ['a reader that came', ['a 0 1', 'c 0 3'], ['a 0 1', 'a 1 1', 'c 0 3'], ['a']],
  ['a reader that went, and an edit behind it', ['a 0 1', 'b 0 2', 'c 0 3'], ['b 0 2', 'c 0 4'], ['a', 'c']],
  ['each of two readers that swapped values', ['a 0 1', 'a 1 2'], ['a 0 2', 'a 1 1'], ['a', 'a']],
])('changedUses finds %s', (_, before, after, names) => {
  expect(changed(before, after)).toEqual(names);
});
