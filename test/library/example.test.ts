import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

// Inside the package, Node resolves `tfpx` through its `exports`.
const run = (...args: string[]) => spawnSync(process.execPath, args, { encoding: 'utf8' });

test('the example script reports each plan, and goes on after one that is missing', () => {
  const linted = run('examples/fleet-report.mjs', 'samples/plan/plan.json');
  expect(linted.stdout).toMatch(
    /^samples\/plan\/plan.json: 2 hazard, 0 real, 0 noise\n( {2}data would be lost: .+\n){2}$/,
  );
  expect(linted.status).toBe(1);
  expect(run('examples/fleet-report.mjs', 'missing.json', 'samples/plan/plan.json')).toMatchObject({
    status: 2,
    stdout: linted.stdout,
    stderr: expect.stringContaining('Cannot read missing.json'),
  });
});

test("the manual's first script prints what its comments say", () => {
  const [, script] = /^```js\n([^]*?)^```/m.exec(readFileSync('docs/library.md', 'utf8'));
  const promised = [...script.matchAll(/^console\.log.* \/\/ (.*\n)/gm)].map(([, line]) => line);
  expect(run('--input-type=module', '-e', script)).toMatchObject({ status: 0, stdout: promised.join('') });
});
