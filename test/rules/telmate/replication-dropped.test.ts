import { expect, test } from 'vitest';
import { lintUpdate, listed } from '../../support/telmate.ts';

const omit = (replicate) =>
  lintUpdate('rc07', { disk: [listed('scsi0', { replicate })] }, { disk: [listed('scsi0', { replicate: null })] });

test('an omitted replicate ends replication', () => {
  expect(omit(true).says('replication-dropped')).toBe('real');
});

test('it changes nothing on a disk that was not replicated', () => {
  expect(omit(false).verdict).toBe('noise');
});
