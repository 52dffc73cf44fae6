import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repositoryPaths } from '../../src/files/repository.ts';
import { tfpx } from '../support/cli.ts';
import { recording, scratchFolder } from '../support/folders.ts';

const ALLOW = { version: 1, allow: [{ rule: 'core/tainted', address: '*', reason: 'Reconstruit exprès.' }] };

/** A repository whose folder `live/prod` holds the plan and HCL of a tainted guest. */
function repository(files = {}) {
  const root = scratchFolder({ '.git/HEAD': '', ...files });
  const cwd = join(root, 'live/prod');
  cpSync(recording('plans', 'telmate-tainted-replacement'), cwd, { recursive: true });
  return {
    cwd,
    lint: (args: string[] = [], env = {}) => tfpx(['lint-plan', 'plan.json', ...args], { cwd, env }),
    read: (file: string) => readFileSync(join(cwd, file), 'utf8'),
  };
}

describe('--format', () => {
  test('writes several formats in one run, with colour only on stdout', () => {
    const { lint, read } = repository({ 'live/prod/summary.md': 'Earlier.\n' });
    const formats = [
      'text',
      'github',
      'text=out/a.txt',
      'sarif=a.sarif',
      'gitlab=a.json',
      'junit=a.xml',
      'markdown=a.md',
    ];
    const { code, stdout } = lint(
      formats.flatMap((format) => ['--format', format]),
      { FORCE_COLOR: '1', GITHUB_STEP_SUMMARY: 'summary.md' },
    );
    expect(code).toBe(1);
    expect(stdout).toContain('\x1b[');
    expect(stdout).toMatch(/^::error .*core\/tainted::/m);
    expect(read('out/a.txt')).toMatch(/^HAZARD/);
    expect(JSON.parse(read('a.sarif')).runs[0].automationDetails.id).toBe('tfpx/lint-plan/live/prod/');
    expect(JSON.parse(read('a.json'))[0].location.path).toBe('live/prod/main.tf');
    expect(read('a.xml')).toContain('<failure>');
    expect(read('summary.md')).toBe(`Earlier.\n${read('a.md')}\n`);
  });

  test('a plain json goes to stdout, also before the plan', () => {
    const { stdout } = tfpx(['lint-plan', '--format', 'json', 'plan.json'], { cwd: repository().cwd });
    expect(JSON.parse(stdout).summary.hazard).toBe(1);
  });

  test('a file that cannot be written is no verdict', () => {
    const { code, stderr } = repository().lint(['--format', 'sarif=plan.json/a.sarif']);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^tfpx: Cannot write .*a\.sarif: .*\n$/)]);
  });

  test('text goes to stdout if nothing else does', () => {
    const { lint, read } = repository();
    expect(lint(['--format', 'SARIF=a=b']).stdout).toMatch(/^HAZARD/);
    expect(JSON.parse(read('a=b')).version).toBe('2.1.0');
    expect(JSON.parse(lint(['--format', 'json=-', '--format', 'json']).stdout).summary.hazard).toBe(1);
  });

  test.each([
    [['sariff'], 'Did you mean "sarif"?'],
    [['checkstyle'], 'The formats are text, json'],
    [['sarif='], 'needs a file name'],
    [['text', 'json'], 'would both go to stdout'],
    [['text', 'github', 'json'], 'would both go to stdout'],
    [['text=a', 'github=./a'], 'Give one a file of its own'],
  ])('refuses %j', (values, message) => {
    const result = repository().lint(values.flatMap((value) => ['--format', value]));
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  });
});

test('a new module changes no fingerprint of the others', () => {
  const cwd = scratchFolder();
  const lint = () => JSON.parse(tfpx(['lint-config', '--format', 'gitlab'], { cwd }).stdout);
  cpSync(recording('plans', 'bpg-cdrom-enabled'), join(cwd, 'prod'), { recursive: true });
  const [before] = lint();
  cpSync(join(cwd, 'prod'), join(cwd, 'dev'), { recursive: true });
  expect(lint()).toEqual([expect.objectContaining({ check_name: before.check_name }), before]);
});

test('paths are from the repository root, with links resolved and outside files brought in', () => {
  const root = scratchFolder({ '.git': 'gitdir: elsewhere', 'shared/vm.tf': '', 'prod/main.tf': '' });
  symlinkSync('../shared/vm.tf', join(root, 'prod/link.tf'));
  const files = ['./main.tf', '../shared/vm.tf', 'link.tf', join(root, 'prod/main.tf'), '../../plan.json'];
  expect(files.map(repositoryPaths(join(root, 'prod')))).toEqual([
    'prod/main.tf',
    'shared/vm.tf',
    'shared/vm.tf',
    'prod/main.tf',
    'prod/plan.json',
  ]);
});

describe('the config file', () => {
  test.each([
    ['UTF-8 with a BOM', 'utf8'],
    ['UTF-16', 'utf16le'],
  ] as const)('is found in a folder above, saved as %s', (_, encoding) => {
    const text = `\uFEFF// Ours\r\n${JSON.stringify(ALLOW)}\r\n`;
    const { code, stdout } = repository({ '.tfpx.jsonc': Buffer.from(text, encoding) }).lint();
    expect(code).toBe(0);
    expect(stdout).toMatch(/allowed hazard[^]*Allowed: Reconstruit exprès\./);
  });

  test('is the nearest one alone, or the one that --config names', () => {
    const { lint } = repository({ '.tfpx.jsonc': JSON.stringify(ALLOW), 'live/.tfpx.jsonc': '{ "version": 1 }' });
    expect(lint().code).toBe(1);
    expect(lint(['--config', '../../.tfpx.jsonc']).code).toBe(0);
  });

  test('gives no verdict if it is missing or misspelt', () => {
    const { lint } = repository({ '.tfpx.jsonc': '{ "version": 1, "rule": {} }' });
    expect(lint(['--config', 'gone.jsonc'])).toMatchObject({ code: 2, stdout: '' });
    expect(lint()).toEqual({
      code: 2,
      stdout: '',
      stderr: 'tfpx: ../../.tfpx.jsonc:1:17: Unknown key "rule". Did you mean "rules"?\n',
    });
  });
});

test('a comment in the HCL allows a finding of the plan', () => {
  const { cwd, lint, read } = repository();
  const comment = '# tfpx:allow core/tainted -- Rebuilt on purpose.';
  writeFileSync(join(cwd, 'main.tf'), read('main.tf').replace('resource "proxmox_vm_qemu"', `${comment}\n$&`));
  const { code, stdout } = lint(['--format', 'json']);
  expect(code).toBe(0);
  expect(JSON.parse(stdout).findings.filter(({ allowed }) => allowed)).toMatchObject([
    { rule: 'core/tainted', verdict: 'hazard', allowed: { by: 'comment', reason: 'Rebuilt on purpose.' } },
  ]);
});

test('--allow takes one address, and leaves the next word to be the plan', () => {
  const { cwd, read } = repository();
  const { address } = JSON.parse(read('plan.json')).resource_changes[0];
  const { code, stdout } = tfpx(['lint-plan', '--allow', address, 'plan.json'], { cwd });
  expect([code, stdout]).toEqual([0, expect.stringContaining('Allowed: named by --allow')]);
});
