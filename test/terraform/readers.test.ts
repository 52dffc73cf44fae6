import { linkSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { findReaders } from '../../src/terraform/readers/find-readers.ts';
import { scratchFolder } from '../support/folders.ts';
import { setEnv } from '../support/programs.ts';

const calls = (source: string) => `module "m" {\n  source = "${source}"\n}\n`;
const unit = (source: string) => `terraform {\n  source = "${source}"\n}\n`;
const VM = 'modules/vm/main.tf';
const BLUE = { '.git/HEAD': '', [VM]: '', 'envs/blue/main.tf': calls('../../modules/vm') };
const green = (text: string, name = 'main.tf') => ({ [`envs/green/${name}`]: text });

/** Who else reads the module and the root that an upgrade of `named` edits. A value of `-> x` makes a link. */
async function readers(files: Record<string, string>, named = 'envs/blue', edited = [VM, `${named}/main.tf`]) {
  const entries = Object.entries(files);
  const top = scratchFolder(Object.fromEntries(entries.filter(([, text]) => !/^[-=]> /.test(text))));
  for (const [name, text] of entries.filter(([, text]) => /^[-=]> /.test(text))) {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    if (text.startsWith('-')) symlinkSync(text.slice(3), join(top, name));
    else linkSync(join(top, text.slice(3)), join(top, name));
  }
  const found = await findReaders(
    edited.map((path) => join(top, path)),
    [join(top, named)],
  );
  return found.readers.map(({ dir, kind, unsureAt }) => `${kind}${unsureAt ? '?' : ''} ${relative(top, resolve(dir))}`);
}

test.each([
  ['a call', green(calls('../../modules/vm'))],
  ['a call with CRLF and a byte order mark', green(`\ufeff${calls('../../modules/vm/')}`.replaceAll('\n', '\r\n'))],
  ['a nested call', { ...green(calls('../../lib/pair')), 'lib/pair/main.tf': calls('../../modules/vm') }],
  ['a .tofu file', green(calls('../../modules/vm'), 'main.tofu')],
  ['JSON', green('{"module":[{"m":{"source":"../../modules/vm"}}]}', 'main.tf.json')],
  ['a local', green(`locals {\n  base = "../../modules"\n}\n${calls('${local.base}/vm')}`)],
  ['a linked folder', { ...green(calls('./mods/vm')), 'envs/green/mods': '-> ../../modules' }],
  ['a linked file', green('-> ../blue/main.tf')],
  ['a hard link', green(`=> ${VM}`)],
  ['a call of the root itself', green(calls('../blue'))],
  ['a file that does not parse', green(`${calls('../../modules/vm')}<<<<<<< HEAD\n`)],
  ['JSON that does not parse', green('{"module":{"m":{"source":"../../modules/vm",}}}', 'main.tf.json')],
  [
    'a call, though it is called itself',
    { ...green(calls('../../modules/vm')), ...green('{}', 'terraform.tfstate'), 'envs/blue/b.tf': calls('../green') },
  ],
])('finds a root that reads through %s', async (_, files) => {
  expect(await readers({ ...BLUE, ...files })).toEqual(['root envs/green']);
});

test.each([
  ['a variable in the path', calls('../../modules/${var.kind}')],
  ['a variable before the path', calls('${var.base}/modules/vm')],
  ['an encrypted file', '\0GITCRYPT\0'],
  ['a broken file whose source is no string', 'module "m" {\n  source = local.\n'],
])('is unsure of %s', async (_, text) => {
  expect(await readers({ ...BLUE, ...green(text) })).toEqual(['root? envs/green']);
});

test.each([
  ['another module', { ...green(calls('../../modules/dns')), 'modules/dns/main.tf': '' }],
  ['a commented call', green('# module "m" { source = "../../modules/vm" }\n')],
  ['a download', green(calls('git::https://example.com/infra.git//modules/vm?ref=${var.tag}'))],
  ['a variable that cannot lead there', green(calls('../../other/${var.kind}') + calls('${var.base}/dns'))],
  ['a broken file that calls something else', green(`${calls('../../modules/dns')}{{{`)],
  ['a second name of the root', { 'envs/current': '-> blue', loop: '-> .' }],
  [
    'caches',
    { 'u/.terragrunt-cache/a/main.tf': calls('../../../modules/vm'), 'node_modules/a.tf': calls('../modules/vm') },
  ],
  ['a unit with a remote source', { 'u/terragrunt.hcl': unit('${include.env.locals.url}//modules/vm?ref=v1') }],
  ['a module that was validated', { 'modules/vm/.terraform.lock.hcl': '' }],
])('does not stop at %s', async (_, files) => {
  expect(await readers({ ...BLUE, ...files })).toEqual([]);
});

test.each([
  ['a path', { 'live/a/terragrunt.hcl': unit('../../modules//vm') }],
  ['JSON', { 'live/a/terragrunt.hcl.json': '{"terraform":{"source":"../../modules//vm"}}' }],
  ['a function', { 'live/a/terragrunt.hcl': unit('${get_repo_root()}/modules//vm') }],
  [
    'an include',
    {
      'live/a/terragrunt.hcl': 'include {\n  path = find_in_parent_folders()\n}\n',
      'live/terragrunt.hcl': unit('${get_parent_terragrunt_dir()}/../modules/vm'),
    },
  ],
])('finds a Terragrunt unit by %s', async (_, files) => {
  expect(await readers({ ...BLUE, ...files })).toEqual(['unit live/a']);
});

test('looks in hidden and deep folders, and in the repository around a submodule', async () => {
  const files = { ...BLUE, 'modules/.git': '', '.a/b/c/d/e/main.tf': calls('../../../../../modules/vm') };
  expect(await readers(files, 'modules/vm')).toEqual(['root .a/b/c/d/e', 'root envs/blue']);
});

test('looks around the module where there is no repository', async () => {
  const files = { [VM]: '', ...green(calls('../../modules/vm')) };
  expect(await readers(files, 'modules/vm')).toEqual(['root envs/green']);
});

test('takes an example for a root only if it has a state', async () => {
  const example = calls('../../modules/vm');
  const files = { 'examples/a/main.tf': example, 'examples/b/main.tf': `${example}terraform {\n  cloud {}\n}\n` };
  expect(await readers({ ...BLUE, ...files })).toEqual(['library examples/a', 'root examples/b']);
});

test('takes no folder for a root that only supplies a linked file', async () => {
  const files = { ...BLUE, 'common/versions.tf': '', 'envs/blue/versions.tf': '-> ../../common/versions.tf' };
  expect(await readers(files, 'envs/blue', ['envs/blue/versions.tf'])).toEqual([]);
});

test('TFPX_SEARCH_DIR replaces the folders that are searched', async () => {
  const other = scratchFolder();
  const top = scratchFolder({ ...BLUE, ...green(calls('../../modules/vm')) });
  symlinkSync(join(top, VM), join(other, 'main.tf'));
  setEnv('TFPX_SEARCH_DIR', other);
  const found = await findReaders([join(top, VM)], [join(top, 'envs/blue')]);
  expect(found.readers.map(({ dir }) => resolve(dir))).toEqual([other]);
});
