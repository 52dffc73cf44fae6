import { expect, test } from 'vitest';
import { changedLines } from '../../../src/lint/plan/lines.ts';
import { formatPath } from '../../../src/util/attribute-path.ts';
import { entry, planJson, readPlan } from '../../support/made-plans.ts';

const linesOf = (fields, foreign = false) =>
  changedLines(readPlan(planJson([entry('x_y.a', 'update', fields)])).changes[0], foreign);
const pathsOf = (fields, foreign?) => linesOf(fields, foreign).map(({ path }) => formatPath(path));

test.each([
  ['a block that goes', { disk: [{ size: 1, serial: null }] }, { disk: [] }, ['disk[0].size']],
  ['an empty block that comes', { cdrom: [] }, { cdrom: [{ file_id: null }] }, ['cdrom[0]']],
  ['null for an empty list', { tags: [] }, { tags: null }, []],
  ['a change of type', { a: '1', b: [] }, { a: 1, b: {} }, ['a', 'b']],
  ['keys that every object inherits', { constructor: 1 }, { toString: 2 }, ['constructor', 'toString']],
])('%s', (_, before, after, paths) => {
  expect(pathsOf({ before, after })).toEqual(paths);
});

test('an unknown value is not a removed one, and may be new', () => {
  const lines = linesOf({
    before: { a: ['x'], b: null, gone: 1 },
    after: { b: null },
    after_unknown: { a: true, b: true, c: true },
  });
  expect(lines.map(({ path, unknown }) => [path[0], unknown])).toEqual([
    ['a', true],
    ['b', true],
    ['gone', false],
    ['c', true],
  ]);
});

test('a replace path covers the lines under it', () => {
  const lines = linesOf({
    before: { keys: ['a'], name: 'a' },
    after: { keys: ['b'], name: 'b' },
    replace_paths: [['keys']],
  });
  expect(lines.map(({ forcesReplacement }) => forcesReplacement)).toEqual([true, false]);
});

test('under another provider, null is not empty and a sensitive map hides its keys', () => {
  const fields = {
    before: { tags: [], map: { secret: 1 } },
    after: { tags: null, map: {} },
    before_sensitive: { map: true },
  };
  expect(pathsOf(fields, true)).toEqual(['tags', 'map']);
});
