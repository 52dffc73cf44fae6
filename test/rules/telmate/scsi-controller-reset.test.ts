import { expect, test } from 'vitest';
import { disk, lintCreate, lintUpdate, tree } from '../../support/telmate.ts';

const change = (scsihw, slot) =>
  lintUpdate('rc6', { scsihw: 'virtio-scsi-pci', ...tree({ [slot]: disk() }) }, { scsihw });

test('a SCSI disk that goes to lsi may not be found', () => {
  expect(change('lsi', 'scsi0')).toMatchObject({ verdict: 'hazard', impact: 'restart' });
});

test('another controller, or a VM with no SCSI disk, is a real change', () => {
  expect([change('virtio-scsi-single', 'scsi0').verdict, change('lsi', 'virtio0').verdict]).toEqual(['real', 'real']);
});

test('a clone is compared with its template', () => {
  const guests = { 9000: { name: 'ubuntu', scsihw: 'virtio-scsi-pci' } };
  expect(lintCreate('2.9.14', { clone: 'ubuntu', scsihw: 'lsi' }, { guests }).says('scsi-controller-reset')).toBe(
    'hazard',
  );
});
