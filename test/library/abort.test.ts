import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { library, sampleEstate } from '../support/library.ts';
import { installed, setEnv, terraform, wrapProgram } from '../support/programs.ts';

const { lintPlan, upgrade } = library;
const withTerraform = test.skipIf(!installed('terraform'));

const COMMANDS = {
  lintPlan: { plans: ['samples/plan/plan.json'] },
  lintConfig: { paths: ['samples/plan'] },
  diagnose: { log: 'samples/log/apply.txt' },
  upgrade: { dirs: ['samples/estate'], to: 'telmate', verify: false },
  migrateConfig: { dirs: ['samples/estate'], to: 'telmate' },
  migrateState: { state: 'samples/estate', to: 'telmate' },
  fix: { dirs: ['samples/estate'], verify: false },
  adopt: { all: true, dir: 'samples/adopt', verify: false },
  restore: { dirs: ['samples/estate'] },
  rules: {},
  explain: { rule: 'core/tainted' },
};

test.each(Object.entries(COMMANDS))("%s rejects with the signal's own reason", async (name, options) => {
  const [controller, reason] = [new AbortController(), Object.freeze(new Error('Enough.'))];
  const running = library[name]({ ...options, signal: controller.signal });
  controller.abort(reason);
  await expect(running).rejects.toBe(reason);
  await expect(library[name]({ ...options, signal: controller.signal })).rejects.toBe(reason);
});

test('an abort stops the work between two plans, and no other call', async () => {
  const broken = scratchFolder({ 'main.tf': 'resource {' });
  const options = { plans: Array(5).fill('samples/plan/plan.json'), configDir: broken };
  const controller = new AbortController();
  const onWarning = vi.fn(() => controller.abort('enough'));
  const results = await Promise.allSettled([
    lintPlan({ ...options, onWarning, signal: controller.signal }),
    lintPlan(options),
  ]);
  expect(results).toMatchObject([{ reason: 'enough' }, { status: 'fulfilled' }]);
  expect(onWarning).toHaveBeenCalledOnce();
});

test('an abort at any turn of a write leaves the old files, and no lock', async () => {
  const { dir, options, contents } = sampleEstate();
  setEnv('PATH', '');
  const before = contents();
  let halfWritten = 0;
  for (let turns = 1; ; turns++) {
    const controller = new AbortController();
    // The turns are counted from the moment that this call is the folder's writer.
    let [left, isOver] = [turns, false];
    const watch = () => {
      if (isOver) return;
      if (!existsSync(join(dir, '.tfpx/writer')) || --left > 0) return void setImmediate(watch);
      if (contents().filter((text, at) => text === before[at]).length === 1) halfWritten++;
      controller.abort('enough');
    };
    watch();
    const result = await upgrade({ ...options, write: true, signal: controller.signal }).catch((reason) => reason);
    isOver = true;
    expect(existsSync(join(dir, '.tfpx/writer'))).toBe(false);
    if (result.status === 'written') break;
    expect([result, contents()]).toEqual(['enough', before]);
  }
  expect(halfWritten).toBeGreaterThan(0);
});

/** Aborts an upgrade once the script that stands for Terraform has written the ids of its processes to `pids`. */
async function abortInProgram(options: object, script: string) {
  const pidFile = join(dirname(wrapProgram('terraform', script)), 'pids');
  const temporary = scratchFolder();
  setEnv('TMPDIR', temporary);
  const controller = new AbortController();
  const running = upgrade({ ...options, write: true, signal: controller.signal });
  const pids = await vi.waitUntil(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8').match(/\d+/g), 60_000);
  controller.abort('enough');
  await expect(running).rejects.toBe('enough');
  expect(readdirSync(temporary)).toEqual([]);
  return pids.map(Number);
}

const expectEnded = (pid: number) => expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);

test.each([
  ['the verification plan', true, 'echo $$ > "$HERE/pids"; exec sleep 1000'],
  ['a plan that ignores SIGINT, and its child', true, `trap '' INT; sleep 1000 & echo $$ > "$HERE/pids"; wait`],
  ['the wait for the lock', false, 'echo $$ > "$HERE/pids"; exec sleep 1000'],
])('an abort ends %s, and removes the scratch copy', async (_, verify, script) => {
  const { dir, options, contents } = sampleEstate();
  const before = contents();
  // A child that lived on would keep the pipes open, and the call would not end.
  (await abortInProgram({ ...options, verify }, script)).forEach(expectEnded);
  expect([contents(), existsSync(join(dir, '.tfpx/writer'))]).toEqual([before, false]);
});

async function serve(listener: Parameters<typeof createServer>[1]) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test('an abort ends a request that the cluster does not answer', async () => {
  const controller = new AbortController();
  setEnv('PM_API_URL', `${await serve(() => controller.abort('enough'))}/api2/json`);
  setEnv('PM_API_TOKEN_ID', 'root@pam!test');
  setEnv('PM_API_TOKEN_SECRET', 'not-a-real-secret');
  const options = { ...sampleEstate().options, guestConfigs: undefined };
  await expect(upgrade({ ...options, fromApi: true, signal: controller.signal })).rejects.toBe('enough');
});

withTerraform('an abort ends a pull that hangs, and undoes a push that has begun', async () => {
  const { dir: sample, options, contents } = sampleEstate();
  let [state, controller, abortsAt] = [contents()[1], new AbortController(), ''];
  const pushed: string[] = [];
  const address = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (request.method === abortsAt) controller.abort('enough');
    if (request.method === 'POST') pushed.push((state = body));
    if (abortsAt !== 'GET') response.end(request.method === 'GET' ? state : undefined);
  });
  const dir = scratchFolder({ 'backend.tf': `terraform {\n backend "http" {\n address = "${address}"\n}\n}\n` });
  const resources = JSON.parse(state).resources;
  // With the guests in state, `init` would want their provider.
  state = JSON.stringify({ ...JSON.parse(state), resources: [] });
  await terraform('terraform', dir, ['init']);
  state = contents()[1];
  writeFileSync(join(dir, 'main.tf'), contents()[0]);
  setEnv('TFPX_TERRAFORM', 'terraform');
  for (abortsAt of ['GET', 'POST']) {
    controller = new AbortController();
    await expect(upgrade({ ...options, dirs: [dir], write: true, signal: controller.signal })).rejects.toBe('enough');
  }
  const attributesIn = (found) => found[0].instances[0].attributes;
  expect(pushed.map((text) => 'disks' in attributesIn(JSON.parse(text).resources))).toEqual([true, false]);
  expect(attributesIn(JSON.parse(state).resources)).toEqual(attributesIn(resources));
  expect(readFileSync(join(dir, 'main.tf'), 'utf8')).toBe(readFileSync(join(sample, 'main.tf'), 'utf8'));
});
