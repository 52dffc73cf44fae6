import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseGuestConfig } from '../../../src/pve/config-text.ts';
import { readGuest } from '../../../src/providers/index.ts';
import { GUEST_TYPES } from '../../../src/providers/telmate/device-fields.ts';
import { casesIn, recording } from '../../support/folders.ts';

const read = (values, version = '2.9.14') => readGuest('proxmox_vm_qemu', values, { provider: 'telmate', version });

// The hand-edited state is wrong about its guests on purpose.
const estates = casesIn('upgrades').filter(
  (name) =>
    name.startsWith('telmate') && name !== 'telmate-hand-edited' && existsSync(recording('upgrades', name, 'pve')),
);

test.each(estates)('what the state of %s says of its guests, PVE says too', (name) => {
  const { resources } = JSON.parse(readFileSync(recording('upgrades', name, 'terraform.tfstate'), 'utf8'));
  const hcl = readdirSync(recording('upgrades', name))
    .filter((file) => file.endsWith('.tf'))
    .map((file) => readFileSync(recording('upgrades', name, file), 'utf8'));
  const [version] = hcl.join().match(/2\.9\.\d+|3\.0\.\d-rc\d+/);
  const guests = resources
    .filter(({ type }) => GUEST_TYPES.includes(type))
    .flatMap(({ type, instances }) =>
      instances.map(({ attributes }) => readGuest(type, attributes, { provider: 'telmate', version })),
    );
  expect(guests).not.toEqual([]);
  for (const guest of guests) {
    const facts = parseGuestConfig(readFileSync(recording('upgrades', name, 'pve', `${guest.vmid}.conf`), 'utf8'));
    // PVE shows only a mask for it.
    guest.settings.delete('cipassword');
    expect(Object.fromEntries(facts.settings)).toMatchObject(Object.fromEntries(guest.settings));
    for (const { slot, kind, storage, bytes, options } of guest.drives.values()) {
      const actual = facts.drives.get(slot);
      expect([actual?.kind, actual?.storage, bytes && actual?.bytes, actual?.options]).toEqual([
        kind,
        storage,
        bytes,
        options,
      ]);
    }
    for (const nic of guest.nics.values()) expect({ ...facts.nics.get(nic.number), path: nic.path }).toEqual(nic);
  }
});

test("a 2.x disk has the slot that was read from PVE, or else its position's", () => {
  const disk = [
    { type: 'scsi', slot: 0 },
    { type: 'virtio', slot: 0 },
    { type: 'scsi', slot: 4, volume: 'ceph:vm-100-disk-2' },
  ];
  expect([...read({ disk }).drives.keys()]).toEqual(['scsi0', 'virtio1', 'scsi4']);
});

test('the flat disk and NIC count only before 2.9.12', () => {
  const flat = { storage: 'ceph', disk_gb: 8, ciuser: 'ops', nic: 'e1000', bridge: 'vmbr1', vlan: -1 };
  expect(read(flat, '2.9.11').drives.get('scsi0')).toMatchObject({ storage: 'ceph', bytes: 8 * 2 ** 30 });
  expect(read(flat, '2.9.11').nics.get(0)).toMatchObject({ model: 'e1000', options: { bridge: 'vmbr1' } });
  expect(read(flat, '2.9.12')).toMatchObject({ drives: new Map(), nics: new Map() });
});

test.each([
  [
    { cpu: 'host,flags=+pdpe1gb', cores: 2, vcpus: 1 },
    { cpu: [{ type: 'host', cores: 2, vcores: 1, flags: [{ pbpe1gb: 'on', aes: '' }] }] },
  ],
  [
    { usb: [{ host: '1-4', usb3: true }] },
    { usbs: [{ usb0: [{ device: [], port: [{ port_id: '1-4', usb3: true }] }] }] },
  ],
  [{ hostpci: [{ host: '01:00', pcie: 1 }] }, { pci: [{ id: 0, raw_id: '01:00', pcie: true, rombar: false }] }],
  [{ startup: 'order=0,up=5' }, { startup_shutdown: [{ order: 0, startup_delay: 5, shutdown_timeout: -1 }] }],
])('%j and %j are one guest', (old, next) => {
  expect(read(old)).toEqual(read(next, '3.0.2-rc07'));
  expect(read(old)).not.toEqual(read({}));
});
