import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, linkSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ENTRY, tfpx } from '../support/cli.ts';
import { recording, scratchFolder } from '../support/folders.ts';

const file = (path) => readFileSync(recording(path), 'utf8');
const GOOD = file('plans/telmate-tag-added/plan.json');
const BAD = file('plans/telmate-template-renamed/plan.json');
const HAZARD = file('plans/bpg-cdrom-enabled/before/main.tf');

describe('arguments', () => {
  it.each([
    [1, 'lint-plan', 'good', '-'],
    [1, 'lint-plan', '-', 'good'],
    [1, 'lint-plan', 'good', '--', '--bad'],
    [1, 'lint-plan', 'good', 'help'],
    [2, 'lint-plan', '-', '-'],
    [2, 'lint-plan', 'good', ''],
    [2, 'lint-plan', 'good', '--guest-configs='],
    [2, 'lint-plan', 'good', '--plans', 'help'],
    [2, 'lint-config', '.', '-'],
    [2, 'lint-config', '--', 'missing'],
    [2, 'rules', '--', 'more'],
    [2, 'explain', 'core/tainted', '-'],
  ])('exit code %i for %s %j %j', (code, ...args) => {
    const cwd = scratchFolder({ good: GOOD, '--bad': BAD, help: BAD, 'main.tf': '' });
    const result = tfpx(args, { cwd, input: BAD });
    expect(result.code).toBe(code);
    expect(result.stderr).not.toContain('\0');
  });
});

describe('a report', () => {
  const FILES = {
    'plan.txt': file('plans/telmate-tag-added/plan.txt'),
    'main.tf': '',
    'prod.tfvars': 'a = 1',
    values: 'a = 1',
    settings: '{ "version": 1 }',
    'pve/100.conf': 'memory: 512\n',
    'old.json': file('core/_states/v4-tf1.11.json'),
    'other.json': GOOD,
  };

  it.each([...Object.keys(FILES), 'soft', 'hard'])('does not replace %s', (target) => {
    const cwd = scratchFolder(FILES);
    symlinkSync('plan.txt', join(cwd, 'soft'));
    linkSync(join(cwd, 'plan.txt'), join(cwd, 'hard'));
    const options = ['--var-file=values', '--config=settings', '--guest-configs=pve', '--format=junit=first.xml'];
    const { code, stderr } = tfpx(['lint-plan', 'plan.txt', ...options, `--format=json=${target}`], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining('writes no report')]);
    expect(readFileSync(join(cwd, target), 'utf8')).toBe(FILES[target] ?? FILES['plan.txt']);
    expect(existsSync(join(cwd, 'first.xml'))).toBe(false);
  });

  it('does not replace the file on stdin', () => {
    const cwd = scratchFolder(FILES);
    const stdin = openSync(join(cwd, 'plan.txt'), 'r');
    const { status } = spawnSync(process.execPath, [ENTRY, 'lint-plan', '--format=json=plan.txt'], {
      cwd,
      stdio: [stdin],
    });
    closeSync(stdin);
    expect([status, readFileSync(join(cwd, 'plan.txt'), 'utf8')]).toEqual([2, FILES['plan.txt']]);
  });

  it('replaces an earlier one', () => {
    const cwd = scratchFolder(FILES);
    const run = () => tfpx(['lint-plan', 'plan.txt', '--format=json=report.json'], { cwd }).code;
    expect([run(), run()]).toEqual([0, 0]);
  });
});

describe('lint-config', () => {
  it('lints a hidden folder and a linked one, but no download', () => {
    const top = scratchFolder({ 'a/.hidden/main.tf': HAZARD, 'far/main.tf': HAZARD, 'a/.terraform/main.tf': '{' });
    symlinkSync('../far', join(top, 'a/link'));
    symlinkSync('.', join(top, 'a/loop'));
    const { findings } = JSON.parse(tfpx(['lint-config', 'a', '--format=json'], { cwd: top }).stdout);
    expect(findings.map(({ location }) => location.file)).toEqual(['a/.hidden/main.tf', 'far/main.tf']);
  });

  it.each([
    ['vms.tf', '.'],
    ['vms.tf', 'main.tf'],
    ['terraform.tfvars', '.'],
  ])('fails if %s is a broken link, given %s', (link, path) => {
    const cwd = scratchFolder({ 'main.tf': '' });
    symlinkSync('gone', join(cwd, link));
    expect(tfpx(['lint-config', path], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(link) });
  });

  it.each([
    ['values/prod.tfvars', 'values/prod.tfvars'],
    ['prod.tfvars', 'prod.tfvars'],
    ['.hidden.tf', '.hidden.tf'],
    ['unit/terragrunt.hcl', '.'],
  ])('says that it did not check %s', (name, path) => {
    const cwd = scratchFolder({ 'main.tf': 'module "a" { source = "./child" }', 'child/main.tf': '', [name]: '' });
    expect(tfpx(['lint-config', path], { cwd }).stderr).toContain(`${name} is not checked`);
  });
});
