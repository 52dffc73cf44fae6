import { expect, test } from 'vitest';
import { lintUpdate } from '../../support/telmate.ts';

test('leaving a pool or HA is real even where other empty values are never sent', () => {
  const result = lintUpdate('2.9.14', { pool: 'prod', hastate: 'started' }, { pool: null, hastate: null });
  expect(result.finding('telmate/membership-dropped')).toMatchObject({
    verdict: 'real',
    message: expect.stringContaining('pool and hastate'),
  });
});

test('another pool drops nothing', () => {
  expect(lintUpdate('rc07', { pool: 'prod' }, { pool: 'test' })).toMatchObject({ verdict: 'real', rules: [] });
});
