import { expect, test } from 'vitest';
import { lintUpdate, oldDisk } from '../../support/telmate.ts';

test('a 2.x disk stays on its storage, and a new one goes where it is told', () => {
  expect(
    lintUpdate('2.9.14', { disk: [oldDisk(0)] }, { disk: [oldDisk(0, { storage: 'nfs' })] }).says('never-sent'),
  ).toBe('noise');
  expect(lintUpdate('2.9.14', { disk: [] }, { disk: [{ type: 'scsi', storage: 'nfs', size: '5G' }] }).verdict).toBe(
    'real',
  );
});

test('a container stays unprivileged, but its memory changes', () => {
  const result = lintUpdate(
    'rc07',
    { unprivileged: true, memory: 512 },
    { unprivileged: false, memory: 1024 },
    { container: true },
  );
  expect([result.verdictAt('unprivileged'), result.verdictAt('memory')]).toEqual(['noise', 'real']);
});
