import { expect, test } from 'vitest';
import { guestFromPve } from '../../../src/pve/facts.ts';
import { entry, lintJson, planJson } from '../../support/made-plans.ts';

const DATA = { datastore_id: 'local-lvm', size_gb: 100 };
const GUEST = {
  scsi0: 'local-lvm:vm-100-disk-0,size=20G',
  scsi1: 'local-lvm:vm-100-disk-1,size=100G',
  ide2: 'none,media=cdrom',
};

function lint(after: object, { facts = false, type = 'proxmox_cloned_vm', before = {}, unknown = {} } = {}) {
  const old = { id: 100, disk: { scsi1: DATA }, ...before };
  const sides = { before: old, after: { ...old, ...after }, after_unknown: unknown };
  return lintJson(planJson([entry(`${type}.db`, 'update', sides)]), {
    facts: facts ? new Map([[100, guestFromPve(GUEST)]]) : undefined,
  });
}

const deleting = (...disk: string[]) => ({ delete: { disk } });
const data = (edits: object) => ({ disk: { scsi1: { ...DATA, ...edits } } });

test.each([
  ['a deleted disk', { disk: null, ...deleting('scsi1') }, false, 'hazard', 'loss'],
  ["the template's disk, deleted", deleting('scsi0'), false, 'hazard', 'loss'],
  ['an empty slot and a CD drive, deleted', deleting('scsi5', 'ide2'), true, 'real', 'change'],
  ['a disk that is declared and deleted', deleting('scsi1'), false, 'hazard', 'fail'],
  ['a disk that is no longer declared', { disk: null }, true, 'real', 'change'],
  ['a larger disk', data({ size_gb: 120 }), true, 'real', 'change'],
  ['a smaller disk', data({ size_gb: 50 }), false, 'hazard', 'fail'],
  ["a size below the template's", { disk: { scsi0: { size_gb: 10 } } }, true, 'hazard', 'fail'],
  ['another datastore', data({ datastore_id: 'ceph' }), false, 'hazard', 'fail'],
  ['no backups', data({ backup: false }), false, 'hazard', 'change'],
  ['another volume', data({ file: 'local-lvm:vm-100-disk-7' }), false, 'hazard', 'loss'],
  ['the same volume, now named', data({ file: 'local-lvm:vm-100-disk-1' }), true, 'real', 'change'],
  ["a CD drive on a disk's slot", { cdrom: { scsi0: { file_id: 'none' } } }, true, 'hazard', 'loss'],
  ['a CD drive on its own slot', { cdrom: { ide2: { file_id: 'none' } } }, true, 'real', 'change'],
])('%s', (_, after, facts, verdict, impact) => {
  for (const type of ['proxmox_cloned_vm', 'proxmox_virtual_environment_cloned_vm'])
    expect(lint(after, { facts, type })).toMatchObject({ verdict, impact });
});

test('a slot that stays under delete counts only if it has a disk again', () => {
  const before = deleting('scsi0');
  expect(lint({ name: 'b' }, { before }).impact).toBe('change');
  expect(lint({ name: 'b' }, { before, facts: true }).impact).toBe('loss');
});

test('a list of slots that is not known yet is a hazard', () => {
  expect(lint({ delete: {} }, { unknown: { delete: { disk: true } } }).verdict).toBe('hazard');
});

test('without facts, a volume on an undeclared slot gets a caveat', () => {
  expect(lint({ cdrom: { ide2: { file_id: 'none' } } }).caveats.join()).toContain('put a disk on ide2');
});
