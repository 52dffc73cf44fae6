import { cpSync, existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tfpx } from '../support/cli.ts';
import { recording } from '../support/folders.ts';
import { estateCopy } from '../support/migrations.ts';

const STATE = 'terraform.tfstate';
const run = (cwd: string, command: string) => tfpx(command.split(' '), { cwd });
const read = (dir: string, name = STATE) => readFileSync(join(dir, name), 'utf8');

test('a preview shows state and HCL with secrets masked, writes nothing, and ends with the next commands', () => {
  const withSecret = (text: string) => text.replace(/("cipassword": |cipassword = )"example"/, '$1"hunter2-secret"');
  const dir = estateCopy('telmate-no-disk-block', { [STATE]: withSecret, 'main.tf': withSecret });
  const before = [read(dir), read(dir, 'main.tf')];
  const { code, stdout } = run(dir, 'upgrade --to Telmate --guest-configs pve --no-verify --var runner_name=ci-runner');
  expect(code).toBe(0);
  expect(stdout).toContain('+  cpu {');
  expect(stdout).toContain('1 object changes in the state. --show-state shows how.');
  expect(stdout).not.toContain('cpu[0].cores');
  const withState = run(dir, 'upgrade --to telmate --guest-configs pve --no-verify --show-state').stdout;
  expect(withState).toContain('+ cpu[0].cores = 6');
  expect(withState).not.toContain('hunter2');
  expect(stdout).toContain('cipassword = (sensitive value)');
  expect(stdout).not.toContain('hunter2');
  expect(stdout).toMatch(
    /Next:\n {2}tfpx upgrade \. --to telmate@3.0.2-rc07 --guest-configs pve --var runner_name=VALUE --no-verify --write\n.* init -upgrade\n.* plan\n$/,
  );
  expect([read(dir), read(dir, 'main.tf'), existsSync(join(dir, '.tfpx'))]).toEqual([...before, false]);
});

test('a copy of a secret in the Notes is not shown either', () => {
  const leak = (text: string) => text.replace('"cipassword": "example"', '"cipassword": "hunter2-secret"');
  const dir = estateCopy('telmate-no-disk-block', {
    [STATE]: leak,
    'main.tf': (text) => text.replace('"example"', '"hunter2-secret"'),
    'pve/100.conf': (text) => `${text}description: login hunter2-secret\n`,
  });
  for (const format of ['text', 'json']) {
    const { stdout } = run(dir, `upgrade --to telmate --guest-configs pve --no-verify --format ${format}`);
    expect(stdout).toContain("There may be a secret in the guest's Notes");
    expect(stdout).not.toContain('hunter2');
  }
});

test('--out leaves the input alone, and --write raises the serial by one and can be undone', () => {
  const dir = estateCopy('telmate-single-vm');
  const original = read(dir);
  expect(JSON.parse(run(dir, `migrate-state ${STATE} --to telmate --out new.json --format json`).stdout)).toMatchObject(
    {
      formatVersion: 1,
      status: 'written',
      from: 'telmate@2.9.14',
      to: 'telmate@3.0.2-rc07',
      files: ['new.json'],
      resources: [
        {
          address: 'proxmox_vm_qemu.wiki',
          steps: expect.arrayContaining(['telmate/disk-to-disks']),
          firstUpdateRestarts: true,
        },
      ],
    },
  );
  expect(read(dir)).toBe(original);

  expect(run(dir, `migrate-state ${STATE} --to telmate --write`).code).toBe(0);
  const { serial, lineage } = JSON.parse(original);
  expect(JSON.parse(read(dir))).toMatchObject({ serial: serial + 1, lineage });
  expect(read(dir)).toBe(read(dir, 'new.json'));
  expect(run(dir, `migrate-state ${STATE} --to telmate --write`).stdout).toContain('Nothing to change');
  expect(run(dir, 'restore').code).toBe(0);
  expect(JSON.parse(read(dir)).resources).toEqual(JSON.parse(original).resources);
});

test.each([
  ['upgrade --to telmate@3.0.2-rc08 --write', 1, 'inverts automatic_reboot'],
  ['upgrade --to telmate --write', 1, 'qm config 100'],
  ['upgrade --to telmate@9', 2, 'is not a target'],
  ['upgrade main.tf --to telmate', 2, 'is not a folder'],
  ['migrate-state --to telmate --template x', 2, 'NAME=ID'],
])('%s writes nothing and exits with %i', (command, expected, words) => {
  const dir = estateCopy('telmate-single-vm');
  const before = [read(dir), read(dir, 'main.tf')];
  const { code, stdout, stderr } = run(dir, command);
  expect([code, stdout + stderr]).toEqual([expected, expect.stringContaining(words)]);
  expect([read(dir), read(dir, 'main.tf')]).toEqual(before);
});

test.each([
  [['core', '_states', 'v3-tf0.11.json'], /version 3/],
  [['core', '_states', 'encrypted-tofu1.11.json'], /encrypted/],
  [['core', '_states', 'backend-pointer-tf1.11.json'], /backend/],
  [['core', 'no-changes-tf1.11', 'show-state.json'], /show -json/],
  [['core', '_states', 'v4-tf1.11.json'], /nothing to migrate/],
])('%s gets exit 2 and is named for what it is', (path, words) => {
  expect(tfpx(['migrate-state', recording(...path), '--to', 'telmate'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(words),
  });
});

test('migrate-config converts the syntax where the backend was never initialised', () => {
  const dir = estateCopy('telmate-single-vm');
  writeFileSync(join(dir, 'backend.tf'), 'terraform {\n  backend "http" {}\n}\n');
  expect(run(dir, 'migrate-config --to telmate --write').stdout).toContain('only the syntax is converted');
  expect(read(dir, 'main.tf')).toContain('scsi0 {');
});

test('--out replaces its own earlier result, and no other file', () => {
  const dir = estateCopy('telmate-single-vm');
  const out = (target = 'telmate') =>
    run(dir, `migrate-state ${STATE} --to ${target} --guest-configs pve --out new.json`);
  expect([out('bpg').code, out('telmate@3.0.1-rc6').code, out().code, out().code]).toEqual([0, 0, 0, 0]);
  const [input, result] = [JSON.parse(read(dir)), JSON.parse(read(dir, 'new.json'))];
  const others = [
    { ...result, lineage: 'another' },
    { ...result, serial: result.serial + 1 },
    { ...result, resources: [] },
    { ...input, serial: result.serial },
    input,
    'notes',
  ];
  for (const text of others.map((other) => JSON.stringify(other))) {
    writeFileSync(join(dir, 'new.json'), text);
    expect(out()).toMatchObject({ code: 2, stderr: expect.stringContaining('new.json exists') });
    expect(read(dir, 'new.json')).toBe(text);
  }
  writeFileSync(join(dir, 'new.json'), JSON.stringify(result));
  writeFileSync(join(dir, STATE), JSON.stringify({ ...input, serial: input.serial + 5 }));
  expect(out().code).toBe(0);
});

test('the workspaces that were found are named', () => {
  const dir = estateCopy('telmate-single-vm');
  cpSync(join(dir, STATE), join(dir, 'terraform.tfstate.d/staging', STATE));
  expect(run(dir, 'migrate-state --to telmate').stdout).toContain('were found: default, staging.');
});

test('a .tfpx that cannot be read is not taken for an empty one', () => {
  const dir = estateCopy('telmate-single-vm');
  symlinkSync('.tfpx', join(dir, '.tfpx'));
  expect(run(dir, 'restore')).toMatchObject({ code: 2, stderr: expect.stringMatching(/Cannot read \.tfpx/) });
});

test("without Terragrunt, a unit's own HCL is migrated as a module, but not to bpg without its state", () => {
  const cwd = estateCopy('telmate-single-vm');
  writeFileSync(join(cwd, 'terragrunt.hcl'), '');
  const bare = (command: string) => tfpx(command.split(' '), { cwd, env: { TFPX_TERRAGRUNT: 'no-such-program' } });
  const before = read(cwd, 'main.tf');
  expect(bare('upgrade --to telmate --guest-configs pve --no-verify --write').code).toBe(0);
  expect([bare('restore').code, read(cwd, 'main.tf')]).toEqual([0, before]);

  renameSync(join(cwd, STATE), join(cwd, 'elsewhere'));
  expect(bare('migrate-config --to telmate')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('not on PATH'),
  });
  expect(bare('migrate-config --to bpg --guest-configs pve --write').stdout).toContain('destroys every guest');
  expect(read(cwd, 'main.tf')).toBe(before);
});
