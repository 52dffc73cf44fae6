import { expect, test } from 'vitest';
import { toBpg, withKeys } from './support.ts';

const NIC = 'virtio=02:00:00:00:00:09,bridge=vmbr0';
const VM = ['telmate-iso-install', 'pve/150.conf'];
const CONTAINER = ['telmate-containers', 'pve/220.conf'];

test.each([
  ['a gap in NIC numbers', VM, { net2: NIC }, 'qm set 150 --net1'],
  ['a NIC model that bpg lacks', VM, { net1: 'pcnet=02:00:00:00:00:09,bridge=vmbr0' }, 'e1000'],
  ['a name that is no DNS name', VM, { name: 'home_automation' }, 'Rename'],
  ['a disk under 1 GiB', VM, { scsi2: 'nfs:150/vm-150-disk-0.raw,size=512M' }, 'qm disk resize 150 scsi2 1G'],
  ['a fraction in a speed limit', VM, { scsi0: 'local-lvm:vm-150-disk-0,mbps_rd=1.5,size=24G' }, 'Round'],
  ['a disk on ide3 and no CD drive', VM, { ide2: null, ide3: 'nfs:150/vm-150-disk-0.raw,size=2G' }, 'none,media=cdrom'],
  ['no OS type on a VM that is no clone', VM, { ostype: null }, 'qm set 150 --ostype other'],
  ['a gap in serial ports', VM, { serial2: 'socket' }, 'qm set 150 --serial1 socket'],
  ['a ninth address', ['telmate-single-vm', 'pve/100.conf'], { ipconfig8: 'ip=dhcp' }, 'snippet'],
  ['a gap in mount points', CONTAINER, { mp3: '/tank,mp=/tank' }, 'renumber'],
  ['a gap in the NICs of a container', CONTAINER, { net2: 'name=eth2,bridge=vmbr0' }, 'pct set 220 --net1'],
  [
    'a NIC with no address before one that has',
    CONTAINER,
    { net1: 'name=eth1,bridge=vmbr0', net2: 'name=eth2,bridge=vmbr0,ip=dhcp' },
    'pct set 220 --net1 name=eth1,bridge=vmbr0,ip=manual',
  ],
  ['a gap under older bpg', ['bpg-containers', 'pve/222.conf'], { net2: NIC }, 'qm set 222 --net1'],
])('%s stops the migration, with a way out', async (_, [estate, file], keys, wayOut) => {
  const { blockers } = await toBpg(estate, { [file]: withKeys(keys) });
  expect(blockers).toMatchObject([{ help: expect.stringContaining(wayOut), location: { line: expect.any(Number) } }]);
});

test('a drive on ide3 is no obstacle beside a real CD drive, or on a clone', async () => {
  const disk = { ide3: 'nfs:1/vm-1-disk-0.raw,size=2G' };
  const beside = await toBpg('telmate-iso-install', { 'pve/150.conf': withKeys(disk) });
  const clone = await toBpg('telmate-single-vm', { 'pve/100.conf': withKeys(disk) });
  expect([beside.blockers, clone.blockers]).toEqual([[], []]);
  expect([beside.attributes[0].cdrom[0].interface, clone.attributes[0].cdrom]).toEqual(['ide2', []]);
});

test.each([
  ['telmate-single-vm', 'qm config 100'],
  ['bpg-containers', 'pct config 220'],
])('without the facts of %s, it prints the command that gets them', async (estate, command) => {
  const { blockers } = await toBpg(estate, {}, { guestConfigs: undefined });
  expect(blockers.map(({ help }) => help)).toContainEqual(expect.stringContaining(command));
});

test.each([
  ['telmate-inherited-disks', "scsi0 is declared as 2 GiB, which is less than the template's disk"],
  ['telmate-bind-mount', 'The bind mount mp0 has a size'],
  ['telmate-dynamic-buses', 'a blank SSH key'],
])('the report on %s says what would go wrong with a new guest', async (estate, trap) => {
  expect((await toBpg(`../bpg-shapes/${estate}`)).noted).toContain(trap);
});
