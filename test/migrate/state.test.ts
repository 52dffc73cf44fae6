import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseTarget } from '../../src/migrate/targets.ts';
import { loadSchema } from '../../src/providers/schema.ts';
import { casesIn, recording } from '../support/folders.ts';
import { editAttributes, estateCopy, migrateFolder, migrateRecorded } from '../support/migrations.ts';

const STATE = 'terraform.tfstate';
const ALONE = { keeps: 'state', hcl: false, guestConfigs: undefined } as const;
const TYPES = { string: 'string', number: 'number', bool: 'boolean' };

function faultsAgainst(schema, values, path = '') {
  const names = new Set([...schema.attributes.keys(), ...schema.blocks.keys(), ...Object.keys(values)]);
  return [...names].flatMap((name) => {
    const [attribute, block, value] = [schema.attributes.get(name), schema.blocks.get(name), values[name]];
    if (value === undefined || (!attribute && !block)) return [`${path}${name} is missing or surplus`];
    if (attribute && value === null) return attribute.required ? [`${path}${name} is required`] : [];
    if (attribute)
      return typeof value === (TYPES[attribute.type] ?? 'object') ? [] : [`${path}${name} has the wrong type`];
    if (block.nesting === 'single') return value === null ? [] : faultsAgainst(block, value, `${path}${name}.`);
    return value.length > (block.maxItems ?? Infinity)
      ? [`${path}${name} is too long`]
      : value.flatMap((inner) => faultsAgainst(block, inner, `${path}${name}.`));
  });
}

async function expectConformity({ state, blockers }, to: string) {
  const { resources } = loadSchema(parseTarget(to));
  expect(blockers).toEqual([]);
  expect(
    state.resources.flatMap(({ type, instances }) =>
      instances.flatMap(({ attributes }) => faultsAgainst(resources.get(type), attributes)),
    ),
  ).toEqual([]);
}

const references = casesIn('upgrades')
  .filter((estate) => existsSync(recording('upgrades', estate, 'reference')))
  .flatMap((estate) => readdirSync(recording('upgrades', estate, 'reference')).map((to) => [estate, to]))
  .filter(([, to]) => to.startsWith('telmate@'));

describe.each(references)('the state of %s for %s', (estate, to) => {
  test('conforms to the schema, alone and beside migrated HCL, and then stays', async () => {
    const [alone, beside] = [estateCopy(estate), estateCopy(estate)];
    cpSync(recording('upgrades', estate, 'reference', to), beside, { recursive: true });
    for (const [dir, settings] of [
      [alone, ALONE],
      [beside, { keeps: 'state' }],
    ] as const) {
      const result = await migrateFolder(dir, { ...settings, to });
      await expectConformity(result, to);
      result.write();
      expect((await migrateFolder(dir, { ...settings, to })).states).toEqual([]);
    }
  });
});

test('with no HCL a VM gets the tree, new types and new defaults', async () => {
  const [vm] = (await migrateRecorded('telmate-count-two-buses', {}, ALONE)).attributes;
  expect(vm).toMatchObject({
    disk: [],
    additional_wait: 5,
    clone_wait: 10,
    agent_timeout: 90,
    description: 'Debian 12, built by Packer',
    desc: null,
  });
  expect(vm.cpu[0]).toMatchObject({ type: 'host', cores: 4, sockets: 1 });
  expect(vm.network.map(({ id, tag }) => [id, tag])).toEqual([
    [0, 0],
    [1, 40],
  ]);
  expect(vm.disks[0].virtio[0].virtio0[0].disk[0]).toMatchObject({
    size: '25G',
    format: 'qcow2',
    iothread: true,
    backup: true,
    replicate: true,
  });
  expect(vm.disks[0].scsi[0].scsi1[0].disk[0]).toMatchObject({ size: '80G', id: 1 });
});

test('a wait that the user chose is not taken for the old default', async () => {
  const edits = { [STATE]: editAttributes((vm) => (vm.clone_wait = 42)) };
  expect((await migrateRecorded('telmate-single-vm', edits, ALONE)).attributes[0].clone_wait).toBe(42);
});

test('system disks that were relabelled as cloud-init drives are disks again', async () => {
  const { attributes } = await migrateRecorded('telmate-hand-edited', {}, ALONE);
  expect(attributes.map((vm) => [vm.disks[0].scsi[0]?.scsi0[0].disk[0].size, vm.disks[0].ide])).toEqual([
    ['20G', []],
    ['100G', []],
    ['100G', []],
  ]);
});

test('a relabelled disk whose slot nothing tells needs the facts', async () => {
  const { blockers } = await migrateRecorded(
    'telmate-hand-edited',
    { [STATE]: editAttributes((vm) => (vm.boot = 'c')) },
    ALONE,
  );
  expect(blockers.map(({ help }) => /qm config \d+/.exec(help)[0])).toEqual(['qm config 101', 'qm config 100']);
});

test('disks that 2.9.14 never read get the slot of their position', async () => {
  const [vm] = (await migrateRecorded('telmate-iso-install', {}, { ...ALONE, to: 'telmate@3.0.2-rc09' })).attributes;
  expect(vm.disks[0].scsi[0].scsi1[0].disk[0]).toMatchObject({
    size: '500G',
    backup: false,
    mbps_r_concurrent: 120,
    iops_wr_burst_length: 10,
  });
  expect(vm.disks[0].ide[0].ide2[0].cdrom[0].iso).toBe('local:iso/debian-12.iso');
  expect(vm.usb.map(({ id, device_id, port_id }) => [id, device_id, port_id])).toEqual([
    [0, '10c4:ea60', ''],
    [1, '', '1-4'],
  ]);
});

test('a state of 2.7 gets the attributes that came later', async () => {
  const later = /^(ipconfig[345]|tablet|hagroup|oncreate|automatic_reboot|pxe|usb|startup|timeouts)$/;
  const edit = editAttributes((vm) => {
    for (const name of Object.keys(vm)) if (later.test(name)) delete vm[name];
    Object.assign(vm, { additional_wait: 15, clone_wait: 15 });
  });
  const result = await migrateRecorded('telmate-count-two-buses', { [STATE]: edit }, ALONE);
  await expectConformity(result, 'telmate');
  expect(result.from.version).toBe('2.7.4');
  expect(result.attributes[0]).toMatchObject({
    tablet: true,
    automatic_reboot: true,
    additional_wait: 5,
    clone_wait: 10,
  });
});

test("an old container's empty MTU becomes a number that decodes", async () => {
  const edit = editAttributes((guest) => guest.network?.forEach((nic) => (nic.mtu = '')));
  await expectConformity(await migrateRecorded('telmate-containers', { [STATE]: edit }, ALONE), 'telmate');
});

test("the fork's state and HCL go to Telmate", async () => {
  const result = await migrateRecorded('telmate-rc1-disks', {
    [STATE]: (text) => text.replace('telmate/proxmox', 'thegameprofi/proxmox'),
    'main.tf': (text) => text.replace('telmate/proxmox', 'TheGameProfi/proxmox').replace('3.0.1-rc1', '2.10.0'),
  });
  expect(result.state.resources[0].provider).toBe('provider["registry.terraform.io/telmate/proxmox"]');
  expect(result.files['main.tf']).toMatch(/source {2}= "Telmate\/proxmox"\n +version = "3.0.2-rc07"/);
  expect(result.files['main.tf']).toMatch(/ide3 \{\n +cloudinit/);
});

test('tainted and deposed objects are migrated as what they are, but stop an upgrade', async () => {
  const edit = (text) => {
    const state = JSON.parse(text);
    const [instance] = state.resources[0].instances;
    state.resources[0].instances = [
      { ...instance, status: 'tainted' },
      { ...instance, deposed: '0a1b2c3d' },
    ];
    return JSON.stringify(state, null, 2);
  };
  const result = await migrateRecorded('telmate-single-vm', { [STATE]: edit }, { keeps: 'state' });
  await expectConformity(result, 'telmate');
  expect(result.state.resources[0].instances.map(({ status, deposed }) => status ?? deposed)).toEqual([
    'tainted',
    '0a1b2c3d',
  ]);
  expect((await migrateRecorded('telmate-single-vm', { [STATE]: edit })).blocked).toEqual([
    expect.stringContaining('tainted'),
    expect.stringContaining('left over'),
  ]);
});

test('other resources keep their bytes', async () => {
  const other = readFileSync(recording('core', '_states', 'v4-tf1.11.json'), 'utf8');
  const resources = other.slice(other.indexOf('"resources": [') + '"resources": ['.length, other.lastIndexOf('\n  ],'));
  const edit = (text) => text.replace('"resources": [', () => `"resources": [${resources},`);
  const { stateText, states } = await migrateRecorded('telmate-single-vm', { [STATE]: edit }, ALONE);
  expect(states).toHaveLength(1);
  expect(stateText).toContain(resources);
});

test('an attribute that nobody knows stops the migration, and a dropped one has a reason', async () => {
  const unknown = await migrateRecorded(
    'telmate-single-vm',
    { [STATE]: editAttributes((vm) => (vm.disk[0].colour = 'red')) },
    ALONE,
  );
  expect(unknown.blocked).toEqual([expect.stringContaining('disk.colour')]);
  const dropped = await migrateRecorded(
    'telmate-single-vm',
    { [STATE]: editAttributes((vm) => (vm.disk[0].mbps = 50)) },
    ALONE,
  );
  expect(dropped.noted).toContain('disk.mbps (3.x has no such limit');
});

test('sensitive marks follow their values', async () => {
  const path = (...steps) =>
    steps.map((step) =>
      typeof step === 'string'
        ? { type: 'get_attr', value: step }
        : { type: 'index', value: { value: step, type: 'number' } },
    );
  const edit = editAttributes((_, instance) =>
    instance.sensitive_attributes.push(path('desc'), path('cores'), path('disk', 0, 'storage')),
  );
  const { state } = await migrateRecorded('telmate-single-vm', { [STATE]: edit }, ALONE);
  expect(state.resources[0].instances[0].sensitive_attributes).toEqual([
    ...[path('cipassword'), path('ssh_private_key'), path('description'), path('cpu', 0, 'cores')],
    path('disks', 0, 'scsi', 0, 'scsi0', 0, 'disk', 0, 'storage'),
  ]);
});

test('the state follows the spellings of HCL that already suits the target', async () => {
  const rc6 = readFileSync(
    recording('upgrades', 'telmate-single-vm', 'reference', 'telmate@3.0.1-rc6', 'main.tf'),
    'utf8',
  );
  const edits = {
    'main.tf': () => rc6.replace('3.0.1-rc6', '3.0.2-rc07').replace('agent  ', 'agent_timeout = 30\n  agent  '),
  };
  const [vm] = (await migrateRecorded('telmate-single-vm', edits, { keeps: 'state' })).attributes;
  expect(vm).toMatchObject({ desc: 'Team wiki', onboot: true, cores: 2, cpu: [], agent_timeout: 30, balloon: 4096 });
});

test.each(['state', 'config'] as const)(
  'migrating the %s first and the rest later ends as an upgrade does',
  async (first) => {
    for (const estate of ['telmate-module-for-each', 'telmate-count-two-buses', 'telmate-rc1-disks']) {
      const dir = estateCopy(estate);
      const whole = await migrateFolder(dir);
      for (const keeps of [first, first === 'state' ? 'config' : 'state'] as const)
        (await migrateFolder(dir, { keeps })).write();
      for (const [path, text] of Object.entries(whole.files)) expect(readFileSync(join(dir, path), 'utf8')).toBe(text);
      expect(JSON.parse(readFileSync(join(dir, STATE), 'utf8')).resources).toEqual(whole.state.resources);
    }
  },
);

test('an output that the new provider fills gets its value in the state', async () => {
  const edits = { 'main.tf': (text) => `${text}\noutput "id" {\n  value = proxmox_vm_qemu.wiki.vmid\n}\n` };
  expect((await migrateRecorded('telmate-single-vm', edits)).state.outputs.id).toEqual({ value: 100, type: 'number' });
});

test('whatever the disks and NICs, a second run changes nothing and no disk is lost', async () => {
  const disk = fc.record({
    type: fc.constantFrom('scsi', 'virtio', 'sata'),
    size: fc.constantFrom('8G', '1024G', '2252M'),
    ssd: fc.constantFrom(0, 1),
    backup: fc.constantFrom(0, 1, true, false),
    cache: fc.constantFrom('none', 'writeback'),
  });
  const property = fc.asyncProperty(
    fc.array(disk, { maxLength: 4 }),
    fc.array(fc.constantFrom(-1, 0, 7), { maxLength: 3 }),
    fc.constantFrom('telmate', 'telmate@3.0.1-rc6', 'telmate@3.0.2-rc09'),
    async (disks, tags, to) => {
      const edit = editAttributes((vm) => {
        vm.disk = disks.map((values, slot) => ({
          ...vm.disk[0],
          ...values,
          slot,
          volume: `local-lvm:vm-100-disk-${slot}`,
        }));
        vm.network = tags.map((tag) => ({ ...vm.network[0], tag }));
      });
      const dir = estateCopy('telmate-single-vm', { [STATE]: edit });
      const first = await migrateFolder(dir, { ...ALONE, to });
      await expectConformity(first, to);
      disks.forEach(({ type, backup }, slot) =>
        expect(first.attributes[0].disks[0][type][0][type + slot][0].disk[0].backup).toBe(backup !== false),
      );
      first.write();
      expect((await migrateFolder(dir, { ...ALONE, to })).states).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 30 });
});
