import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect } from 'vitest';
import { restore } from '../../src/api/index.ts';
import { openRoot } from '../../src/api/migrate/root.ts';
import { findReaders } from '../../src/terraform/readers/find-readers.ts';
import { backendMatrix } from '../support/backends.ts';
import { ENTRY } from '../support/cli.ts';
import { inRun } from '../support/masking.ts';
import { installed, PROGRAMS, setEnv } from '../support/programs.ts';
import {
  filesIn,
  GUEST_CONFIGS,
  LOCAL_STATE,
  recorded,
  repository,
  terragrunt,
  textAt,
  unitFile,
  unitTest as test,
} from '../support/units.ts';

const SABOTAGE = fileURLToPath(new URL('../support/sabotage.cjs', import.meta.url));
const matrix = backendMatrix();
const backendBlock = (name: string) => matrix.find(({ backend }) => backend === name).block();

/** A unit's repository before its first apply. */
function unapplied(files: Record<string, string>) {
  const top = repository(files);
  for (const path of ['live/prod.tfstate', 'live/prod/.terraform.lock.hcl']) rmSync(join(top, path));
  return [top, join(top, 'live/prod')];
}

describe('a remote_state', () => {
  /** The recorded state, on a server. No cache has been filled, and the locked provider is not installed. */
  async function served(isGenerated: boolean) {
    const [address] = /http:[^"]+/.exec(await backendBlock('http'));
    await fetch(address, { method: 'POST', body: recorded('terraform.tfstate') });
    const generate = isGenerated ? 'generate = { path = "backend.tf", if_exists = "overwrite_terragrunt" }' : '';
    const top = repository({
      'live/root.hcl': `remote_state {\n backend = "http"\n ${generate}\n config = { address = "${address}" }\n}\n`,
      'live/prod.tfstate': '',
      'modules/vm/backend.tf': isGenerated ? '' : 'terraform {\n  backend "http" {}\n}\n',
    });
    const isOld = async () => (await (await fetch(address)).text()).includes('guest_agent_ready_timeout');
    /** Not in this process, which has to answer for the server. */
    const upgrade = (env = {}) =>
      new Promise((resolve) => {
        const args = `upgrade live/prod --to telmate --no-verify --write --guest-configs`.split(' ');
        const options = { cwd: top, env: { ...process.env, ...env } };
        execFile(process.execPath, ['-r', SABOTAGE, ENTRY, ...args, GUEST_CONFIGS], options, (error, stdout, stderr) =>
          resolve(error ? (error.signal ?? stdout + stderr) : 'done'),
        );
      });
    return { top, before: filesIn(top), isOld, upgrade };
  }

  test.each([true, false])('is written and restored through Terragrunt (generated: %s)', async (isGenerated) => {
    const { top, before, isOld, upgrade } = await served(isGenerated);
    expect(await upgrade()).toBe('done');
    expect(await isOld()).toBe(false);
    expect(await restore({ dirs: [join(top, 'live/prod')] })).toMatchObject({ outcome: 'restored' });
    expect(await isOld()).toBe(true);
    expect(filesIn(top)).toEqual(before);
  });

  test.each([
    ['before', '1', true],
    ['after', '2', false],
  ])('is whole again after a kill just %s the push', async (_, at, wasOld) => {
    const { top, before, isOld, upgrade } = await served(true);
    expect(await upgrade({ SABOTAGE: 'SIGKILL', SABOTAGE_ONLY: '^push$', SABOTAGE_AT: at })).toBe('SIGKILL');
    expect(await isOld()).toBe(wasOld);
    expect(await restore({ dirs: [join(top, 'live/prod')] })).toMatchObject({ outcome: 'recovered' });
    expect(await isOld()).toBe(true);
    expect(filesIn(top)).toEqual(before);
  });

  test.skipIf(!installed('weed'))('in S3 is read, and its missing bucket is not created', async () => {
    const block = await backendBlock('s3');
    const [endpoint] = /http:[^"]+/.exec(block);
    const [, key] = /key += "(.*)"/.exec(block);
    await fetch(`${endpoint}/states/${key}`, { method: 'PUT', body: recorded('terraform.tfstate') });
    const generate = 'generate = { path = "backend.tf", if_exists = "overwrite" }';
    const root = `remote_state {\n backend = "s3"\n ${generate}\n ${block.replace('backend "s3"', 'config =')}\n}\n`;
    const top = repository({ 'live/root.hcl': root });
    const open = () => inRun(() => openRoot(join(top, 'live/prod'), { to: 'bpg' }));
    for (const name of ['TG_BACKEND_BOOTSTRAP', 'TG_NON_INTERACTIVE']) setEnv(name, 'true');
    // Any other service that Terragrunt would ask is on loopback too.
    setEnv('AWS_ENDPOINT_URL', endpoint);
    expect((await open()).states).toMatchObject([{ workspace: 'default', text: expect.stringContaining('Team wiki') }]);

    writeFileSync(join(top, 'live/root.hcl'), root.replace('"states"', '"missing"'));
    await expect(open()).rejects.toThrow(/bucket/i);
    expect(await (await fetch(endpoint)).text()).not.toContain('missing');
  });

  test('that cannot be reached is an error, without its password', async () => {
    const config = '{ address = "http://127.0.0.1:1/state", password = "correct-horse-battery", retry_max = 0 }';
    const [, dir] = unapplied({
      'live/root.hcl': `remote_state {\n backend = "http"\n config = ${config}\n}\n`,
      'modules/vm/backend.tf': 'terraform {\n  backend "http" {}\n}\n',
    });
    const { message } = await inRun(() => openRoot(dir, { to: 'bpg' })).catch((error) => error);
    expect(message).toContain('connection refused');
    expect(message).not.toContain('correct-horse');
  });
});

describe.each(PROGRAMS.filter(installed))('the verification plan of a unit, with %s', (program) => {
  const MODULE = `variable "size" { type = object({ mb = number, note = string }) }
variable "flag" {}
variable "zone" {}
variable "gone" { default = "set" }
resource "terraform_data" "guest" {
  input = [var.size, var.flag, var.zone, var.gone, local.generated, local.own, file("keys/id.pub")]
}
`;
  const UNIT = unitFile(
    'inputs = {\n  size = { mb = 1, note = "$${${basename(get_terragrunt_dir())}}" }\n  gone = null\n}',
  );
  const ROOT = `${LOCAL_STATE}
generate "locals" {
  path      = "generated.tf"
  if_exists = "overwrite"
  contents  = <<EOF
locals { generated = "\${path_relative_to_include()}" }
EOF
}
terraform {
  extra_arguments "values" {
    commands           = get_terraform_commands_that_need_vars()
    arguments          = ["-var", "flag=a b"]
    optional_var_files = ["\${get_parent_terragrunt_dir()}/zone.tfvars", "missing.tfvars"]
  }
}
`;

  test('gets all that Terragrunt gives to a plan, as it is after the edits', async () => {
    const [top, dir] = unapplied({
      'modules/vm/main.tf': MODULE,
      'modules/vm/keys/other.pub': '',
      'live/root.hcl': ROOT,
      'live/zone.tfvars': 'zone = "a"\n',
      'live/prod/terragrunt.hcl': UNIT,
      'live/prod/own.tf': 'locals { own = 1 }\n',
      'live/prod/keys/id.pub': 'key',
    });
    setEnv('TG_TF_PATH', program);
    await terragrunt(dir, 'apply', '-auto-approve');
    const before = filesIn(top);
    const root = await openRoot(dir, { to: 'bpg' });
    async function planned(edits: Record<string, [string, string]>) {
      const files = Object.entries(edits).map(([path, edit]) => ({
        path: join(top, path),
        after: textAt(top, path).replace(...edit),
      }));
      const {
        json,
        failure,
        program: used,
      } = await root.verify({ files, workspace: 'default', state: root.states[0].text });
      expect([failure, used]).toEqual([undefined, program]);
      return JSON.parse(json).resource_changes[0].change;
    }
    expect((await planned({})).actions).toEqual(['no-op']);
    const { after } = await planned({
      'live/prod/terragrunt.hcl': ['mb = 1', 'mb = 2'],
      'live/prod/own.tf': ['1', '3'],
      'live/zone.tfvars': ['"a"', '"b"'],
    });
    expect(after.input).toEqual([{ mb: 2, note: '${prod}' }, 'a b', 'b', null, 'prod', 3, 'key']);
    expect(filesIn(top)).toEqual(before);
  });
});

test.each([
  [
    'read_terragrunt_config',
    'locals { env = read_terragrunt_config(find_in_parent_folders("shared.hcl")) }',
    'shared.hcl',
  ],
  ['a path that it works out', 'locals { env = read_terragrunt_config("${get_env("TOP")}/shared.hcl") }', 'shared.hcl'],
  [
    'extra_arguments',
    'terraform {\n extra_arguments "a" {\n arguments = ["-var-file=${get_terragrunt_dir()}/../all.tfvars"]\n }\n}',
    'all.tfvars',
  ],
])('a unit that reads a file by %s is one of its readers', async (_, text, name) => {
  const top = repository({ 'live/other/terragrunt.hcl': `${text}\n`, [`live/${name}`]: '' });
  writeFileSync(join(top, 'live/unread.hcl'), '');
  const readersOf = async (file: string) =>
    (await findReaders([join(top, 'live', file)], [join(top, 'live/prod')])).readers;
  expect(await readersOf(name)).toMatchObject([{ kind: 'unit', dir: expect.stringMatching(/other$/) }]);
  expect(await readersOf('unread.hcl')).toEqual([]);
});

test('a unit whose include only a run can name may read any included file', async () => {
  const top = repository({
    'live/other/terragrunt.hcl': 'include { path = get_env("ROOT") }\nterraform { source = "." }\n',
  });
  const { readers } = await findReaders([join(top, 'live/root.hcl')], [join(top, 'live/prod')]);
  expect(readers).toMatchObject([{ unsureAt: expect.stringMatching(/other.terragrunt\.hcl$/) }]);
});
