import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editAttributes, type Edits, estateCopy, migrateFolder } from '../support/migrations.ts';
import { withKeys } from './bpg/support.ts';

const NEVER_STARTED = '../generated-estates/never-started';
const NO_ADDRESS = '../generated-estates/running-without-address';
const STATE = 'terraform.tfstate';
const WAY_OUT = 'pvesh get /cluster/resources --type vm --output-format json > resources.json';

/** Migrates with a list of guests that has these statuses, by id. */
async function migrateWith(estate: string, to: string, edits: Edits = {}, statuses?: Record<number, string>) {
  const dir = estateCopy(estate, edits);
  const path = join(dir, 'pve', 'resources.json');
  rmSync(path, { force: true });
  if (statuses)
    writeFileSync(
      path,
      JSON.stringify(Object.entries(statuses).map(([vmid, status]) => ({ vmid: Number(vmid), status }))),
    );
  const result = await migrateFolder(dir, { to });
  const guests = result.attributes.filter((each) => 'started' in each || 'vm_state' in each);
  return { ...result, runs: guests.map(({ started, vm_state: state }) => started ?? state === 'running') };
}

describe.each(['telmate', 'bpg'])('to %s', (to) => {
  test('a VM that Terraform started is running, although it never reported an address', async () => {
    const { runs, files, blockers } = await migrateWith(NO_ADDRESS, to);
    expect([blockers, runs]).toEqual([[], [true]]);
    expect(files['main.tf']).not.toMatch(/"stopped"|started\s*= false/);
  });

  test('a VM that was never started and never heard from is stopped, and a note gives the evidence', async () => {
    const { runs, blockers, noted } = await migrateWith(NEVER_STARTED, to);
    expect([blockers, runs]).toEqual([[], [false, false, false]]);
    expect(noted).toContain('written as stopped, because Terraform never started it');
  });

  test.each([
    ['starts with its node', { 'pve/200.conf': withKeys({ onboot: '1' }) }, 1],
    ['was never asked for an address', { [STATE]: editAttributes((vm) => (vm.agent = 0)) }, 3],
  ])('one that %s may have been started by hand, which stops the migration', async (_, edits, count) => {
    const { blockers } = await migrateWith(NEVER_STARTED, to, edits);
    expect(blockers).toMatchObject(Array(count).fill({ help: expect.stringContaining(WAY_OUT) }));

    const told = await migrateWith(NEVER_STARTED, to, edits, { 200: 'running', 201: 'stopped', 202: 'stopped' });
    expect([told.blockers, told.runs]).toEqual([[], [true, false, false]]);
  });

  test('the list of guests outranks the evidence, unless the node is down', async () => {
    expect((await migrateWith(NO_ADDRESS, to, {}, { 200: 'stopped' })).runs).toEqual([false]);
    expect((await migrateWith(NO_ADDRESS, to, {}, { 200: 'unknown' })).runs).toEqual([true]);
  });

  test('an old refresh does not turn HCL that says running into stopped', async () => {
    const edits = { [STATE]: editAttributes((vm) => (vm.vm_state = 'stopped')) };
    const { blocked } = await migrateWith('telmate-rc1-disks', to, edits);
    expect(blocked).toEqual(Array(2).fill(expect.stringContaining('The last refresh found it stopped')));
  });
});

test("a container's start = false says nothing of its power, which only bpg enforces", async () => {
  const estate = '../bpg-shapes/telmate-bind-mount';
  expect((await migrateWith(estate, 'bpg')).blockers).toMatchObject([{ rule: 'telmate-to-bpg/power' }]);
  expect((await migrateWith(estate, 'telmate')).blockers).toEqual([]);
  expect((await migrateWith(estate, 'bpg', {}, { 100: 'running' })).runs).toEqual([true, true]);
});

test.each(['', '┌──────┐', '{"data":[]}'])('a list of guests that holds %j is an error', async (text) => {
  const dir = estateCopy(NO_ADDRESS);
  writeFileSync(join(dir, 'pve', 'resources.json'), text);
  await expect(migrateFolder(dir)).rejects.toThrow('resources.json lists no guest');
});
