import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commit } from '../../src/terraform/commit.ts';
import { recover, restore } from '../../src/terraform/restore.ts';
import { openStates } from '../../src/terraform/backend/open-states.ts';
import { editState } from '../../src/terraform/state/edit.ts';
import { parseState } from '../../src/terraform/state/parse.ts';
import { backendMatrix } from '../support/backends.ts';
import { scratchFolder } from '../support/folders.ts';
import { installed, setEnv, terraform, wrapProgram } from '../support/programs.ts';

const hcl = (input: string) => `variable "extra" { default = 0 }
resource "terraform_data" "guest" { input = "${input}" }
resource "terraform_data" "extra" { count = var.extra }
`;

/** The change under test: `input` goes from "old" to "new" in the HCL and in every state. */
async function prepare(dir: string) {
  const states = (await openStates(dir)).states.map(({ store, text }) => {
    const state = parseState(text, store.name);
    const [guest] = state.resources.find(({ name }) => name === 'guest').instances;
    const value = { value: 'new', type: 'string' };
    const attributes = { ...guest.attributes, input: value, output: value };
    return { store, before: text, after: editState(state, { instances: new Map([[guest, { attributes }]]) }) };
  });
  return { dir, states, files: [{ path: join(dir, 'main.tf'), before: hcl('old'), after: hcl('new') }] };
}

describe.each(backendMatrix())('$program with $backend', ({ program, backend, block, workspaces, missing }) => {
  const last = { TF_WORKSPACE: workspaces.at(-1) };

  async function project() {
    setEnv('TFPX_TERRAFORM', program);
    const dir = scratchFolder({ 'main.tf': hcl('old'), 'backend.tf': `terraform {\n${await block()}\n}\n` });
    const run = (args: string[], env = {}) => terraform(program, dir, args, env);
    await run(['init']);
    for (const workspace of workspaces) await run(['apply', '-auto-approve'], { TF_WORKSPACE: workspace });
    const pull = async (workspace: string) => JSON.parse(await run(['state', 'pull'], { TF_WORKSPACE: workspace }));
    /** What the HCL says, then each workspace. */
    async function inputs() {
      const states = await Promise.all(workspaces.map(pull));
      const stored = states.map(({ resources }) => resources.find(({ name }) => name === 'guest'));
      const written = /input = "(\w+)"/.exec(readFileSync(join(dir, 'main.tf'), 'utf8'))[1];
      return [written, ...stored.map((guest) => guest?.instances[0].attributes.input.value)];
    }
    return { dir, run, pull, inputs };
  }
  const all = (input: string) => [input, ...workspaces.map(() => input)];

  // The backend makes no difference to this one.
  if (backend === 'http')
    it.skipIf(missing)('reaches no state with a release that is too old for it', async () => {
      const { dir, run } = await project();
      const required = 'terraform {\n  required_version = ">= 9.0"\n}\n';
      mkdirSync(join(dir, 'child'));
      writeFileSync(join(dir, 'child/main.tf'), required);
      for (const text of [required, 'module "child" { source = "./child" }\n']) {
        writeFileSync(join(dir, 'versions.tf'), text);
        await expect(openStates(dir)).rejects.toThrow(/Core version|Incompatible module/);
      }
      rmSync(join(dir, 'versions.tf'));

      const byNewer = (path: string) =>
        writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), terraform_version: '9.0.0' }));
      byNewer(join(await commit(await prepare(dir)), '1-default.tfstate.before'));
      await expect(restore(dir)).rejects.toThrow(/older than 9\.0\.0, which saved/);
      if (program === 'tofu') return;
      byNewer(join(dir, '.terraform/terraform.tfstate'));
      await expect(openStates(dir)).rejects.toThrow(/older than 9\.0\.0, which initialised/);
      await run(['init', '-reconfigure']);
      expect((await openStates(dir)).states).toHaveLength(1);
    });

  it.skipIf(missing)('writes every workspace, and restores until something is applied', async () => {
    const { dir, run, pull, inputs } = await project();
    const before = await pull('default');
    await commit(await prepare(dir));
    expect(await inputs()).toEqual(all('new'));
    expect(await pull('default')).toMatchObject({ lineage: before.lineage });
    expect((await pull('default')).serial).toBeGreaterThan(before.serial);
    expect(await run(['plan'], last)).toContain('No changes.');

    expect(await restore(dir)).toMatchObject({ outcome: 'restored' });
    expect(await inputs()).toEqual(all('old'));

    await commit(await prepare(dir));
    await run(['apply', '-auto-approve', '-var=extra=1'], last);
    expect(await restore(dir)).toMatchObject({ outcome: 'refused', names: [expect.any(String)] });
    expect(await inputs()).toEqual(all('new'));
  });

  it.skipIf(missing)('changes nothing under a held lock, or after an apply or a destroy', async () => {
    const { dir, run, pull, inputs } = await project();
    const env = { ...process.env, CHECKPOINT_DISABLE: '1', TF_INPUT: '1', ...last };
    const first = await prepare(dir);
    const applying = spawn(program, ['apply', '-var=extra=1'], { cwd: dir, env });
    const ended = once(applying, 'close');
    await new Promise((resolve) => applying.stdout.on('data', (text) => text.includes('Enter a value') && resolve(0)));
    await expect(commit(first).finally(() => applying.stdin.end())).rejects.toThrow(/lock/);
    await ended;
    expect(await inputs()).toEqual(all('old'));

    const second = await prepare(dir);
    await run(['apply', '-auto-approve', '-var=extra=1'], last);
    await expect(commit(second)).rejects.toThrow(/changed while tfpx ran/);
    expect(await inputs()).toEqual(all('old'));

    const third = await prepare(dir);
    await run(['destroy', '-auto-approve'], last);
    await expect(commit(third)).rejects.toThrow(/changed while tfpx ran/);
    expect((await pull(last.TF_WORKSPACE)).resources).toEqual([]);
  });

  if (backend === 's3' && program === 'terraform')
    it.skipIf(missing)('writes two roots as one, and neither if the last push fails', async () => {
      const [one, other] = [await project(), await project()];
      async function jointly() {
        const [first, second] = [await prepare(one.dir), await prepare(other.dir)];
        const states = [...first.states, ...second.states.map((state) => ({ ...state, root: other.dir }))];
        return { dir: one.dir, others: [other.dir], files: [...first.files, ...second.files], states };
      }
      const failing = await jointly();
      failing.states.at(-1).store.write = () => Promise.reject(new Error('refused'));
      await expect(commit(failing)).rejects.toThrow('refused');
      expect(await one.inputs()).toEqual(all('old'));

      await commit(await jointly());
      expect(await other.inputs()).toEqual(all('new'));
      expect(await restore(other.dir)).toMatchObject({ outcome: 'restored' });
      expect([await one.inputs(), await other.inputs()]).toEqual([all('old'), all('old')]);
    });

  if (backend === 'local') {
    it.skipIf(missing)('keeps a run out while it writes', async () => {
      const { dir, run } = await project();
      const [{ store }] = (await openStates(dir)).states;
      await store.whileLocked(() => expect(run(['plan'])).rejects.toThrow(/Error acquiring the state lock/));
      expect(await run(['plan'])).toContain('No changes.');
    });
    return;
  }

  const atLastPush = (commands: string) =>
    `if [ "$3" = push ] && [ "$TF_WORKSPACE" = ${last.TF_WORKSPACE} ] && mkdir "$HERE/once" 2>/dev/null; then\n${commands}\nfi`;

  it.skipIf(missing)('keeps an apply that lands between its last pull and its push', async () => {
    const { dir, pull, inputs } = await project();
    wrapProgram(program, atLastPush('"$REAL" apply -auto-approve -var=extra=1 </dev/null >/dev/null'));
    await expect(commit(await prepare(dir))).rejects.toThrow(/could not push.*serial.*Nothing was changed/s);
    expect(await inputs()).toEqual(all('old'));
    expect((await pull(last.TF_WORKSPACE)).resources.map(({ name }) => name)).toEqual(['extra', 'guest']);
  });

  it.skipIf(missing)('undoes a push that arrived but was reported as failed, once the backend is back', async () => {
    const { dir, inputs } = await project();
    const outage = `if [ -e "$HERE/down" ]; then echo 'Error: unreachable' >&2; exit 1; fi`;
    const wrapper = wrapProgram(program, `${outage}\n${atLastPush('"$REAL" "$@"; touch "$HERE/down"; exit 1')}`);
    await expect(commit(await prepare(dir))).rejects.toThrow(/may be partly written/);
    expect(readFileSync(join(dirname(wrapper), 'down'), 'utf8')).toBe('');
    expect(await inputs()).toEqual(['old', ...all('new').slice(1)]);

    setEnv('TFPX_TERRAFORM', program);
    await expect(commit(await prepare(dir))).rejects.toThrow(/did not finish/);
    expect(await recover(dir)).toBeDefined();
    expect(await inputs()).toEqual(all('old'));
  });

  it.skipIf(missing)('reaches the state when the HCL and the lock file name what is not installed', async () => {
    const { dir } = await project();
    const required = 'terraform {\n required_providers {\n  proxmox = { source = "bpg/proxmox" }\n }\n}\n';
    writeFileSync(join(dir, 'new.tf'), `${required}module "absent" { source = "./absent" }\n`);
    writeFileSync(
      join(dir, '.terraform.lock.hcl'),
      'provider "registry.terraform.io/bpg/proxmox" {\n version = "1.0.0"\n}',
    );
    setEnv('TF_WORKSPACE', last.TF_WORKSPACE);
    setEnv('TF_CLI_ARGS', '-no-such-flag');
    expect((await openStates(dir)).states.map(({ workspace }) => workspace)).toEqual(workspaces);
  });
});

it.skipIf(!installed('tofu'))('writes a file that OpenTofu encrypts, and leaves it encrypted', async () => {
  const encryption = `variable "passphrase" { default = "sixteen letters or more" }
terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = var.passphrase
      iterations = 200000
    }
    method "aes_gcm" "aes" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.aes }
  }
}
`;
  const dir = scratchFolder({ 'main.tf': hcl('old'), 'encryption.tofu': encryption });
  await terraform('tofu', dir, ['apply', '-auto-approve']);
  await commit(await prepare(dir));
  expect(readFileSync(join(dir, 'terraform.tfstate'), 'utf8')).toContain('"encrypted_data"');
  expect(await terraform('tofu', dir, ['plan'])).toContain('No changes.');
});
