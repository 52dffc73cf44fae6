import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import glob from 'fast-glob';
import { beforeEach, describe, expect, it } from 'vitest';
import { commit } from '../../src/terraform/commit.ts';
import { recover, restore } from '../../src/terraform/restore.ts';
import { openStates } from '../../src/terraform/backend/open-states.ts';
import { tfpx } from '../support/cli.ts';
import { scratchFolder } from '../support/folders.ts';
import { setEnv } from '../support/programs.ts';

const { PATH } = process.env;
const stateText = (serial: number) => `{"version":4,"serial":${serial},"lineage":"l","resources":[]}\n`;
const OLD = { 'main.tf': '# old\n', 'terraform.tfstate': stateText(1) };
const NEW = { 'main.tf': '# newer\n', 'terraform.tfstate': stateText(2) };

const contentOf = (dir: string) =>
  Object.fromEntries(glob.sync('**', { cwd: dir }).map((name) => [name, fs.readFileSync(join(dir, name), 'utf8')]));

async function upgradeOf(dir: string) {
  const [{ store, text }] = (await openStates(dir)).states;
  const files = [{ path: join(dir, 'main.tf'), before: OLD['main.tf'], after: NEW['main.tf'] }];
  return { dir, files, states: [{ store, before: text, after: NEW['terraform.tfstate'] }] };
}

async function upgraded(extra = {}) {
  const dir = scratchFolder({ ...OLD, ...extra });
  return { dir, backups: await commit(await upgradeOf(dir)) };
}

function editJournal(backups: string, fields: object) {
  const path = join(backups, 'journal.json');
  fs.writeFileSync(path, JSON.stringify({ ...JSON.parse(fs.readFileSync(path, 'utf8')), ...fields }));
}

// Without Terraform. backends.test.ts has the real programs.
beforeEach(() => setEnv('PATH', ''));

describe('commit', () => {
  it('keeps backups that only the user reads, git ignores and Terraform never loads', async () => {
    const { dir, backups } = await upgraded();
    expect(contentOf(dir)).toEqual(NEW);
    expect(fs.readFileSync(join(backups, '1-terraform.tfstate.before'), 'utf8')).toBe(OLD['terraform.tfstate']);
    const kept = glob.sync('.tfpx/**', { cwd: dir, dot: true, absolute: true });
    expect(new Set(kept.map((path) => fs.statSync(path).mode & 0o777))).toEqual(new Set([0o600]));
    expect(kept.filter((path) => /\.(tf|tofu|tfvars|tfstate|hcl)$/.test(path))).toEqual([]);
    const git = (...args: string[]) => execFileSync('git', args, { cwd: dir, env: { PATH }, stdio: 'pipe' }).toString();
    git('init');
    expect(git('ls-files', '--others', '--exclude-standard')).toBe('main.tf\nterraform.tfstate\n');
  });

  it('leaves no trace when there is nothing to write', async () => {
    const dir = scratchFolder(OLD);
    expect(await commit({ dir, files: [{ path: join(dir, 'main.tf'), before: 'a', after: 'a' }] })).toBeUndefined();
    expect(fs.existsSync(join(dir, '.tfpx'))).toBe(false);
  });

  it('keeps a mode, a link and a byte order mark, and restore takes a new file away', async () => {
    const dir = scratchFolder({ 'shared.tf': '\ufeff# old\r\n' });
    const [shared, link, added] = ['shared.tf', 'link.tf', 'added.tf'].map((name) => join(dir, name));
    fs.chmodSync(shared, 0o640);
    fs.symlinkSync('shared.tf', link);
    const edits = [link, shared].map((path) => ({ path, before: '# old\r\n', after: '# é\r\n' }));
    await commit({ dir, files: [...edits, { path: added, before: undefined, after: '# added\n' }] });
    expect(fs.readFileSync(shared, 'utf8')).toBe('\ufeff# é\r\n');
    expect([fs.statSync(shared).mode & 0o777, fs.lstatSync(link).isSymbolicLink()]).toEqual([0o640, true]);
    await restore(dir);
    expect(contentOf(dir)).toEqual({ 'shared.tf': '\ufeff# old\r\n', 'link.tf': '\ufeff# old\r\n' });
  });

  it('writes a UTF-16 state as Terraform reads it, and restores the original bytes', async () => {
    const utf16 = Buffer.from(`\ufeff${OLD['terraform.tfstate']}`, 'utf16le');
    const { dir } = await upgraded({ 'terraform.tfstate': utf16 });
    expect(contentOf(dir)).toEqual(NEW);
    await restore(dir);
    expect(fs.readFileSync(join(dir, 'terraform.tfstate'))).toEqual(utf16);
  });

  it('refuses a file whose bytes would not survive', async () => {
    const dir = scratchFolder({ 'main.tf': Buffer.from('# é\n', 'latin1') });
    const files = [{ path: join(dir, 'main.tf'), before: '# \ufffd\n', after: '# \ufffd!\n' }];
    await expect(commit({ dir, files })).rejects.toThrow(/not UTF-8/);
  });

  it.each([
    ['an edit', { 'main.tf': '# mine\n' }, /main\.tf changed while tfpx ran/],
    ['an apply', { 'terraform.tfstate': stateText(5) }, /tfstate changed while tfpx ran/],
    ["a run's lock notice", { '.terraform.tfstate.lock.info': '{}' }, /is locked/],
    ['another tfpx', { '.tfpx/writer': `${process.ppid} ${hostname()}` }, /Another tfpx/],
  ])('writes nothing after %s', async (_, files, message) => {
    const dir = scratchFolder(OLD);
    const request = await upgradeOf(dir);
    fs.cpSync(scratchFolder(files), dir, { recursive: true });
    const before = contentOf(dir);
    await expect(commit(request)).rejects.toThrow(message);
    expect(contentOf(dir)).toEqual(before);
  });

  it('takes the state back when a file is edited at the last moment', async () => {
    const dir = scratchFolder(OLD);
    const request = await upgradeOf(dir);
    const { store } = request.states[0];
    const { write } = store;
    store.write = (...args) => write(...args).then(() => fs.writeFileSync(join(dir, 'main.tf'), '# mine\n'));
    await expect(commit(request)).rejects.toThrow(/main\.tf changed.*Nothing was changed/s);
    expect(contentOf(dir)).toEqual({ ...OLD, 'main.tf': '# mine\n' });
  });

  it('notices a write that did not arrive', async () => {
    const dir = scratchFolder(OLD);
    const request = await upgradeOf(dir);
    request.states[0].store.write = async () => {};
    await expect(commit(request)).rejects.toThrow(/does not hold what was written/);
    expect(contentOf(dir)).toEqual(OLD);
  });
});

describe('restore', () => {
  it('goes back one write at a time, also in a folder that has moved', async () => {
    const { dir: first } = await upgraded();
    await commit({ dir: first, files: [{ path: join(first, 'main.tf'), before: NEW['main.tf'], after: '# third\n' }] });
    const dir = join(scratchFolder(), 'moved');
    fs.renameSync(first, dir);
    await restore(dir);
    expect(contentOf(dir)).toEqual(NEW);
    await restore(dir);
    expect(contentOf(dir)).toEqual(OLD);
    await expect(restore(dir)).rejects.toThrow(/no write to undo/);
  });

  it('puts back the lock file that init -upgrade rewrote, and accepts HCL that git put back', async () => {
    const { dir } = await upgraded({ '.terraform.lock.hcl': '# 2.9.14' });
    fs.writeFileSync(join(dir, '.terraform.lock.hcl'), '# 3.0.2');
    fs.writeFileSync(join(dir, 'main.tf'), OLD['main.tf']);
    expect(await restore(dir)).toMatchObject({ outcome: 'restored', needsInit: true });
    expect(fs.readFileSync(join(dir, '.terraform.lock.hcl'), 'utf8')).toBe('# 2.9.14');
    expect(contentOf(dir)).toEqual(OLD);
  });

  it('asks for init after it puts back a file in JSON syntax', async () => {
    const dir = scratchFolder({ 'main.tf.json': '{}' });
    await commit({ dir, files: [{ path: join(dir, 'main.tf.json'), before: '{}', after: '{ }' }] });
    expect(await restore(dir)).toMatchObject({ outcome: 'restored', needsInit: true });
  });

  it.each([
    ['no state', 'restored', {}],
    ['a state', 'shared', { 'checkout/vm/terraform.tfstate': stateText(1) }],
  ])('of a module in a checkout, in a folder with %s, is %s', async (_, outcome, state) => {
    const top = scratchFolder({
      'live/.git/HEAD': '',
      'live/prod/main.tf': '',
      'checkout/.git/HEAD': '',
      'checkout/vm/main.tf': '# old\n',
      ...state,
    });
    const [dir, path] = [join(top, 'live/prod'), join(top, 'checkout/vm/main.tf')];
    await commit({ dir, files: [{ path, before: '# old\n', after: '# new\n' }] });
    expect(await restore(dir)).toMatchObject({ outcome });
    expect(fs.readFileSync(path, 'utf8')).toBe(outcome === 'restored' ? '# old\n' : '# new\n');
  });

  it.each(['main.tf', 'terraform.tfstate', 'terraform.tfstate.d/later/terraform.tfstate'])(
    'exits with 1 and keeps everything if %s was written since',
    async (name) => {
      const { dir } = await upgraded();
      const text = name.endsWith('.tf') ? '# mine\n' : stateText(3);
      fs.cpSync(scratchFolder({ [name]: text }), dir, { recursive: true });
      expect(tfpx(['restore'], { cwd: dir })).toMatchObject({
        code: 1,
        stdout: expect.stringContaining(`  ${name}\n`),
      });
      expect(contentOf(dir)).toEqual({ ...NEW, [name]: text });
    },
  );

  it('takes the name of a lone file', async () => {
    const dir = scratchFolder({ 'stack.json': '{}' });
    await commit({ dir, files: [{ path: join(dir, 'stack.json'), before: '{}', after: '[]' }] });
    expect(tfpx(['restore', 'stack.json'], { cwd: dir }).code).toBe(0);
    expect(contentOf(dir)).toEqual({ 'stack.json': '{}' });
    expect(tfpx(['restore', 'missing'], { cwd: dir })).toMatchObject({ code: 2, stdout: '' });
  });

  it.each([
    [{ formatVersion: 3 }, /newer tfpx/],
    [{ entries: [{}] }, /damaged/],
  ])('refuses a journal with %j', async (fields, message) => {
    const { dir, backups } = await upgraded();
    editJournal(backups, fields);
    await expect(restore(dir)).rejects.toThrow(message);
  });
});

describe('recover', () => {
  it('touches nothing if an apply has built on the unfinished write', async () => {
    const { dir, backups } = await upgraded();
    editJournal(backups, { status: 'writing' });
    fs.writeFileSync(join(dir, 'terraform.tfstate'), stateText(3));
    await expect(recover(dir)).rejects.toThrow(/tfstate: changed by someone else\n.*main\.tf: new\n/);
    expect(contentOf(dir)).toEqual({ ...NEW, 'terraform.tfstate': stateText(3) });
  });
});
