import { expect, test } from 'vitest';
import { entry, lintEntries } from '../../support/made-plans.ts';
import { lintCase } from '../../support/plans.ts';

function lint(before, after, rest = {}) {
  const { resources, findings } = lintEntries(entry('x_y.a', 'update', { before, after, ...rest })).report;
  return { verdict: resources[0].verdict, said: findings.map(({ message, help }) => `${message} ${help}`) };
}

test.each([
  ['Shop', 'shop', /only in letter case.*write value = "Shop"/],
  ['a b\n', 'a b', /only in whitespace/],
  ['a,b', 'b, a', /only in order/],
  [['a', 'b', 'c'], ['c', 'a', 'b'], /^value has the same elements in another order/],
  [[{ port: 1 }, { port: 2 }], [{ port: 2 }, { port: 1 }], /^value has the same elements in another order/],
  [[{ ports: [1, 2] }], [{ ports: [2, 1] }], /^value\[0\]\.ports has the same elements/],
])('%j to %j is real, and has its cause named', (before, after, cause) => {
  expect(lint({ value: before }, { value: after })).toEqual({ verdict: 'real', said: [expect.stringMatching(cause)] });
});

test.each([
  ['shop', 'shops'],
  ['a,b', 'a;b'],
  [
    ['a', 'b'],
    ['b', 'b'],
  ],
])('%j to %j has no such cause', (before, after) => {
  expect(lint({ value: before }, { value: after })).toEqual({ verdict: 'real', said: [] });
});

test('nothing is said of how two secrets differ', () => {
  expect(lint({ value: 'Shop' }, { value: 'shop' }, { after_sensitive: { value: true } }).said).toEqual([]);
});

test('an update of only unknown values is real, and says so', () => {
  const unknown = { after_unknown: { modified: true } };
  expect(lint({ modified: 'then', ttl: 1 }, { ttl: 1 }, unknown)).toEqual({
    verdict: 'real',
    said: [expect.stringContaining('No value visibly changes')],
  });
  expect(lint({ modified: 'then', ttl: 1 }, { ttl: 2 }, unknown).said.join()).not.toContain('visibly');
});

test('no finding on a guest that is replaced advises an apply', async () => {
  const { report } = await lintCase('bpg-tags-case', {
    edit(resource) {
      Object.assign(resource, { action: 'replace', replacePaths: [['timeout_create']] });
      resource.before.timeout_create = resource.before.timeout_clone = null;
    },
  });
  expect(report.findings.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(['core/cosmetic-replacement', 'bpg/provider-setting']),
  );
  expect(report.findings.map(({ help }) => help).join()).not.toContain('Apply once');
});

test('tags in another order are blamed on their order, with the list to write', async () => {
  const { report } = await lintCase('bpg-tags-case', {
    edit: ({ before, after }) =>
      ([before.tags, after.tags] = [
        ['a', 'b'],
        ['b', 'a'],
      ]),
  });
  expect(report.findings).toMatchObject([
    { message: expect.stringContaining('only in order'), help: 'Write tags = ["a", "b"].' },
  ]);
});
