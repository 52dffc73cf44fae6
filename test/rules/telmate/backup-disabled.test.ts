import { expect, test } from 'vitest';
import { disk, lintUpdate, mount, tree } from '../../support/telmate.ts';

const toggle = (from, to) =>
  lintUpdate('rc07', tree({ scsi0: disk({ backup: from }) }), tree({ scsi0: disk({ backup: to }) })).verdict;

test('turning backups off is a hazard, and on a real change', () => {
  expect([toggle(true, false), toggle(false, true)]).toEqual(['hazard', 'real']);
});

test('a new disk without backups loses none', () => {
  expect(lintUpdate('rc07', tree({}), tree({ scsi1: disk({ backup: false }) })).verdict).toBe('real');
});

test('any edit of a mount point undoes its backup from 2.9.13', () => {
  const grow = (release) =>
    lintUpdate(
      release,
      { mountpoint: [mount(0, { backup: true })] },
      { mountpoint: [mount(0, { backup: true, size: '20G' })] },
      { container: true },
    );
  expect([grow('rc07').verdict, grow('2.9.11').verdict]).toEqual(['hazard', 'real']);
});
