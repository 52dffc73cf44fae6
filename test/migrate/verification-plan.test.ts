import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { judgeVerificationPlan } from '../../src/migrate/engine/checks/verification-plan.ts';
import { guestFromPve } from '../../src/pve/facts.ts';
import { recording } from '../support/folders.ts';

const read = (name: string, file: string) => JSON.parse(readFileSync(recording('plans', name, file), 'utf8'));

/** A recorded plan, as it would be if nothing differed. */
function emptied(name: string, outputs = {}, moreDrives = {}) {
  const plan = read(name, 'plan.json');
  for (const { change } of plan.resource_changes)
    Object.assign(change, { actions: ['no-op'], after: change.before, after_unknown: {} });
  plan.output_changes = Object.fromEntries(
    Object.entries(outputs).map(([output, [before, after]]) => [output, { actions: ['update'], before, after }]),
  );
  plan.planned_values.outputs = Object.fromEntries(
    Object.entries(outputs).map(([output, [, value]]) => [output, { value, type: 'string' }]),
  );
  const guests = Object.entries(read(name, 'world.json').guests).map(([vmid, { config }]) => [
    Number(vmid),
    guestFromPve({ ...config, ...moreDrives }),
  ]);
  return judgeVerificationPlan(JSON.stringify(plan), { facts: new Map(guests) });
}

test('an empty plan whose drives match the facts is clean', () => {
  expect(emptied('telmate-memory-raised')).toMatchObject({ blockers: [], guests: 1, compared: 1 });
});

test('even a plan of pure noise is not', () => {
  expect(judgeVerificationPlan(JSON.stringify(read('telmate-tags-case', 'plan.json')), {}).blockers).toMatchObject([
    { message: expect.stringContaining('update it (tags') },
  ]);
});

test.each(['telmate-undeclared-disk-hidden', 'bpg-undeclared-disk-detached'])(
  'an empty plan that hides a drive is not: %s',
  (name) => {
    expect(emptied(name).blockers).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining('not told of') }),
    );
  },
);

test('an output may differ in an address that the guest reports, and in nothing else', () => {
  const { blockers, outputs } = emptied('telmate-memory-raised', {
    ssh: ['a@192.0.2.1', 'a@192.0.2.2'],
    size: ['8G', '8'],
  });
  expect([...outputs]).toEqual([['ssh', { value: 'a@192.0.2.2', type: 'string' }]]);
  expect(blockers).toMatchObject([{ message: expect.stringContaining('"size"') }]);
});

test.each([
  ['telmate-memory-raised', 'scsi5', 'local-lvm:vm-100-disk-9,size=8G', true],
  ['telmate-memory-raised', 'sata1', 'local:iso/debian-12.iso,media=cdrom', true],
  ['telmate-memory-raised', 'sata1', 'local-lvm:vm-100-cloudinit,media=cdrom', true],
  ['telmate-memory-raised', 'scsi0', 'local-lvm:vm-100-cloudinit,media=cdrom', true],
  ['telmate-memory-raised', 'unused0', 'local-lvm:vm-100-disk-9', false],
  ['bpg-undeclared-disk-detached', 'scsi5', 'local-lvm:vm-100-disk-9,size=8G', true],
  ['bpg-undeclared-disk-detached', 'scsi5', '/dev/disk/by-id/ata-example,size=8G', true],
  ['bpg-undeclared-disk-detached', 'sata1', 'local:iso/debian-12.iso,media=cdrom', false],
])('%s with an undeclared %s: %s blocks: %s', (name, slot, drive, blocks) => {
  const { blockers } = emptied(name, {}, { [slot]: drive });
  expect(blockers.some(({ message }) => message.includes(`a drive on ${slot} `))).toBe(blocks);
});
