import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { recover, restore } from '../../src/terraform/restore.ts';
import { openStates } from '../../src/terraform/backend/open-states.ts';
import { backendMatrix } from '../support/backends.ts';
import { ENTRY, withoutProgress } from '../support/cli.ts';
import { recording, scratchFolder } from '../support/folders.ts';
import { environments, snapshot } from '../support/environments.ts';
import { installed, setEnv, terraform, wrapProgram } from '../support/programs.ts';

const ESTATE = recording('upgrades/telmate-single-vm');
const SABOTAGE = fileURLToPath(new URL('../support/sabotage.cjs', import.meta.url));
const PREVIEW = ['upgrade', '--to=telmate', `--guest-configs=${join(ESTATE, 'pve')}`];
const UPGRADE = [...PREVIEW, '--no-verify', '--write'];
const SWEEP = { timeout: 600_000 };

/** Not `spawnSync`: the http backend is served by this process. */
function start(cwd: string, args: string[], env = {}) {
  const temporary = scratchFolder();
  const options = { cwd, env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, TMPDIR: temporary, ...env } };
  const child = spawn(process.execPath, ['--require', SABOTAGE, ENTRY, ...args], options);
  child.stdout.resume();
  const ended = Promise.all([once(child, 'close'), text(child.stderr).then(withoutProgress)]);
  const result = ended.then(([[code, signal], stderr]) => ({ code, signal, stderr, left: readdirSync(temporary) }));
  return { child, result };
}
const tfpx = (cwd: string, args: string[], env = {}) => start(cwd, args, env).result;
const QUIET_SUCCESS = { code: 0, signal: null, stderr: '', left: [] };

/** A recorded estate on the given backend. No provider is installed, and none is needed. */
async function estate(program: string, backend: string, workspaces: string[]) {
  setEnv('TFPX_TERRAFORM', program);
  const dir = scratchFolder({ 'backend.tf': `terraform {\n${backend}\n}\n` });
  await terraform(program, dir, ['init']);
  for (const TF_WORKSPACE of workspaces) {
    await terraform(program, dir, ['state', 'push', join(ESTATE, 'terraform.tfstate')], { TF_WORKSPACE });
  }
  for (const name of ['main.tf', '.terraform.lock.hcl']) cpSync(join(ESTATE, name), join(dir, name));
  return dir;
}

async function contentOf(dir: string) {
  const resources = (await openStates(dir)).states.map((state) => JSON.parse(state.text).resources);
  return [readFileSync(join(dir, 'main.tf'), 'utf8'), ...resources];
}

/** Sabotages `args` at each step in turn, and checks after each. Returns how many steps there were. */
async function sweep(dir: string, args: string[], env: object, check: (result) => Promise<void>) {
  for (let step = 1; ; step++) {
    const result = await tfpx(dir, args, { ...env, SABOTAGE_AT: String(step) });
    if (result.code === 0) return step - 1;
    await check(result);
  }
}

describe.each(backendMatrix())('$program with $backend', ({ program, backend, block, workspaces, missing }) => {
  it.skipIf(missing)('upgrades every workspace or none, wherever it is killed', SWEEP, async () => {
    const dir = await estate(program, await block(), workspaces);
    const old = await contentOf(dir);
    // The journal's own steps do not depend on the backend.
    const env = { SABOTAGE: 'SIGKILL', SABOTAGE_ONLY: backend === 'local' ? '' : '^push$|main\\.tf$' };
    const steps = await sweep(dir, UPGRADE, env, async ({ signal }) => {
      expect(signal).toBe('SIGKILL');
      await recover(dir);
      expect(await contentOf(dir)).toEqual(old);
    });
    expect(steps).toBeGreaterThan(2 * workspaces.length);

    const upgraded = await contentOf(dir);
    expect(upgraded).toHaveLength(1 + workspaces.length);
    for (const part of upgraded) expect(JSON.stringify(part)).toContain('disks');
    expect(await tfpx(dir, ['restore'])).toEqual(QUIET_SUCCESS);
    expect(await contentOf(dir)).toEqual(old);
  });
});

describe('two roots that share a module', () => {
  const JOINT = ['upgrade', '--to=telmate', '--guest-configs=pve', '--no-verify', '--write'];
  // Taking the locks is the slow part, and is swept above. With no program there are none.
  const withoutLocks = () => setEnv('PATH', '');
  const env = { SABOTAGE: 'SIGKILL', SABOTAGE_ONLY: '^rename$|(tfstate|\\.tf)$' };

  it('are both upgraded or neither, wherever it is killed and whichever root notices', SWEEP, async () => {
    withoutLocks();
    const top = environments();
    const old = snapshot(top);
    const kills = { noticed: 0, afterTheEnd: 0 };
    const steps = await sweep(top, JOINT, env, async ({ signal }) => {
      expect(signal).toBe('SIGKILL');
      if (await recover(join(top, kills.noticed % 2 ? 'dev' : 'prod'))) kills.noticed++;
      if (isDeepStrictEqual(snapshot(top), old)) return;
      kills.afterTheEnd++;
      expect(await restore(join(top, 'prod'))).toMatchObject({ outcome: 'restored', names: { length: 6 } });
      expect(snapshot(top)).toEqual(old);
    });
    expect({ steps, ...kills }).toEqual({ steps: 11, noticed: 7, afterTheEnd: 1 });

    // A restore that is killed between the two states is taken back, and then done whole.
    const kill = { ...env, SABOTAGE_ONLY: 'tfstate$', SABOTAGE_AT: '2' };
    expect(await tfpx(top, ['restore', 'dev'], kill)).toMatchObject({ signal: 'SIGKILL' });
    expect(await tfpx(top, ['restore', 'prod'])).toEqual(QUIET_SUCCESS);
    expect(snapshot(top)).toEqual(old);
  });
});

describe.skipIf(!installed('terraform'))('a local estate', () => {
  const localEstate = () => estate('terraform', '', ['default']);

  it('is left as it was wherever the disk fills up', SWEEP, async () => {
    const dir = await localEstate();
    const old = await contentOf(dir);
    const steps = await sweep(dir, UPGRADE, { SABOTAGE: 'ENOSPC' }, async (result) => {
      expect(result).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/^tfpx: Cannot write .*ENOSPC/),
        left: [],
      });
      expect(await contentOf(dir)).toEqual(old);
    });
    expect(steps).toBeGreaterThan(6);
  });

  it('is mended by running a killed upgrade or restore again', async () => {
    const dir = await localEstate();
    const old = await contentOf(dir);
    const kill = { SABOTAGE: 'SIGKILL', SABOTAGE_ONLY: 'main\\.tf$', SABOTAGE_AT: '1' };
    expect(await tfpx(dir, UPGRADE, kill)).toMatchObject({ signal: 'SIGKILL' });
    expect(await tfpx(dir, UPGRADE)).toMatchObject({ code: 0, stderr: expect.stringContaining('undid') });
    expect(await tfpx(dir, ['restore'], kill)).toMatchObject({ signal: 'SIGKILL' });
    expect(await tfpx(dir, ['restore'])).toEqual(QUIET_SUCCESS);
    expect(await contentOf(dir)).toEqual(old);
  });

  it.each(['SIGINT', 'SIGTERM'])('is left as it was, and unlocked, after %s during the write', async (signal) => {
    const dir = await localEstate();
    const old = await contentOf(dir);
    const result = await tfpx(dir, UPGRADE, { SABOTAGE: signal, SABOTAGE_ONLY: 'main\\.tf$', SABOTAGE_AT: '1' });
    expect(result).toEqual({ code: null, signal, stderr: '', left: [] });
    expect(await contentOf(dir)).toEqual(old);
    expect(readdirSync(dir, { recursive: true }).filter((name) => /lock\.info|writer/.test(name))).toEqual([]);
  });

  it('leaves no child process and no scratch folder after Ctrl-C during the verification plan', async () => {
    const dir = await localEstate();
    const pidFile = join(dirname(wrapProgram('terraform', 'echo $$ > "$HERE/pid"; exec sleep 100')), 'pid');
    const { child, result } = start(dir, PREVIEW);
    await vi.waitUntil(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8'), { timeout: 60_000 });
    child.kill('SIGINT');
    expect(await result).toEqual({ code: null, signal: 'SIGINT', stderr: '', left: [] });
    expect(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0)).toThrow(/ESRCH/);
  });

  it('ends quietly when nobody reads its report', async () => {
    const { child, result } = start(await localEstate(), UPGRADE);
    child.stdout.destroy();
    expect(await result).toEqual(QUIET_SUCCESS);
  });
});
