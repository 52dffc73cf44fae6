import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ESLint, Linter } from 'eslint';
import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../src/report/formats.ts';
import { MASK } from '../../src/util/secrets.ts';
import { tfpx } from '../support/cli.ts';
import { recording, scratchFolder } from '../support/folders.ts';
import { estateCopy, migrateFolder } from '../support/migrations.ts';

// Every secret is `zq` and the place where it was planted, so a leak names its source.
const LEAK = /zq[-\w]*/gi;

const DECLARATIONS = `
variable "db_password" {}
variable "marked" { sensitive = true }
variable "by_flag" { sensitive = true }
variable "by_env" { sensitive = true }
variable "by_file" { sensitive = true }
variable "vms" {}
variable "defaulted" {
  sensitive = true
  default   = "zq-default"
}
locals {
  join_token = "zq-local"
  plain      = "zq-hashed"
  wrapped    = sensitive("zq-function")
}
provider "proxmox" {
  alias       = "other"
  pm_password = "zq-provider"
}
module "child" {
  source = "./child"
  join   = "zq-module-input"
}
resource "terraform_data" "user" {
  for_each = { a = "zq-each" }
  input    = { password = each.value, hash_secret = bcrypt(local.plain) }
}
`;
const FILES = {
  'secrets.tf': DECLARATIONS,
  'child/main.tf': 'variable "join" { sensitive = true }\n',
  'json.tf.json': '{ "variable": { "in_json": { "sensitive": true, "default": "zq-json" } } }',
  'terraform.tfvars': String.raw`db_password = "zq-named"
marked  = "zq-\"quoted\" <zq-escaped>"
by_file = "zq-overridden"
vms     = { a = { cipassword = "zq-nested" } }
`,
  'more.tfvars': 'by_file = "zq-var-file"\n',
};
const ENV = { TF_VAR_by_env: 'zq-tf-var', PM_PASS: 'zq-environment', HTTPS_PROXY: 'http://me:zq-proxy@proxy.invalid' };
const INPUTS = ['--var-file', 'more.tfvars', '--var', 'by_flag=zq-flag'];
const KNOWN = [
  ...'named flag tf-var var-file overridden default local hashed function provider module-input each json nested'.split(
    ' ',
  ),
  ...['environment', 'proxy', '"quoted" <zq-escaped>'],
].map((place) => `zq-${place}`);
const SHAPED = [
  'https://root:zq-url@pve.invalid',
  'password=zq-assignment',
  'ci@pve!tf=zq-api-token',
  '$6$zq.salt$zq.hash.hash',
  'Bearer zq-bearer-header',
  '-----BEGIN PRIVATE KEY----- zq-key -----END PRIVATE KEY-----',
];
const quoted = (text: string) => JSON.stringify(text);
const inside = (text: string) => quoted(text).slice(1, -1);

function run(cwd: string, args: string[], env = {}) {
  const { code, stdout, stderr } = tfpx(args, { cwd, env: { ...ENV, ...env } });
  expect((stdout + stderr).match(LEAK)).toBeNull();
  return { code, output: stdout + stderr };
}
const read = (dir: string, name: string) => readFileSync(join(dir, name), 'utf8');

/** Runs a linter once with every format, and gives its JSON report. */
function lintInEveryFormat(cwd: string, args: string[]) {
  const formats = FORMATS.flatMap((format) => ['--format', `${format}=report.${format}`]);
  const { code, output } = run(cwd, [...args, ...formats], { GITHUB_STEP_SUMMARY: join(cwd, 'report.summary') });
  expect(code, output).toBeLessThan(2);
  for (const format of [...FORMATS, 'summary']) {
    const text = read(cwd, `report.${format}`);
    expect([format, text.match(LEAK)]).toEqual([format, null]);
    expect(text).toContain(MASK);
    if (['json', 'sarif', 'gitlab'].includes(format)) JSON.parse(text);
  }
  return JSON.parse(read(cwd, 'report.json'));
}

describe('the linters', () => {
  const values = [...KNOWN, ...SHAPED];

  test('lint-plan shows no copy of a secret', () => {
    const plan = JSON.parse(readFileSync(recording('plans', 'telmate-template-renamed', 'plan.json'), 'utf8'));
    const [first] = plan.resource_changes;
    plan.configuration.provider_config.proxmox.expressions = { pm_otp: { constant_value: 'zq-plan-provider' } };
    plan.resource_changes = [...values, 'zq-attribute', 'zq-plan-provider', 'harmless-name'].map((clone, index) => ({
      ...first,
      index,
      address: `proxmox_vm_qemu.runner[${index}]`,
      change: { ...first.change, after: { ...first.change.after, clone, cipassword: 'zq-attribute' } },
    }));
    const cwd = scratchFolder({ ...FILES, 'plan.json': JSON.stringify(plan) });
    const { findings } = lintInEveryFormat(cwd, ['lint-plan', 'plan.json', ...INPUTS]);
    expect(findings.at(-1).address).toBe(plan.resource_changes.at(-1).address);
    expect(JSON.stringify(findings)).toContain('harmless-name');
  });

  test('lint-config shows none in the reason of an allow comment', () => {
    const vm = (value, at) =>
      `# tfpx:allow telmate/cpu-block -- ${value}\nresource "proxmox_vm_qemu" "vm${at}" {\n  name = "a"\n  target_node = "pve1"\n}\n`;
    const cwd = scratchFolder({ ...FILES, 'main.tf': values.map(vm).join('') });
    const { findings } = lintInEveryFormat(cwd, ['lint-config', '--provider', 'telmate/proxmox@3.0.2-rc08', ...INPUTS]);
    expect(findings.filter(({ allowed }) => allowed?.reason.includes(MASK))).toHaveLength(values.length);
  });
});

describe('the migrations', () => {
  const IN_STATE = ['zq-state-marked', 'zq-state-output', 'zq-guest-password'];
  const NOTES = inside([...KNOWN, ...IN_STATE, ...SHAPED].join(' | '));

  function estate() {
    const dir = estateCopy('telmate-single-vm', {
      'main.tf': (text) =>
        text
          .replace(
            'provider "proxmox" {',
            '$&\n  pm_api_url = "https://root:zq-api-url@pve.invalid/api2/json"\n  pm_otp = "zq-otp"',
          )
          .replace('  pm_tls_insecure', '  pm_api_token_id = "ci@pve!tf"\n  pm_api_token_secret = "zq-token"\n$&')
          .replace('"Team wiki"', () => `"${NOTES}"\n  # cipassword = "zq-comment zq-spaced"`)
          .replace('  cores ', '  /* the root password is zq-prose */\n$&')
          .replace(
            '  ciuser ',
            '  ssh_user = "zq-state-marked"\n  ssh_private_key = <<EOT\nzq-heredoc\nEOT\n  # cipassword = <<EOT\n  # zq-commented-heredoc\n  # EOT\n$&',
          ),
      'terraform.tfstate': (text) => {
        const state = JSON.parse(text.replace('Team wiki', () => NOTES));
        state.outputs.join = { value: 'zq-state-output', type: 'string', sensitive: true };
        const [instance] = state.resources[0].instances;
        Object.assign(instance.attributes, { ssh_private_key: 'zq-heredoc\n', ssh_user: 'zq-state-marked' });
        instance.sensitive_attributes = [[{ type: 'get_attr', value: 'ssh_user' }]];
        return JSON.stringify(state, null, 2);
      },
      'pve/100.conf': (text) => text.replace('Team wiki', encodeURIComponent(JSON.parse(`"${NOTES}"`))),
    });
    for (const [name, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), text);
    }
    writeFileSync(join(dir, 'pve/101.conf'), 'memory: 512\ncipassword: zq-guest-password\n');
    return dir;
  }
  const flags = (to: string) => ['--to', to, '--guest-configs', 'pve', ...INPUTS];

  test.each(['telmate', 'bpg'])(
    'to %s show none, and write no mask',
    (to) => {
      const dir = estate();
      const before = read(dir, 'main.tf');
      for (const command of [['migrate-state'], ['migrate-config'], ['upgrade', '--no-verify', '--show-state']]) {
        const { code, output } = run(dir, [...command, ...flags(to)]);
        expect(code, output).toBe(0);
        expect(output).toMatch(/\+ +description += .*\(sensitive value\)/);
        expect(output).toContain('--var-file more.tfvars');
        expect(JSON.parse(run(dir, [...command, ...flags(to), '--format', 'json']).output).status).toBe('ready');
      }
      expect(run(dir, ['upgrade', '--no-verify', '--write', ...flags(to)]).code).toBe(0);
      for (const file of ['main.tf', 'terraform.tfstate']) {
        expect(read(dir, file)).toContain('zq-assignment');
        expect(read(dir, file)).not.toContain(MASK);
      }
      expect(run(dir, ['restore']).code).toBe(0);
      expect(read(dir, 'main.tf')).toBe(before);
    },
    120_000,
  );

  test.skipIf(process.platform === 'win32')("a verification plan's error shows none, however it is wrapped", () => {
    const dir = estate();
    const error = `Error: Invalid value\n\n${[...KNOWN, ...IN_STATE, ...SHAPED].map(quoted).join(' ').replace(' <', '\n<')}`;
    const tools = scratchFolder({ error, terraform: '#!/bin/sh\ncat "$(dirname "$0")/error" >&2\nexit 1\n' });
    chmodSync(join(tools, 'terraform'), 0o755);
    for (const format of ['text', 'json']) {
      const args = ['upgrade', ...flags('telmate'), '--format', format];
      const { code, output } = run(dir, args, { TFPX_TERRAFORM: join(tools, 'terraform') });
      expect([code, output]).toEqual([1, expect.stringContaining('Error: Invalid value')]);
    }
  });

  test.skipIf(process.platform === 'win32')("a backend's error shows no credential", () => {
    const config = { address: 'https://state.invalid', password: 'zq-backend-password' };
    const cwd = scratchFolder({
      'main.tf': 'terraform {\n  backend "http" {}\n}\n',
      '.terraform/terraform.tfstate': JSON.stringify({ version: 3, backend: { type: 'http', config } }),
    });
    const tools = scratchFolder({ terraform: '#!/bin/sh\necho "Error: refused zq-backend-password" >&2\nexit 1\n' });
    chmodSync(join(tools, 'terraform'), 0o755);
    const { code, output } = run(cwd, ['migrate-state', '--to', 'telmate'], {
      TFPX_TERRAFORM: join(tools, 'terraform'),
    });
    expect([code, output]).toEqual([2, expect.stringContaining(`refused ${MASK}`)]);
  });

  test('a Pulumi stack shows none', () => {
    const stack = readFileSync(recording('pulumi', 'stack-7', 'stack.json'), 'utf8');
    const cwd = scratchFolder({ 'stack.json': stack.replaceAll('::db"', '::password=zq-name"') });
    for (const format of ['text', 'json']) {
      const { code, output } = run(cwd, ['migrate-state', 'stack.json', '--to', 'proxmoxve@8.3.0', '--format', format]);
      expect([code, output]).toEqual([0, expect.stringContaining(`::password=${MASK}`)]);
    }
  });
});

describe.each([
  ['desc', 'description', 'The root password is zq-notes'],
  ['args', 'args', '-fw_cfg name=opt/join,string=zq-args'],
])("a secret in a guest's %s", (argument, key, value) => {
  const guest = (text: string) => `${text.replace(new RegExp(`^${key}: .*\n`, 'm'), '')}${key}: ${value}\n`;
  const fromVariable = (text: string) =>
    text.replace(argument === 'desc' ? /desc .*/ : /(?=desc )/, `${argument} = var.text\n  `) +
    'variable "text" { sensitive = true }\n';
  const ignored = (text: string) => text.replace('ignore_changes = [', `$&\n      ${argument},`);

  test.each(['telmate', 'bpg'])('blocks the migration to %s, and each way out works', async (to) => {
    const migrated = (edits, settings = {}) =>
      migrateFolder(estateCopy('telmate-single-vm', { 'pve/100.conf': guest, ...edits }), { to, ...settings });
    const { blockers } = await migrated({});
    expect(blockers).toMatchObject([{ help: expect.stringContaining('There may be a secret') }]);
    for (const { blocked, files, noted } of [
      await migrated({ 'pve/100.conf': (text) => guest(text).replace(value, '-no-secrets') }),
      await migrated({ 'main.tf': fromVariable }, { var: [`text=${value}`] }),
      await migrated({ 'main.tf': ignored }),
    ]) {
      expect(blocked).toEqual([]);
      expect((files['main.tf'] + noted).match(LEAK)).toBeNull();
    }
  });

  test('is not in the diff of the state', () => {
    const dir = estateCopy('telmate-single-vm', { 'pve/100.conf': guest, 'main.tf': ignored });
    const { code, output } = run(dir, [
      'upgrade',
      '--to',
      'telmate',
      '--guest-configs',
      'pve',
      '--no-verify',
      '--show-state',
    ]);
    expect([code, output]).toEqual([0, expect.stringMatching(/\+ (desc\w*|args) = \(sensitive value\)/)]);
  });
});

describe('errors', () => {
  test.each([
    'restore . x=zq-stray',
    'rules --var x=zq-usage',
    'lint-plan --var a=1 x=zq-second',
    'lint-plan --var-file x=zq-flag',
    'lint-plan --var db_password zq-no-equals',
    'lint-plan --fail-on x=zq-choice',
    'upgrade --to x=zq-target',
    'lint-plan https://me:zq-url@ci.invalid/plan.json',
    'explain zq-environment',
  ])('of tfpx %s show no secret', (command) => {
    expect(run(scratchFolder(), command.split(' ')).code).toBe(2);
  });

  test.each([
    ['main.tf', 'locals {\n  password = "a%{zq-directive}"\n}\n'],
    ['main.tf', 'locals {\n  password = "zq-unclosed\n}\n'],
    ['terraform.tfvars', 'password = zq-one zq-two\n'],
    ['terraform.tfvars.json', '{ "password": zq-json }'],
  ])('in the syntax of %s show none: %j', (name, text) => {
    expect(run(scratchFolder({ 'main.tf': '', [name]: text }), ['lint-config']).code).toBe(2);
  });

  test('hold no command of a CI system', () => {
    const { output } = run(scratchFolder(), ['lint-plan', '##vso[task.complete]\n::error::a']);
    expect(output).toContain('##vso [task.complete]\n: :error');
  });

  test.each(['throw error', 'setImmediate(() => { throw error; })'])("keep a bug's stack, masked: %s", (fail) => {
    const cwd = scratchFolder({
      'bug.cjs': `process.stdout.write = () => { const error = new TypeError('got zq-environment'); ${fail}; };`,
    });
    const { code, output } = run(cwd, ['rules'], { NODE_OPTIONS: '--require ./bug.cjs' });
    expect([code, output]).toEqual([2, expect.stringContaining(`TypeError: got ${MASK}\n    at `)]);
  });
});

test('ESLint lets only print.ts print', async () => {
  const config = await new ESLint().calculateConfigForFile('src/cli/main.ts');
  const rules = Object.fromEntries(
    ['no-restricted-globals', 'no-restricted-syntax'].map((id) => [id, config.rules[id]]),
  );
  const problemsIn = (code: string) => new Linter().verify(code, { rules }).length;
  const printing = [
    'console.log(1)',
    'process.stderr.write("")',
    'const { stdout } = process',
    'import("node:process")',
  ];
  expect(printing.map(problemsIn)).toEqual([1, 1, 1, 1]);
  expect(problemsIn('process.stdout.isTTY')).toBe(0);
}, 120_000);
