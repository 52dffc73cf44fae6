import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

test.each(['lint-plan', 'lint-config'])('the Node that made the build accepts the code cache of %s', (command) => {
  const check = "console.log(require('./bin/load-bundle.js').loadBundle().script.cachedDataRejected)";
  expect(execFileSync(process.execPath, ['-e', check, 'tfpx', command], { encoding: 'utf8' })).toMatch(/^false$/m);
});

test('tfpx runs under other V8 flags, which reject the cache', () => {
  const args = [
    '--no-lazy-feedback-allocation',
    'bin/tfpx.js',
    'lint-plan',
    'samples/plan/plan.json',
    '--fail-on',
    'never',
  ];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toMatch(/^resources: /m);
});
