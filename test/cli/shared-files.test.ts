import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { tfpx } from '../support/cli.ts';
import { scratchFolder } from '../support/folders.ts';
import { estateCopy } from '../support/migrations.ts';

const FLAGS = '--to telmate --guest-configs blue/pve';
const run = (cwd: string, command: string, env = {}) => tfpx(command.split(' '), { cwd, env });
const snapshot = (cwd: string) =>
  glob.sync('**', { cwd, dot: true }).map((path) => [path, readFileSync(join(cwd, path), 'utf8')]);

function addGreen(top: string, source = '../blue/modules/vm') {
  mkdirSync(join(top, 'green'), { recursive: true });
  writeFileSync(join(top, 'green/main.tf'), `module "vm" {\n  source = "${source}"\n}\n`);
}

function project(folder = 'blue') {
  const top = scratchFolder();
  cpSync(estateCopy('telmate-two-templates'), join(top, folder), { recursive: true });
  return top;
}

test.each([
  `upgrade blue ${FLAGS}`,
  `upgrade blue ${FLAGS} --write --no-verify`,
  `migrate-config blue ${FLAGS} --write`,
  'migrate-config blue/modules/vm --to telmate --write',
])('%s is blocked by a second caller, and names both', (command) => {
  const top = project();
  addGreen(top);
  const before = snapshot(top);
  const { code, stdout } = run(top, `${command} --format json`);
  const { blockers, next } = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(blockers).toContainEqual(
    expect.objectContaining({ rule: 'core/shared-file', message: expect.stringContaining('root module green reads') }),
  );
  expect(next).toEqual([expect.stringMatching(/^tfpx upgrade blue green --to /)]);
  expect(snapshot(top)).toEqual(before);
});

test('a copy for the other root lets the upgrade through, and a new caller stops the restore', () => {
  const top = project();
  cpSync(join(top, 'blue/modules/vm'), join(top, 'blue/modules/vm-green'), { recursive: true });
  addGreen(top, '../blue/modules/vm-green');
  expect(run(top, `upgrade blue ${FLAGS} --write --no-verify`).code).toBe(0);
  addGreen(top);
  const written = snapshot(join(top, 'blue/modules'));
  expect(run(top, 'restore blue')).toMatchObject({ code: 1, stdout: expect.stringContaining('module green reads') });
  expect(snapshot(join(top, 'blue/modules'))).toEqual(written);
  expect(run(top, 'restore blue', { TFPX_SEARCH_DIR: 'blue' }).code).toBe(0);
  expect(snapshot(join(top, 'blue/modules/vm'))).toEqual(snapshot(join(top, 'blue/modules/vm-green')));
});

test.each([
  ['u/.terragrunt-cache/a/b', undefined],
  ['u/.terraform/modules/vm', undefined],
  ['downloads/a/b', 'downloads/a/b/.terragrunt-source-version'],
  ['data/modules/vm', 'data/modules/modules.json'],
])('nothing is written under %s, also through a link', (cache, marker) => {
  const top = project(cache);
  if (marker) writeFileSync(join(top, marker), '{}');
  symlinkSync(cache, join(top, 'blue'));
  const before = snapshot(top);
  for (const command of [`upgrade ${cache} --no-verify`, 'migrate-state blue/terraform.tfstate --write']) {
    expect(run(top, `${command} ${FLAGS}`)).toMatchObject({ code: 1, stdout: expect.stringContaining('core/cache') });
  }
  expect(run(top, `migrate-state blue ${FLAGS} --out blue/new.json`).stderr).toContain('lies in the cache');
  expect(snapshot(top)).toEqual(before);
  expect(run(top, `migrate-state blue ${FLAGS} --out new.json`).code).toBe(0);
});

test('--fix leaves a file that a root which was not linted reads too', () => {
  const vm = `resource "proxmox_virtual_environment_vm" "a" {\n  node_name = "pve"\n  cdrom {\n    enabled = true\n    file_id = "none"\n  }\n}\n`;
  const root = `terraform {\n  required_providers {\n    proxmox = { source = "bpg/proxmox", version = "0.111.1" }\n  }\n}\nmodule "vm" {\n  source = "../vm"\n}\n`;
  const top = scratchFolder({ 'vm/main.tf': vm, 'blue/main.tf': root, 'green/main.tf': root });
  const read = () => readFileSync(join(top, 'vm/main.tf'), 'utf8');
  expect(run(top, 'lint-config blue --fix').stderr).toContain('not fixed: The root module green reads');
  expect(read()).toBe(vm);
  run(top, 'lint-config blue green --fix');
  expect(read()).not.toBe(vm);
});
