import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { recording, scratchCopy } from './support/folders.ts';

const read = (path: string) => readFileSync(path, 'utf8');

describe('the GitHub action', () => {
  const action = parse(read('action.yml'));

  /** Runs its last step as the runner does, in a folder with the plan of a tainted guest. */
  function runAction(inputs: Record<string, string>) {
    const step = action.runs.steps.at(-1);
    const cwd = scratchCopy(recording('plans', 'telmate-tainted-replacement'));
    const expand = (text: string) =>
      text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name) => inputs[name] ?? action.inputs[name].default);
    const env = {
      ...Object.fromEntries(Object.entries<string>(step.env).map(([name, value]) => [name, expand(value)])),
      PATH: process.env.PATH,
      GITHUB_ACTION_PATH: resolve('.'),
      GITHUB_STEP_SUMMARY: 'summary.md',
    };
    const args = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run];
    return { cwd, ...spawnSync('bash', args, { cwd, env, encoding: 'utf8' }) };
  }

  test('fails on a hazard, with annotations, a summary and the files asked for', () => {
    const { cwd, status, stdout } = runAction({
      paths: 'plan.json\r\n',
      options: ' --format=sarif=my report.sarif\n\n',
    });
    expect(status).toBe(1);
    expect(stdout).toMatch(/^HAZARD[^]*^::error /m);
    expect(read(join(cwd, 'summary.md'))).toContain('### Hazards');
    expect(existsSync(join(cwd, 'my report.sarif'))).toBe(true);
  });

  test('passes under fail-on: never', () => {
    expect(runAction({ paths: 'plan.json', 'fail-on': 'never' }).status).toBe(0);
  });

  test.each(['command', 'paths', 'fail-on', 'options'])('does not run its input %s as shell code', (name) => {
    const { cwd, status } = runAction({ paths: 'plan.json', [name]: '$(touch ran)"; touch ran; "' });
    expect([status, existsSync(join(cwd, 'ran'))]).toEqual([2, false]);
  });

  test('runs nothing but the linters', () => {
    expect(runAction({ command: 'rules' })).toMatchObject({ status: 2, stdout: expect.stringContaining('must be') });
  });

  test('has no expression in a script', () => {
    for (const { run } of action.runs.steps) expect(run).not.toContain('${{');
  });

  // actionlint cannot check these: the examples name the action by a placeholder.
  test.each(['lint-config', 'lint-plan'])('has every input that the %s example sets', (name) => {
    const { steps } = parse(read(`examples/github-${name}.yml`)).jobs[name];
    const used = steps.find(({ uses }) => uses?.includes('/tfpx@')).with;
    expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(Object.keys(used)));
  });
});

test.each([
  ['main.tf', true],
  ['live/vm.tofu', true],
  ['prod.auto.tfvars.json', true],
  ['live/.terraform.lock.hcl', true],
  ['.terraform/modules/vm/main.tf', false],
  ['terraform.tfstate', false],
  ['user-data.tftpl', false],
])('the pre-commit hook runs on %s: %s', (path, expected) => {
  const [{ files, exclude }] = parse(read('.pre-commit-hooks.yaml'));
  expect(new RegExp(files).test(path) && !new RegExp(exclude).test(path)).toBe(expected);
});

test('the bundle carries the licences of the code and the grammar in it', () => {
  const notices = read('dist/THIRD-PARTY-NOTICES.txt');
  expect(notices).toMatch(/^yargs \S+ \(MIT\)\n\nMIT License/m);
  expect(notices).toMatch(/tree-sitter-hcl \S+ \(Apache-2\.0\)\n\nApache License/);
});
