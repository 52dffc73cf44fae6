import { expect, test } from 'vitest';
import { parseGuestConfig } from '../../src/pve/config-text.ts';
import { InputError } from '../../src/util/errors.ts';

const FILE = `#Mail%3A inbound
#second line
memory: 2048
net0: virtio=bc:24:11:00:00:01,bridge=vmbr0,firewall=0
scsi0: nfs:100/vm-100-disk-0.qcow2,discard=on,backup=1,size=32G
ide2: local-lvm:vm-100-cloudinit,media=cdrom
sata0: /dev/disk/by-id/ata-1,size=1T
serial0: socket
sshkeys: ssh-rsa%20AAAA%20ops%0A

[PENDING]
memory: 4096
delete: serial0,!sata0

[before-upgrade]
#a snapshot
memory: 512
scsi1: nfs:100/vm-100-disk-1.qcow2,size=1G
`;

test('a file from /etc/pve counts its pending changes in, and leaves its snapshots out', () => {
  const guest = parseGuestConfig(FILE);
  expect(Object.fromEntries(guest.settings)).toEqual({
    description: 'Mail: inbound\nsecond line',
    memory: '4096',
    sshkeys: 'ssh-rsa AAAA ops',
  });
  expect([...guest.drives.values()]).toEqual([
    {
      slot: 'scsi0',
      kind: 'disk',
      storage: 'nfs',
      volume: 'nfs:100/vm-100-disk-0.qcow2',
      format: 'qcow2',
      bytes: 32 * 2 ** 30,
      options: { discard: 'on' },
    },
    {
      slot: 'ide2',
      kind: 'cloudinit',
      storage: 'local-lvm',
      volume: 'local-lvm:vm-100-cloudinit',
      format: 'raw',
      options: {},
    },
  ]);
  expect(guest.nics.get(0)).toEqual({
    number: 0,
    model: 'virtio',
    mac: 'BC:24:11:00:00:01',
    options: { bridge: 'vmbr0' },
  });
});

test('what the guest runs with is known only from a file that has a pending section', () => {
  expect(parseGuestConfig(FILE).live).toEqual({
    memory: '2048',
    serial0: 'socket',
    sata0: '/dev/disk/by-id/ata-1,size=1T',
  });
  expect(parseGuestConfig('memory: 2048').live).toBeUndefined();
});

test.each([
  ['CRLF', FILE.replaceAll('\n', '\r\n')],
  ['indentation', FILE.replace(/^/gm, '  ')],
])('%s changes nothing', (_, text) => {
  expect(parseGuestConfig(text)).toEqual(parseGuestConfig(FILE));
});

test("the entries keep PVE's spelling, so an absent key differs from its default", () => {
  const guest = parseGuestConfig('ostype: other\ndescription: a%0Ab\n');
  expect(guest.entries).toEqual({ ostype: 'other', description: 'a\nb' });
  expect(guest.settings.has('ostype')).toBe(false);
});

test('a container is told by its root file system, and may repeat raw LXC keys', () => {
  const guest = parseGuestConfig(
    'rootfs: zfs:subvol-1-disk-0,size=8G\nmp0: /tank,mp=/srv,backup=0\nnet0: name=eth0,hwaddr=AA:BB:CC:00:00:01,type=veth\nlxc.idmap: u 0 1 2\nlxc.idmap: g 0 1 2\n',
  );
  expect(guest.kind).toBe('container');
  expect(guest.drives.get('mp0')).toMatchObject({ kind: 'host', volume: '/tank', options: { mp: '/srv' } });
  expect(guest.nics.get(0)).toEqual({ number: 0, mac: 'AA:BB:CC:00:00:01', options: { name: 'eth0' } });
  expect(guest.entries['lxc.idmap']).toBe('u 0 1 2\ng 0 1 2');
});

test.each([
  ['', 'not the configuration of a guest'],
  ['server: example\nport: 22\n', 'not the configuration of a guest'],
  ["Configuration file 'nodes/pve/qemu-server/100.conf' does not exist\n", 'Line 1 is not'],
  ['memory: 1\nmemory: 2\n', 'Line 2 repeats a key'],
  ['memory: 512 # raised\n', 'Line 1 has quotes or a comment'],
  ['memory: "512"\n', 'Line 1 has quotes or a comment'],
])('%j is refused', (text, message) => {
  expect(() => parseGuestConfig(text)).toThrow(InputError);
  expect(() => parseGuestConfig(text)).toThrow(message);
});
