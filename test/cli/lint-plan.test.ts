import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { lintPlan } from '../../src/api/index.ts';
import { ENTRY, tfpx } from '../support/cli.ts';
import { recording, scratchCopy, scratchFolder } from '../support/folders.ts';
import { entry, planJson } from '../support/made-plans.ts';
import { caseFolder } from '../support/plans.ts';

const planOf = (name: string) => join(caseFolder(name), 'plan.json');

test('a hazard gives exit 1 and a report that leads with it', () => {
  const { code, stdout } = tfpx(['lint-plan', 'plan.json'], { cwd: caseFolder('telmate-tainted-replacement') });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^HAZARD {2}proxmox_vm_qemu.server\[0\]\n.*\n {2}hazard {2}main.tf:\d+ {2}core\/tainted\n/);
});

test.each([[[]], [['-']]])('reads stdin with the arguments %j, and --fail-on decides the exit code', (args) => {
  const input = readFileSync(planOf('core/sensitive-tf1.11'));
  const { code, stdout } = tfpx(['lint-plan', ...args, '--format', 'json', '--fail-on', 'noise'], {
    input,
    cwd: scratchFolder(),
  });
  expect(JSON.parse(stdout).summary).toEqual({ noise: 2, real: 3, hazard: 0 });
  expect(stdout).not.toContain('example-secret');
  expect(code).toBe(1);
});

test('HCL that does not parse costs the places, not the verdict', () => {
  const cwd = scratchCopy(caseFolder('telmate-tainted-replacement'));
  writeFileSync(join(cwd, 'main.tf'), 'resource "a" "b" {');
  const { code, stdout, stderr } = tfpx(['lint-plan', 'plan.json', '--format', 'json'], { cwd });
  expect(JSON.parse(stdout).findings).toContainEqual(expect.objectContaining({ rule: 'core/tainted', location: null }));
  expect([code, stderr]).toEqual([1, expect.stringContaining('without the HCL')]);
});

test('rules lists what explain prints', () => {
  expect(tfpx(['rules']).stdout).toMatch(/^core\/tainted +A resource is replaced/m);
  expect(tfpx(['explain', 'core/tainted']).stdout).toBe(readFileSync('docs/rules/core/tainted.md', 'utf8'));
  expect(tfpx(['explain', 'tainted'])).toMatchObject({ code: 2, stderr: expect.stringContaining('"core/tainted"') });
});

test('several plans give one report that tells them apart', async () => {
  const plans = [planOf('core/sensitive-tf1.11'), planOf('core/errored-tf1.15-color')];
  const report = await lintPlan({ plans });
  expect([...new Set(report.resources.map(({ plan }) => plan))]).toEqual(plans);
  expect(report.findings.find(({ address }) => address === null).plan).toBe(plans[1]);
});

test('a finding is placed through a module, for_each, count and dynamic, with --var', async () => {
  const folder = scratchFolder({
    'main.tf':
      'variable "extra" {}\nmodule "vm" {\n  source   = "./vm"\n  for_each = toset(["a"])\n  extra    = var.extra\n}\n',
    'vm/main.tf': `variable "extra" {}
resource "x_y" "this" {
  count = 2
  dynamic "disk" {
    for_each = range(var.extra)
    content {
      size = 1
    }
  }
  disk {
    size = 2
  }
}
`,
    'plan.json': planJson([
      entry('module.vm["a"].x_y.this[1]', 'delete,create', {
        before: { disk: [{ size: 1 }, { size: 9 }] },
        after: { disk: [{ size: 1 }, { size: 2 }] },
        replace_paths: [['disk', 1, 'size']],
      }),
    ]),
  });
  const placeWith = async (extra: number) =>
    (await lintPlan({ plans: [join(folder, 'plan.json')], var: [`extra=${extra}`] })).findings[0].location;
  expect(await placeWith(1)).toEqual({ file: join(folder, 'vm/main.tf'), line: 11, column: 5 });
  expect(await placeWith(2)).toMatchObject({ line: 7 });
});

test('a binary plan is placed in the HCL that it holds', async () => {
  const folder = scratchCopy(recording('plan-files/terraform-telmate-tainted-replacement'));
  const report = await lintPlan({ plans: [join(folder, 'plan.tfplan')] });
  expect(report.findings.find(({ rule }) => rule === 'core/tainted').location.file).toBe(join(folder, 'main.tf'));
});

test('guest facts reveal a hidden disk, and a guest that they lack is pointed out', async () => {
  const folder = scratchCopy(caseFolder('bpg-undeclared-disk-detached'));
  const options = { plans: [join(folder, 'plan.json')], guestConfigs: join(folder, 'pve') };
  expect((await lintPlan(options)).resources).toMatchObject([{ verdict: 'hazard', impact: 'loss' }]);

  rmSync(join(folder, 'pve/210.conf'));
  writeFileSync(join(folder, 'pve/211.conf'), 'memory: 512\n');
  const [resource] = (await lintPlan(options)).resources;
  expect(resource.caveats).toContainEqual(expect.stringContaining('do not include this guest'));
});

test.each([
  [{ configDir: 'nowhere' }, 'is not a folder'],
  [{ varFile: ['nowhere'] }, 'does not exist'],
  [{ provider: ['telmate/proxmox@9'] }, '--provider takes'],
])('refuses %j', async (options, words) => {
  await expect(lintPlan({ plans: [planOf('bpg-create')], ...options })).rejects.toThrow(words);
});

test('a closed pipe ends the run quietly, with the exit code of its verdict', async () => {
  const child = spawn(process.execPath, [ENTRY, 'lint-plan', planOf('telmate-disk-list-drops-cloudinit')]);
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect([code, stderr]).toEqual([1, '']);
});
