import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diagnose, lintPlan } from '../../src/api/index.ts';
import { tfpx } from '../support/cli.ts';
import { recording, scratchFolder } from '../support/folders.ts';
import { boxed, diagnosisOf } from '../support/logs.ts';

const [QEMU, VM] = ['proxmox_vm_qemu.web', 'proxmox_virtual_environment_vm.web'];
const KEY_REFUSED = '500 SSH public key validation error';
const NO_AGENT = '500 QEMU guest agent is not running';
const creating = (address) => `${address}: Creating...\n`;
const eachLine = (text, edit) => text.split('\n').map(edit).join('\n');
const first = async (...given) => (await diagnosisOf(...given)).errors[0];
const recorded = (name) => readFileSync(recording(name), 'utf8');

describe('the form of a log', () => {
  const LOG = creating(QEMU) + boxed('error updating VM', QEMU, 'received: 500 QEMU guest agent is\nnot running');
  const event = (fields) => JSON.stringify({ '@level': 'info', ...fields });

  test.each([
    ['boxed and wrapped', LOG],
    ['without colour', LOG.replace(/[│╷╵] ?/g, '')],
    ['coloured', LOG.replaceAll('│', '\x1b[31m│\x1b[0m').replace('Error: ', '\x1b[1m\x1b[31mError: \x1b[0m')],
    ['CRLF in UTF-16', Buffer.from(`\ufeff${LOG.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['in a wrong code page', LOG.replaceAll('│', 'Γöé').replace('╷', 'Γò╖').replace('╵', 'Γò╡')],
    ['double-spaced', LOG.replaceAll('\n', '\n\n')],
    [
      'from CI',
      eachLine(`${LOG}Error: Process completed with exit code 1.`, (line) => `2025-01-02T03:04:05.678Z ${line}`),
    ],
    ['from Terragrunt', eachLine(LOG, (line) => `10:26:40.459 STDERR tofu: ${line}`)],
    ['quoted', eachLine(LOG, (line) => `> ${line}`)],
    ['a debug log', `${creating(QEMU)}[ERROR] vertex "${QEMU}" error: error updating VM\n${LOG}`],
    [
      '-json',
      [
        event({ '@message': creating(QEMU).trim() }),
        event({
          diagnostic: {
            severity: 'error',
            summary: 'error updating VM',
            detail: `received: ${NO_AGENT}`,
            address: QEMU,
          },
        }),
      ].join('\n'),
    ],
  ])('%s', async (_, log) => {
    expect((await diagnosisOf(log)).errors).toMatchObject([
      {
        id: 'agent-not-running',
        message: `error updating VM: received: ${NO_AGENT}`,
        addresses: [QEMU],
        stage: 'apply',
        left: { kind: 'tainted', text: expect.stringContaining(`terraform untaint ${QEMU}`) },
      },
    ]);
  });

  test.each([NO_AGENT, `\`Error: ${NO_AGENT}\``, `│ ${NO_AGENT}\n╵`, `Error:\n${NO_AGENT}`])(
    'trimmed to %j',
    async (log) => {
      expect(await first(log)).toMatchObject({
        id: 'agent-not-running',
        addresses: [],
        stage: null,
        left: { kind: 'unknown' },
      });
    },
  );

  test.each([
    '',
    'Apply complete! Resources: 1 added.',
    `${VM}: Still destroying... [id=1, 9m0s elapsed]\n${VM}: Destruction complete after 9m`,
    recorded('plans/bpg-disk-removed/plan.txt'),
  ])('one with no error is refused: %#', (log) => expect(diagnosisOf(log)).rejects.toThrow(/shows no error/));

  test('hostile lines are cut before they are matched', async () => {
    const lines = ['a.', '│ ', 'Error: ', ' ', 'with a["', 'on line ', 'urn:pulumi:', 'error: '].map((part) =>
      part.repeat(100_000),
    );
    for (const rest of [lines.slice(0, -2), lines]) {
      const { errors } = await diagnosisOf(['Error: x', ...rest].join('\n'));
      expect(Math.max(...errors.map(({ message }) => message.length))).toBeLessThan(400);
    }
  });
});

describe('the stage, and what is left', () => {
  test.each([
    ['Initializing provider plugins...\n', 'init', 'nothing'],
    ['$ terraform validate\n', 'validate', 'nothing'],
    [`Terraform has been successfully initialized!\n${QEMU}: Refreshing state... [id=1]\n`, 'plan', 'nothing'],
    [`${QEMU}: Modifying... [id=1]\ndata.x.y: Reading...\n`, 'apply', 'half-updated'],
    [`Plan: 0 to add, 0 to change, 1 to destroy.\n${QEMU}: Destroying... [id=1]\n`, 'destroy', 'not-destroyed'],
    [`Plan: 1 to add, 0 to change, 1 to destroy.\n${QEMU}: Destroying... [id=1]\n`, 'apply', 'not-destroyed'],
    [`${creating(QEMU)}$ terraform plan\n`, 'plan', 'nothing'],
  ])('%j', async (before, stage, kind) => {
    expect(await first(before + boxed(NO_AGENT, QEMU))).toMatchObject({ stage, left: { kind } });
  });

  test('a replacement that fails has lost the old guest', async () => {
    const log = `${QEMU}: Destruction complete after 3s\n${creating(QEMU)}${boxed("vm 'base' not found", QEMU)}`;
    expect((await first(log)).left.text).toMatch(/^The old guest is already destroyed/);
  });

  test('a destroy that never ends is an error', async () => {
    expect(await first(`${VM}: Still destroying... [id=1, 12m10s elapsed]`)).toMatchObject({
      id: 'not-shut-down',
      addresses: [VM],
    });
  });
});

describe('several errors', () => {
  test('repeats fold, and others stay apart', async () => {
    const taken = (n) => boxed(`500 unable to create VM 10${n}: config file already exists`, `${QEMU}[${n}]`);
    const { errors, summary } = await diagnosisOf(taken(0) + boxed('Something new', VM) + taken(1));
    expect(errors.map(({ id, addresses }) => [id, addresses])).toEqual([
      ['id-taken', [`${QEMU}[0]`, `${QEMU}[1]`]],
      [null, [VM]],
    ]);
    expect(summary).toEqual({ known: 1, unknown: 1 });
  });

  test('a crash is one error, with the release that its log names', async () => {
    expect((await diagnosisOf(recorded('plans/telmate-old-provider-new-pve/plan.txt'))).errors).toMatchObject([
      { id: 'memory-string-crash', addresses: { length: 2 }, release: 'telmate@2.9.11', stage: 'plan' },
    ]);
  });

  test("another provider's crash is not blamed on Proxmox", async () => {
    const log = `${creating(QEMU)}Stack trace from the terraform-provider-helm_v2.1.0 plugin:\n\npanic: interface conversion: interface {} is string, not float64`;
    expect(await first(log)).toMatchObject({ id: 'other-provider-crash', addresses: [] });
  });
});

describe('the release', () => {
  const POOL = boxed('received an HTTP 500 response - Reason: VM 1 is already a pool member');
  const lock = (version) => ({
    '.terraform.lock.hcl': `provider "registry.terraform.io/bpg/proxmox" {\n  version = "${version}"\n}\n`,
  });

  test('is not guessed', async () => {
    const error = await first(POOL);
    expect(error).toMatchObject({
      release: null,
      byRelease: [{ releases: 'bpg before 0.86.0', fixedIn: 'bpg@0.86.0' }],
    });
    expect(error.fixedIn).toBeUndefined();
  });

  test('comes from the lock file, unless the log names the one that ran', async () => {
    expect(await first(POOL, undefined, lock('0.82.0'))).toMatchObject({ fixedIn: 'bpg@0.86.0', byRelease: [] });
    expect((await first(`- Installed bpg/proxmox v0.111.1\n${POOL}`, undefined, lock('0.82.0'))).release).toBe(
      'bpg@0.111.1',
    );
  });
});

describe('Pulumi', () => {
  const URN = 'urn:pulumi:dev::lab::proxmoxve:VM/virtualMachine:VirtualMachine::web';
  const REASON = "error creating VM: unsupported format 'qcow2'";

  test.each([
    `Updating (dev):\n +  proxmoxve:VM:VirtualMachine web creating (0s) error: 1 error occurred:\n +  proxmoxve:VM:VirtualMachine web **creating failed** error: ${REASON}\nDiagnostics:\n  pulumi:pulumi:Stack (lab-dev):\n    error: update failed\n\n  proxmoxve:VM:VirtualMachine (web):\n    error:   sdk-v2/provider2.go:520: sdk.helper_schema: ${REASON}: provider=proxmoxve@6.16.0\n    error: 1 error occurred:\n    \t* ${REASON}\n\nResources:\n    1 unchanged`,
    `error: 1 error occurred:\n  * creating ${URN}: 1 error occurred:\n  * ${REASON}`,
    JSON.stringify({
      sequence: 1,
      diagnosticEvent: { urn: URN, severity: 'error', message: `creating ${URN}: ${REASON}` },
    }),
  ])('%#', async (log) => {
    const diagnosis = await diagnosisOf(log, 'muhlba91/proxmoxve@6.16.0');
    expect(diagnosis).toMatchObject({
      tool: 'pulumi',
      stage: 'apply',
      errors: [{ id: 'format-unsupported', message: REASON, addresses: ['proxmoxve:VM:VirtualMachine (web)'] }],
    });
    expect(diagnosis.errors[0].fix).toMatch(/pulumi-proxmoxve [\d.]+ or later.*fileFormat: "raw"/);
  });
});

test.each([
  boxed(
    'error creating LXC container: 500 no, error status: (params: {"hostname":"a",',
    undefined,
    '"x":"zq-secret"})',
  ),
  boxed('error creating VM: 400 Parameter verification failed. (params: map[cipassword:zq-secret and more])'),
  boxed('400 {"errors":{"sshkeys":"invalid format - invalid urlencoded string: zq-secret"}}'),
  boxed('401 for root@pam!ci=zq-secret'),
  boxed(
    'Provider produced inconsistent result after apply',
    VM,
    '.value: was cty.StringVal("zq-secret"), but now null',
  ),
  boxed('local-exec provisioner error', VM, "Error running command 'login zq-secret': exit status 1"),
  boxed(
    'Invalid value',
    undefined,
    '  on main.tf line 3:\n   3: pw = "zq-secret"\n    ├──────\n    │ var.a is "zq-secret"',
  ),
])('no secret of a log is printed: %#', async (log) => {
  expect(JSON.stringify(await diagnosisOf(log))).not.toContain('zq-secret');
});

test('with the root module, an error has the line of its argument', async () => {
  const configDir = scratchFolder({
    'main.tf':
      'resource "proxmox_vm_qemu" "web" {\n  name = "a"\n  sshkeys = var.keys\n}\nprovider "proxmox" {\n  pm_api_url = "https://a"\n}\n',
  });
  const log = boxed(KEY_REFUSED, QEMU) + boxed("501 no such file '/cluster'", QEMU) + boxed('Something new', QEMU);
  const { errors } = await diagnose({ log: join(scratchFolder({ log }), 'log'), configDir });
  expect(errors.map(({ location }) => [location.file, location.line])).toEqual(
    [3, 6, 1].map((line) => [join(configDir, 'main.tf'), line]),
  );
});

describe('lint-plan', () => {
  const lint = (log) => lintPlan({ plans: [join(scratchFolder({ log }), 'log')] });
  const PLAN = recorded('plans/bpg-disk-removed/plan.txt');

  test('still lints a plan that ends in an unknown error, whatever it warns of', async () => {
    const log = PLAN + boxed(NO_AGENT, VM).replace('Error', 'Warning') + boxed('Invalid reference', VM);
    expect((await lint(log)).findings.map(({ rule }) => rule)).toContain('core/incomplete-plan');
  });

  test.each([
    [
      recorded('plans/telmate-old-state-unreadable/plan.txt'),
      /a plan that failed[^]*disk flags[^]*tfpx upgrade \. --to telmate/,
    ],
    [boxed('a number is required', 'proxmox_lxc.a'), /mtu[^]*tfpx migrate-state \. --to telmate@/],
    [boxed('Failed to decode resource from state', VM), /dropped[^]*--to bpg/],
    [boxed('Invalid reference', VM), /does not know this error/],
    [`${PLAN}${creating(VM)}Error: Something new`, /an apply that failed/],
    [PLAN + boxed('401 No ticket', VM), /refused the login/],
    [NO_AGENT, /qemu-guest-agent/],
  ])('refuses a failed run with its diagnosis: %#', (log, message) => expect(lint(log)).rejects.toThrow(message));
});

test('the command exits with 0 only if it knows every error, and lint-plan prints the same with 2', () => {
  const known = boxed(NO_AGENT, QEMU);
  const { code, stdout } = tfpx(['diagnose'], { input: known });
  expect(code).toBe(0);
  expect(tfpx(['lint-plan'], { input: known })).toMatchObject({ code: 2, stderr: `tfpx: ${stdout}` });
  const mixed = tfpx(['diagnose', '-', '--format', 'json'], { input: known + boxed('Something new') });
  expect([mixed.code, JSON.parse(mixed.stdout).summary]).toEqual([1, { known: 1, unknown: 1 }]);
  expect(tfpx(['diagnose'], { input: 'Warning: timeout while waiting for the QEMU agent' }).code).toBe(1);
  expect(tfpx(['diagnose'], { input: 'All is well.' }).code).toBe(2);
});
