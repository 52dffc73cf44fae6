import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { cliArgs, flagsIn } from '../../src/hcl/cli-args.ts';
import { scratchFolder } from '../support/folders.ts';
import { installed } from '../support/programs.ts';

const CASES = [
  [{ TF_CLI_ARGS: '-var=x=all', TF_CLI_ARGS_console: '-var=x=own' }, 'all'],
  [{ TF_CLI_ARGS_console: ' --var\tx=own\r\n', TF_CLI_ARGS_plan: '-var=x=plan' }, 'own'],
  [{ TF_CLI_ARGS: String.raw`-var x=a\ b\q` }, 'a bq'],
  [{ TF_CLI_ARGS: String.raw`-var "x=C:\dir \"a\""` }, 'C:dir "a"'],
  [{ TF_CLI_ARGS: String.raw`-var='x=C:\dir "a"'b` }, String.raw`C:\dir "a"b`],
  [{ TF_CLI_ARGS: '-var x=a;b -var x=c' }, 'a'],
  [{ TF_CLI_ARGS: '-var x=$HOME#$(a "b")' }, '$HOME#$(a "b")'],
  [{ TF_CLI_ARGS: `-var x=''` }, ''],
] as const;

test.each(CASES)('%j sets x to %j', (env, value) => {
  expect(flagsIn(cliArgs(env, 'console'), ['var']).at(-1)).toEqual({ name: 'var', value: `x=${value}` });
});

test.skipIf(!installed('terraform'))('Terraform reads them the same way', () => {
  const cwd = scratchFolder({ 'main.tf': 'variable "x" {}' });
  for (const [variables, value] of CASES) {
    const env = { PATH: process.env.PATH, CHECKPOINT_DISABLE: '1', ...variables };
    expect(JSON.parse(execFileSync('terraform', ['console'], { cwd, env, input: 'var.x' }).toString())).toBe(value);
  }
});

test('a command of two words has its own variable', () => {
  expect(cliArgs({ TF_CLI_ARGS_state_pull: '-a', TF_CLI_ARGS_state: '-b' }, 'state pull')).toEqual(['-a']);
});

test.each(['"a', "'a", 'a)', '(a', 'a\\'])('refuses %s', (text) => {
  expect(() => cliArgs({ TF_CLI_ARGS_plan: text }, 'plan')).toThrow('TF_CLI_ARGS_plan');
});
