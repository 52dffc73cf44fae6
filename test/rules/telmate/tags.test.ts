import { expect, test } from 'vitest';
import { configVerdicts, lintBlock, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('tags');
test.each([
  ['eu;web', 'Web,EU web', 'noise'],
  [' ', null, 'noise'],
  ['eu;web', 'web;eu;prod', 'real'],
  ['eu;web', null, 'real'],
])('%j to %j is %s', (before, after, verdict) => {
  expect(lintUpdate('rc04', { tags: before }, { tags: after }).verdict).toBe(verdict);
});

test('--fix sorts tags where the order counts, and leaves capitals alone', async () => {
  expect((await lintBlock('tags', '2.9.14', 'tags = "web,eu"')).fixed).toContain('"eu;web"');
  expect(await inConfig('rc07', 'tags = "web,eu"')).toEqual([]);
  expect(await lintBlock('tags', 'rc07', 'tags = "Web"')).toEqual({
    verdicts: ['noise'],
    fixed: expect.stringContaining('"Web"'),
  });
});

test('no tags are a standing diff in some releases', async () => {
  expect([
    await inConfig('rc04', ''),
    await inConfig('rc04', 'tags = var.unknown'),
    await inConfig('rc07', ''),
  ]).toEqual([['noise'], [], []]);
});
