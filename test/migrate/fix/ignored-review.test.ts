import { expect, test } from 'vitest';
import { drifted } from '../../support/drift.ts';
import { caseToFix, fixFolder } from '../../support/fixes.ts';

const WORKERS = 'upgrades/telmate-count-two-buses';
const statusOf = ({ ignored }) => Object.fromEntries(ignored.map(({ path, status }) => [path, status]));
const ignoring = (entries: string) => ({
  'main.tf': (text: string) =>
    text.replace(/^resource "proxmox_\w*vm\w*" .*\{\n/m, `$&  lifecycle {\n    ignore_changes = [${entries}]\n  }\n`),
});

test('an entry is needless until it hides something, which --drift then leaves alone', async () => {
  expect(statusOf(await fixFolder(drifted(WORKERS)))['disk[0].size']).toBe('needless');
  const dir = drifted(WORKERS, ({ world }) => world.resize(301, { disk: 'virtio0', size: '+3G' }));
  const { ignored, drift } = await fixFolder(dir, { drift: true });
  expect(drift).toEqual([]);
  expect(ignored.find(({ path }) => path === 'disk[0].size').hides).toEqual([
    { address: 'proxmox_vm_qemu.worker[0]', path: 'disk[0].size', verdict: 'hazard', before: '28G', after: '25G' },
  ]);
});

test('no entry is needless without guest facts', async () => {
  expect(statusOf(await fixFolder(drifted(WORKERS), { guestConfigs: undefined }))['disk[0].size']).toBe('unknown');
});

test('a false diff under an entry is ended, and the entry stays', async () => {
  const result = await fixFolder(caseToFix('plans/bpg-tags-case', ignoring('tags')));
  expect(result.said('fix/hidden-diff')).toContain('tags = ');
  expect(statusOf(result)).toEqual({ tags: 'needless' });
  expect(result.read()).toContain('ignore_changes = [tags]');
});

test('a real change under an entry is not written over', async () => {
  const dir = drifted(
    'upgrades/bpg-containers',
    ({ set }) => set(222, { memory: '9000' }),
    ignoring('memory, memory[0].dedicated'),
  );
  const result = await fixFolder(dir);
  expect(statusOf(result)).toEqual({ memory: 'hides', 'memory[0].dedicated': 'hides' });
  expect(result.read()).toContain('dedicated = 8192');
});

test('a value that only Terraform can work out may hide something, and a secret is masked', async () => {
  const edits = {
    'main.tf': (text: string) =>
      ignoring('machine, description')['main.tf'](text).replace('  lifecycle {', '  machine = uuid()\n$&'),
  };
  const dir = drifted(
    'upgrades/bpg-containers',
    ({ set }) => set(222, { description: 'password: hunter2hunter2' }),
    edits,
  );
  const result = await fixFolder(dir);
  expect(statusOf(result)).toEqual({ machine: 'unknown', description: 'hides' });
  expect(JSON.stringify(result.ignored)).not.toContain('hunter2');
});
