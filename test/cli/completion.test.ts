import { spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ENTRY, tfpx } from '../support/cli.ts';
import { scratchFolder } from '../support/folders.ts';

// Each stands in for the line editor: it sets what the shell sets on Tab, and prints what was offered.
const PRESS_TAB = {
  bash: `eval "$(tfpx completion bash)"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _tfpx
    printf '%s\\n' "\${COMPREPLY[@]-(files)}"`,
  zsh: `compdef() {}; _files() { print '(files)' }
    compadd() { shift; local offered=(\${(M)@:#$words[CURRENT]*}); (( $#offered )) && print -rl -- $offered }
    eval "$(tfpx completion zsh)"
    words=("$@") CURRENT=$#
    _tfpx`,
};

describe.each(['bash', 'zsh'] as const)('%s', (shell) => {
  function complete(line: string) {
    const folder = scratchFolder();
    symlinkSync(ENTRY, join(folder, 'tfpx'));
    const env = { PATH: folder + delimiter + process.env.PATH, SHELL: '/bin/zsh' };
    const args = ['-fc', PRESS_TAB[shell], shell, ...line.split(' ')];
    const { stdout, stderr } = spawnSync(shell, args, {
      cwd: folder,
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    expect([stderr, readdirSync(folder)]).toEqual(['', ['tfpx']]);
    return stdout.trim().split('\n');
  }

  test.skipIf(spawnSync(shell, ['-c', ':']).error).each([
    ['tfpx lint-p', ['lint-plan']],
    ['tfpx lint-plan --fa', ['--fail-on']],
    ['tfpx lint-plan --format json --for', ['--format']],
    ['tfpx lint-plan --fail-on n', ['noise', 'never']],
    ['tfpx lint-plan --format git', ['github', 'gitlab']],
    ['tfpx explain core/tai', ['core/tainted']],
    ['tfpx explain core/unsett', ['core/unsettled']],
    ['tfpx lint-plan --config-dir ', ['(files)']],
    ['tfpx lint-plan --format sarif=out.sarif ', ['(files)']],
  ])('%s', (line, offered) => {
    expect(complete(line)).toEqual(offered);
  });
});

test("every command's help shows an example", () => {
  const commands = tfpx(['--help']).stdout.match(/(?<=^ {2}tfpx )[a-z-]+/gm)!;
  expect(commands).toContain('lint-plan');
  for (const command of new Set(commands)) {
    expect(tfpx([command, '--help']).stdout).toMatch(new RegExp(`^Examples:\\n[^]*tfpx ${command}`, 'm'));
  }
});
