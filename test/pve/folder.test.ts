import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readGuestFolder } from '../../src/pve/folder.ts';
import { recording, scratchFolder } from '../support/folders.ts';

const VM = 'memory: 2048\nscsi0: local-lvm:vm-100-disk-0,size=8G\n';

describe('readGuestFolder', () => {
  it('reads the dumps of an estate', () => {
    const guests = readGuestFolder(recording('upgrades/telmate-single-vm/pve'));
    expect([...guests].every(([vmid, guest]) => guest.vmid === vmid && guest.node === undefined)).toBe(true);
    expect([...guests.values()].some((guest) => guest.entries.template === '1')).toBe(true);
  });

  it('takes node and kind from a copy of /etc/pve, whose links repeat nothing', () => {
    const folder = scratchFolder({
      'nodes/pve1/qemu-server/100.conf': VM,
      'nodes/pve2/lxc/200.conf': 'memory: 512\n',
      'corosync.conf': 'totem {}',
      'dumps/100.conf': `digest: abc\n${VM}`,
    });
    symlinkSync('nodes/pve1', join(folder, 'local'));
    symlinkSync('.', join(folder, 'loop'));
    expect([...readGuestFolder(folder).values()].map(({ vmid, node, kind }) => [vmid, node, kind])).toEqual([
      [100, 'pve1', 'vm'],
      [200, 'pve2', 'container'],
    ]);
  });

  it('reads what PowerShell saves, in a folder with any name', () => {
    const utf16 = Buffer.from(`\ufeff${VM.replaceAll('\n', '\r\n')}`, 'utf16le');
    const odd = join(scratchFolder({ 'données (1)/100.CONF': utf16 }), 'données (1)');
    expect(readGuestFolder(odd)).toEqual(readGuestFolder(scratchFolder({ '100.conf': VM })));
  });

  it.each([
    [{ 'a/100.conf': VM, 'b/100.conf': VM.replace('8G', '9G') }, /a.100\.conf and .*b.100\.conf describe guest 100/],
    [{ 'nodes/a/qemu-server/100.conf': VM, 'nodes/b/qemu-server/100.conf': VM }, /differently/],
    [{ 'vm.conf': VM }, /holds no <vmid>\.conf/],
    [{ '100.conf': '' }, /100\.conf: This is not the configuration of a guest/],
  ])('refuses %j', (files, message) => {
    expect(() => readGuestFolder(scratchFolder(files))).toThrow(message);
  });

  it('refuses a folder that is not there', () => {
    expect(() => readGuestFolder(join(scratchFolder(), 'missing'))).toThrow(/is not a folder/);
  });
});
