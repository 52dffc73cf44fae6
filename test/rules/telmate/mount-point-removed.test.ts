import { expect, test } from 'vitest';
import { lintUpdate, mount } from '../../support/telmate.ts';

const edit = (before, after) => lintUpdate('rc07', { mountpoint: before }, { mountpoint: after }, { container: true });

test('a volume whose block goes is lost', () => {
  expect(edit([mount(0), mount(1)], [mount(0)])).toMatchObject({ verdict: 'hazard', impact: 'loss' });
});

test('removing the first block loses the last volume', () => {
  const result = edit([mount(0), mount(1)], [mount(1, { volume: mount(0).volume })]);
  expect([result.impact, result.verdictAt('mountpoint[1]')]).toEqual(['loss', 'hazard']);
});

test('a new slot, a new key and a bind mount lose nothing', () => {
  expect(edit([mount(0)], [mount(0, { slot: 1 })]).verdict).toBe('real');
  expect(edit([mount(0)], [mount(0, { key: 'data' })]).verdict).toBe('real');
  expect(edit([mount(0, { volume: '/tank/a' })], []).verdict).toBe('real');
});
