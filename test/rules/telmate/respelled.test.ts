import { expect, test } from 'vitest';
import { configVerdicts, disk, lintBlock, lintUpdate, listed, settled, tree } from '../../support/telmate.ts';

const inConfig = configVerdicts('respelled');
test.each([
  [
    'cores',
    { cores: 2, cpu: [] },
    { cores: null, cpu: [{ cores: 2, type: 'host' }] },
    { cores: null, cpu: [{ cores: 2, type: 'kvm64' }] },
  ],
  ['desc', { desc: 'Mail' }, { desc: null, description: 'Mail' }, { desc: null, description: 'Web' }],
  ['onboot', { onboot: true }, { onboot: null, start_at_node_boot: true }, { onboot: null, start_at_node_boot: false }],
  ['ipconfig0', { ipconfig0: 'ip=a,gw=b' }, { ipconfig0: 'gw=b,ip=a' }, { ipconfig0: 'gw=a,ip=b' }],
  ['nameserver', { nameserver: 'a b' }, { nameserver: 'a,b' }, { nameserver: 'b a' }],
  [
    'disks',
    tree({ scsi0: disk() }),
    { disks: [], disk: [listed('scsi0')] },
    { disks: [], disk: [listed('scsi0', { discard: true })] },
  ],
])('%s in other words is noise, and its look-alike is real', (_, before, same, other) => {
  expect([lintUpdate('rc07', before, same).verdict, lintUpdate('rc07', before, other).verdict]).toEqual([
    'noise',
    'real',
  ]);
});

test('an attribute of a disk that tfpx does not know is real', () => {
  expect(lintUpdate('rc07', tree({ scsi0: disk() }), tree({ scsi0: disk({ future: 1 }) })).verdict).toBe('real');
});

test('--fix writes values as the provider reads them back', async () => {
  expect((await lintBlock('respelled', 'rc07', 'ipconfig0 = "gw=b,ip=a"')).fixed).toContain('"ip=a,gw=b"');
  expect((await lintBlock('respelled', '2.9.14', 'disk {\nsize = "2048M"\n}')).fixed).toContain('"2G"');
  expect(await inConfig('rc07', 'description = "Files"', { container: true })).toEqual(['noise']);
  expect(await inConfig('2.9.14', 'ipconfig0 = "gw=b,ip=a"\ndisk {\nsize = "2252M"\n}')).toEqual([]);
});

test('a vga block that guest facts show the VM to have already is noise', () => {
  const declare = (vga) =>
    lintUpdate('rc07', { vga: [] }, { vga: [{ type: 'qxl' }] }, { guests: { 100: settled({ vga }) } });
  expect(declare('type=qxl')).toMatchObject({ verdict: 'noise', impact: 'none' });
  // PVE compares the text, and holds another spelling for the next start.
  expect(declare('qxl')).toMatchObject({ verdict: 'noise', impact: 'restart' });
  expect(declare('serial0')).toMatchObject({ verdict: 'real', impact: 'restart' });
});
