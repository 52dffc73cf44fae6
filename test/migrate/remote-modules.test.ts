import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { migrateConfig, restore, upgrade } from '../../src/api/index.ts';
import { scratchFolder } from '../support/folders.ts';
import { tfpx } from '../support/cli.ts';
import { estateCopy, migrateFolder } from '../support/migrations.ts';

const ESTATE = 'telmate-module-for-each';
const WHO = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
const git = (dir: string, ...args: string[]) =>
  execFileSync('git', ['-C', dir, ...WHO, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8');
const edit = (path: string, old: string | RegExp, next: string) => writeFileSync(path, read(path).replace(old, next));
const messagesOf = ({ blockers }) => blockers.map(({ message }) => message).join('\n');

/** The module has an input for the name server, and none for the tablet. */
const DRIFT = {
  'pve/100.conf': (text: string) =>
    text
      .replace('nameserver: 192.0.2.53', 'nameserver: 192.0.2.99')
      .replace(/^tablet: .*\n/m, '')
      .replace(/^name:/m, 'tablet: 0\nname:'),
};

/** A recorded root whose module lies in a repository of its own, as it is after `init`. */
function setUp({ to = 'telmate', call = (url: string) => `"git::${url}//vm?ref=v1.0.0"`, prepare = undefined } = {}) {
  const [root, home] = [estateCopy(ESTATE, DRIFT), scratchFolder()];
  const [remote, checkout] = [join(home, 'vms.git'), join(home, 'checkout')];
  const url = `file://${remote}`;
  git(home, 'init', '--bare', remote);
  git(home, 'clone', remote, checkout);
  cpSync(join(root, 'modules/proxmox-vm'), join(checkout, 'vm'), { recursive: true });
  rmSync(join(root, 'modules'), { recursive: true });
  prepare?.(checkout);
  function commit() {
    git(checkout, 'add', '--all');
    git(checkout, 'commit', '--allow-empty', '--message', 'Change');
  }
  function release(tag = 'v2.0.0') {
    commit();
    git(checkout, 'tag', '--annotate', '--message', tag, tag);
    git(checkout, 'push', 'origin', tag);
  }
  release('v1.0.0');
  edit(join(root, 'main.tf'), '"./modules/proxmox-vm"', call(url));
  const source = /"(.*?)"/.exec(call(url))[1];
  const isRegistry = source.startsWith('acme/');
  cpSync(join(checkout, 'vm'), join(root, '.terraform/modules/proxmox_vm/vm'), { recursive: true });
  const entry = {
    Key: 'proxmox_vm',
    Dir: '.terraform/modules/proxmox_vm/vm',
    ...(!source.includes('${') && { Source: source }),
    ...(isRegistry && { Version: '1.0.0' }),
  };
  writeFileSync(join(root, '.terraform/modules/modules.json'), JSON.stringify({ Modules: [entry] }));
  const bare = { dirs: [root], to, guestConfigs: join(root, 'pve'), write: true, verify: false };
  const options = { ...bare, module: [`${isRegistry ? 'acme/vm/proxmox' : `git::${url}`}=${checkout}`] };
  const own = () => ['main.tf', 'terraform.tfvars', 'terraform.tfstate'].map((name) => read(root, name));
  return { root, home, url, checkout, commit, release, bare, options, own };
}

async function migrated(settings = {}) {
  const made = setUp(settings);
  expect(await migrateConfig(made.options)).toMatchObject({ status: 'written', blockers: [] });
  return made;
}

describe('with a checkout', () => {
  test.each(['telmate', 'bpg'])('goes to %s in two steps, as a local module does in one', async (to) => {
    const { root, checkout, release, options, own } = setUp({ to });
    const before = own();
    const first = await migrateConfig(options);
    expect(first.next.join('\n')).toMatch(
      /git -C \S+ tag v2.0.0\ngit -C \S+ push origin v2.0.0\ntfpx upgrade .*--module/,
    );
    expect(own()).toEqual(before);
    expect(await migrateConfig(options)).toMatchObject({ status: 'unchanged' });
    release();

    expect(await upgrade(options)).toMatchObject({ status: 'written', blockers: [] });
    expect(git(checkout, 'status', '--porcelain')).toBe('');
    expect(read(root, 'main.tf')).toContain('//vm?ref=v2.0.0"');
    const local = await migrateFolder(estateCopy(ESTATE, DRIFT), { to });
    expect(JSON.parse(read(root, 'terraform.tfstate')).resources).toEqual(local.state.resources);
    // What only this guest has is written at its caller, since the module has other callers too.
    expect(read(root, 'terraform.tfvars')).toMatch(/nameserver += "192.0.2.99"/);
    expect(read(root, 'terraform.tfvars')).toMatch(/tablet\w* += false/);
    expect(read(checkout, 'vm/variables.tf')).toMatch(/tablet\w* += optional\(bool, true\)/);
    expect(await upgrade(options)).toMatchObject({ status: 'unchanged' });
    await restore({ dirs: [root] });
    expect(own()).toEqual(before);
  });

  test('pins a commit that has no pushed tag, and takes comments and formatting', async () => {
    const { root, checkout, commit, options } = await migrated({ call: (url) => `"git::${url}//vm?depth=1"` });
    appendFileSync(join(checkout, 'vm/main.tf'), '\n\n# Reviewed\n');
    commit();
    git(checkout, 'tag', 'local-only');
    git(checkout, 'push', 'origin', 'HEAD:refs/heads/next');
    expect((await upgrade(options)).blockers).toEqual([]);
    expect(read(root, 'main.tf')).toContain(`//vm?ref=${git(checkout, 'rev-parse', 'HEAD')}"`);
  });

  test("sets a registry module's version", async () => {
    const { root, release, options } = await migrated({ call: () => '"acme/vm/proxmox//vm"\n  version = "~> 1.0"' });
    release();
    expect((await upgrade(options)).blockers).toEqual([]);
    expect(read(root, 'main.tf')).toMatch(/version += "2.0.0"/);
  });

  test('keeps the credentials of a URL in the file, and prints them nowhere', async () => {
    const call = () => '"git::https://ci:zq-s3cret@git.example.com/acme/vms.git//vm?ref=v1.0.0"';
    const { root, url, checkout, release, bare } = setUp({ call });
    git(checkout, 'config', `url.${url}.insteadOf`, 'git@git.example.com:acme/vms');
    git(checkout, 'remote', 'set-url', 'origin', 'git@git.example.com:acme/vms');
    const lines: string[] = [];
    const options = { ...bare, module: [`git::https://ci:zq-s3cret@git.example.com/acme/vms.git=${checkout}`] };
    const reports = [await upgrade(bare), await migrateConfig(options)];
    release();
    reports.push(
      await upgrade({ ...options, write: false, onDiff: (diff) => lines.push(...diff) }),
      await upgrade(options),
    );
    expect(reports.map(({ status }) => status)).toEqual(['blocked', 'written', 'ready', 'written']);
    expect(JSON.stringify([reports, lines])).not.toContain('zq-s3cret');
    expect(read(root, 'main.tf')).toContain('ci:zq-s3cret@git.example.com/acme/vms.git//vm?ref=v2.0.0');
  });

  test.each([
    ['is not committed', () => {}, /not committed, in .*main.tf/],
    ['is not pushed', ({ commit }) => commit(), /not released/],
    [
      'has a new file',
      ({ release, checkout }) => (release(), writeFileSync(join(checkout, 'vm/new.tf'), '')),
      /not committed, in .*new.tf/,
    ],
    ['was taken back', ({ checkout }) => git(checkout, 'checkout', '.'), /not migrated to telmate/],
    [
      'has lost its remote',
      ({ release, home }) => (release(), rmSync(join(home, 'vms.git'), { recursive: true })),
      /does not answer/,
    ],
    [
      'has another change, and there is no plan',
      ({ release, checkout }) => (
        appendFileSync(join(checkout, 'vm/outputs.tf'), 'output "x" { value = 1 }\n'),
        release()
      ),
      /outputs.tf shows. Only a verification plan/,
    ],
  ])('writes nothing if the checkout %s', async (_, act, message) => {
    const made = await migrated();
    act(made);
    const before = made.own();
    expect(messagesOf(await upgrade(made.options))).toMatch(message);
    expect(made.own()).toEqual(before);
  });

  test.each(['telmate', 'bpg'])("takes a checkout with its owner's changes to %s as it is", async (to) => {
    const { root, checkout, release, options } = await migrated({ to });
    const tweak = () => appendFileSync(join(checkout, 'vm/outputs.tf'), 'output "x" { value = 1 }\n');
    release();
    const expected = await migrateFolder(root, { to, module: options.module });
    tweak();
    release('v3.0.0');
    const result = await migrateFolder(root, { to, module: options.module });
    expect(result.blocked).toEqual([]);
    expect(result.state).toEqual(expected.state);
    expect(result.files).toEqual({
      ...expected.files,
      'main.tf': expected.files['main.tf'].replace('v2.0.0', 'v3.0.0'),
    });
  });

  test.each(['telmate', 'bpg'])('does not give other callers what all guests in view have, on %s', async (to) => {
    const { root, checkout, release, options } = setUp({ to });
    for (const id of [101, 102]) edit(join(root, `pve/${id}.conf`), /^tablet: .*/m, 'tablet: 0');
    await migrateConfig(options);
    release();
    expect((await upgrade(options)).blockers).toEqual([]);
    expect(read(checkout, 'vm/variables.tf')).toMatch(/variable "tablet\w*" \{[^}]*default = true/);
    expect(read(root, 'main.tf')).toMatch(/tablet\w* += false/);
  });

  test.each(['telmate', 'bpg'])('a release for %s that was made for other guests does not fit', async (to) => {
    const { root, release, options } = await migrated({ to });
    release();
    edit(join(root, 'pve/101.conf'), /^kvm: .*/m, '$&\nprotection: 1');
    expect(messagesOf(await upgrade(options))).toMatch(/not migrated to \S+ for these guests/);
    expect((await migrateConfig(options)).status).toBe('written');
    release('v3.0.0');
    const { blocked, files } = await migrateFolder(root, { to, module: options.module });
    expect(blocked).toEqual([]);
    expect(files['terraform.tfvars']).toMatch(/protection += true/);
  });

  test('refuses one source at two refs', async () => {
    const { root, url, options } = setUp();
    appendFileSync(join(root, 'main.tf'), `module "old" {\n  source = "git::${url}//vm?ref=v0"\n  hosts  = {}\n}\n`);
    expect(messagesOf(await migrateConfig(options))).toMatch(/called at v1.0.0 \(.*\) and at v0/);
  });

  test('does not pin a ref that a variable gives', async () => {
    const { root, release, options } = await migrated({ call: (url) => `"git::${url}//vm?ref=\${"v1.0.0"}"` });
    release();
    expect(messagesOf(await upgrade(options))).toMatch(/must be pinned to v2.0.0/);
    edit(join(root, 'main.tf'), '${"v1.0.0"}', 'v1.0.0');
    expect((await upgrade(options)).status).toBe('written');
  });

  test('has a nested module released first, and then the one that calls it', async () => {
    const { root, home, url, checkout, release, options } = setUp({ call: (at) => `"git::${at}-outer?ref=v1"` });
    const [outer, download] = [join(home, 'vms.git-outer'), join(root, '.terraform/modules/outer')];
    const call = `module "inner" {\n  source = "git::${url}//vm?ref=v1.0.0"\n  hosts  = var.hosts\n}\n`;
    for (const dir of [outer, download]) {
      mkdirSync(dir);
      writeFileSync(
        join(dir, 'main.tf'),
        `variable "hosts" {}\n${call}output "nodes" { value = module.inner.nodes }\n`,
      );
    }
    function releaseOuter(tag: string) {
      for (const args of [
        ['add', '.'],
        ['commit', '-m', tag],
        ['tag', tag],
      ])
        git(outer, ...args);
    }
    git(outer, 'init');
    releaseOuter('v1');
    const Modules = [
      { Key: 'proxmox_vm', Dir: '.terraform/modules/outer' },
      { Key: 'proxmox_vm.inner', Dir: '.terraform/modules/proxmox_vm/vm' },
    ];
    writeFileSync(join(root, '.terraform/modules/modules.json'), JSON.stringify({ Modules }));
    edit(join(root, 'terraform.tfstate'), /module\.proxmox_vm/g, 'module.proxmox_vm.module.inner');
    const both = { ...options, module: [`git::${url}=${checkout}`, `git::${url}-outer=${outer}`] };
    expect((await migrateConfig(both)).status).toBe('written');
    release();
    expect(messagesOf(await upgrade(options))).toMatch(/module.proxmox_vm.module.inner must be pinned to v2.0.0/);

    edit(join(outer, 'main.tf'), 'v1.0.0', 'v2.0.0');
    releaseOuter('v2');
    const { blocked, files } = await migrateFolder(root, { module: both.module });
    expect(blocked).toEqual([]);
    expect(files['main.tf']).toContain('-outer?ref=v2"');
  });

  test.each([
    [({ url, home }) => (git(home, 'init', 'other'), `git::${url}=${join(home, 'other')}`), /is not a checkout of/],
    [({ url, root }) => `git::${url}=${root}`, /is not a git checkout/],
    [({ url, checkout }) => `git::${url}=${checkout}/vm`, /not the top/],
    [({ checkout }) => `acme/vm/proxmox=${checkout}`, /No module call has the source/],
    [({ url }) => url, /as SOURCE=DIR/],
  ])('refuses a wrong --module, case %#', async (flag, message) => {
    const made = setUp();
    await expect(migrateConfig({ ...made.bare, module: [flag(made)] })).rejects.toThrow(message);
  });
});

describe('without a checkout', () => {
  test('the printed patch applies, also with tabs, CRLF and a secret beside a change', async () => {
    const prepare = (dir: string) => {
      edit(join(dir, 'vm/main.tf'), '  name ', '  # password = "zq-s3cret"\n  name ');
      writeFileSync(join(dir, 'vm/main.tf'), read(dir, 'vm/main.tf').replace(/^ {2}/gm, '\t').replaceAll('\n', '\r\n'));
    };
    const { root, home, checkout, release, options } = setUp({ prepare });
    const { code, stdout } = tfpx(['upgrade', '--to', 'telmate', '--guest-configs', 'pve', '--no-verify'], {
      cwd: root,
    });
    expect(code).toBe(1);
    expect(stdout).not.toContain('zq-s3cret');
    writeFileSync(join(home, 'report.txt'), stdout);
    git(checkout, ...(/`git (apply.*?)`/.exec(stdout)?.[1].split(' ') ?? []), join(home, 'report.txt'));
    release();
    expect(await upgrade(options)).toMatchObject({ status: 'written', blockers: [] });
  });

  test('the next commands lead to the end', async () => {
    const { root, home } = setUp();
    const cwd = join(home, 'work');
    cpSync(root, cwd, { recursive: true });
    let commands = ['tfpx upgrade --to telmate --guest-configs pve --no-verify --write'];
    const statuses = [];
    while (/^(git|tfpx) /.test(commands[0]) && statuses.length < 5) {
      const [program, ...args] = commands
        .shift()
        .match(/'.*?'|\S+/g)
        .map((word) => word.replaceAll("'", ''));
      if (program === 'git') git(cwd, ...args);
      else {
        const { status, next } = JSON.parse(
          tfpx([...args, ...(args[0] === 'upgrade' ? ['--no-verify'] : []), '--format', 'json'], { cwd }).stdout,
        );
        statuses.push(status);
        commands = next;
      }
    }
    expect(statuses).toEqual(['blocked', 'written', 'written']);
  });

  test('a download of another ref than the call names is not trusted', async () => {
    const { root, bare } = setUp();
    edit(join(root, 'main.tf'), 'ref=v1.0.0', 'ref=v2.0.0');
    const report = await upgrade(bare);
    expect(report.blockers).toMatchObject([{ help: expect.stringContaining('terraform get') }]);
    expect(report.patches).toBeUndefined();
  });
});
