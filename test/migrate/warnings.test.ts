import { expect, test } from 'vitest';
import { upgrade } from '../../src/api/index.ts';
import { formatMigration } from '../../src/report/migration-text.ts';

test('what can go wrong later is a warning, and is printed after what was done', async () => {
  const options = { to: 'telmate', guestConfigs: 'samples/estate/pve', verify: false };
  const report = await upgrade({ dirs: ['samples/estate'], ...options });
  const warns = (id: string) => report.notes.filter(({ rule }) => rule === id).map(({ warning }) => warning);
  expect(warns('core/first-update-restarts')).toEqual([true]);
  expect(warns('core/rehearsal')).toEqual([true]);
  expect(warns('core/dropped-attributes')).toEqual([undefined]);

  const text = formatMigration({ ...report, notes: report.notes.toReversed() }, [], (_, words) => words);
  expect(text.match(/^(NOTE|WARNING|Ready)\b/gm)?.join(' ')).toMatch(/^(NOTE )+(WARNING )+Ready$/);
});
