import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tfpx } from '../support/cli.ts';
import { scratchFolder } from '../support/folders.ts';

// Only a process of its own is sure not to have loaded the parser.
it('shows the new files of a folder that has no HCL yet', () => {
  const cwd = scratchFolder();
  cpSync('test/recordings/upgrades/telmate-single-vm/pve', join(cwd, 'pve'), { recursive: true });
  writeFileSync(join(cwd, 'pve/resources.json'), JSON.stringify([{ vmid: 100, node: 'pve1', status: 'running' }]));
  const { code, stdout } = tfpx(['adopt', '100', '--to', 'bpg', '--guest-configs', 'pve', '--no-verify'], { cwd });
  expect(stdout).toContain('+resource "proxmox_virtual_environment_vm" "wiki"');
  expect(code).toBe(0);
});
