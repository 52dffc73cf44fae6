import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { CATALOGUE } from '../../src/diagnose/catalogue/index.ts';
import { spell, TERRAFORM } from '../../src/rules/phrase.ts';
import { pulumiDialect } from '../../src/rules/pulumi/dialect.ts';
import { Masker } from '../../src/util/masker.ts';
import { recording } from '../support/folders.ts';
import { boxed, diagnosisOf } from '../support/logs.ts';

const [QEMU, LXC] = ['proxmox_vm_qemu.a', 'proxmox_lxc.a'];
const [VM, CT, FILE] = ['vm', 'container', 'file'].map((name) => `proxmox_virtual_environment_${name}.a`);
const bpg = (code, reason) => `error: received an HTTP ${code} response - Reason: ${reason}`;
const panic = (text) => `panic: interface conversion: interface {} is ${text}`;

/** The id, a message and its resource. Then, for some, a release with the `fixedIn` that it gets. */
const SAMPLES = [
  ['memory-string-crash', panic('string, not float64'), QEMU, 'telmate@2.9.14', 'telmate@3.0.1-rc1'],
  ['guest-list-crash', panic('nil, not []interface {}'), QEMU, 'telmate@2.9.11', 'telmate@3.0.1-rc1'],
  ['rootfs-crash', 'panic: assignment to entry in nil map', LXC],
  ['provider-crash', 'Plugin did not respond', QEMU, 'telmate@2.9.14', undefined],
  ['provider-crash', panic('string, not float64'), QEMU, 'telmate@3.0.2-rc07', undefined],
  ['provider-crash', panic('nil, not map[string]interface {}'), VM, 'bpg@0.46.6', 'bpg@0.59.0'],
  ['other-provider-crash', 'Plugin did not respond', 'helm_release.a'],
  [
    'response-not-decoded',
    'json: cannot unmarshal string into Go struct field GetResponseData.data.memory of type int',
    VM,
    'bpg@0.38.0',
    'bpg@0.38.1',
  ],
  [
    'unknown-guest-option',
    "proxmox provider received an unknown: Proxmox API returned new parameter 'host-managed' we cannot process",
    LXC,
  ],
  ['state-unreadable', 'missing expected [', QEMU],
  ['other-state-unreadable', 'a bool is required', 'aws_instance.a'],
  ['state-from-newer-release', 'Resource instance managed by newer provider version', VM],
  [
    'provider-not-found',
    'Failed to query available provider packages\n\nprovider registry registry.terraform.io does not have a\nprovider named registry.terraform.io/hashicorp/proxmox',
  ],
  [
    'no-matching-release',
    'Failed to query available provider packages\n\nfor provider telmate/proxmox: no available releases match the given constraints ~> 3.0',
  ],
  ['argument-of-other-release', 'Unsupported argument', QEMU],
  [
    'vanished-after-create',
    'Provider produced inconsistent result after apply\n\nRoot object was present, but now absent.',
    QEMU,
  ],
  ['inconsistent-result', 'Provider produced inconsistent result after apply', VM],
  ['inconsistent-plan', 'Provider produced inconsistent final plan', VM],
  ['no-guest-address', 'remote-exec provisioner error\n\nhost for provisioner cannot be empty', 'null_resource.a'],
  ['empty-address-list', `Invalid index\n\n    │ ${VM}.ipv4_addresses is empty list of list of string`],
  ['state-locked', 'Error acquiring the state lock\n\nError message: x509: certificate has expired'],
  [
    'vm-monitor-privilege',
    'permissions for user/token a@pve are not sufficient, these are missing: [VM.Monitor]',
    undefined,
    'telmate@3.0.2-rc03',
    'telmate@3.0.2-rc04',
  ],
  ['minimum-privileges', 'permissions for user/token a@pve are not sufficient, these are missing: [Sys.Modify]'],
  ['privilege-separation', 'user does not exist or has insufficient permissions: cannot retrieve user list'],
  ['login-malformed', 'your API TokenID username should contain a !, check your API credentials'],
  ['login-refused', '401 authentication failure'],
  [
    'container-needs-root',
    bpg(403, 'Permission check failed (mount point type bind is only allowed for root@pam)'),
    CT,
  ],
  ['needs-root', bpg(500, "only root can set 'hugepages' config"), VM, 'bpg@0.51.0', 'bpg@0.52.0'],
  ['privilege-missing', '403 Permission check failed (/sdn/zones/localnetwork/vmbr0, SDN.Use)', QEMU],
  ['wrong-node-name', '596 tls_process_server_certificate: certificate verify failed', QEMU],
  ['certificate-untrusted', 'Get "https://pve:8006/api2/json": x509: certificate signed by unknown authority'],
  ['wrong-api-url', "501 no such file '/cluster/resources'", QEMU],
  ['ssh-login', 'failed to open SSH client: unable to authenticate user "" over SSH', FILE],
  ['ssh-command', 'error transferring file: sudo: a password is required', FILE, 'bpg@0.68.1', undefined],
  ['content-type', 'the datastore "local" does not support content type "snippets"', FILE],
  ['file-exists', 'File already exists in the datastore, it was created outside of Terraform', FILE],
  ['download-failed', 'Error initiating file download', FILE],
  ['volume-id', '500 Only root can pass arbitrary filesystem paths.', LXC],
  ['template-on-other-node', "500 can't clone to non-shared storage 'local-lvm'", QEMU],
  ['storage-missing', bpg(500, "storage 'local-lvm' does not exist"), VM],
  ['format-unsupported', "unable to create VM 100 - unsupported format 'qcow2'", VM, 'bpg@0.68.1', 'bpg@0.74.1'],
  [
    'volume-exists',
    bpg(500, `lvcreate 'pve/vm-7-cloudinit' error: Logical Volume "vm-7-cloudinit" already exists`),
    VM,
  ],
  ['volume-exists', "500 zfs error: cannot create 'tank/vm-7-disk-0': dataset already exists", QEMU],
  ['storage-full', "500 zfs error: cannot create 'tank/vm-7-disk-0': out of space", QEMU],
  ['guest-locked', '500 VM is locked (backup)', QEMU],
  ['no-quorum', bpg(500, 'cluster not ready - no quorum?'), VM],
  ['volume-missing', bpg(500, "volume 'nfs:100/vm-100-disk-0.raw' does not exist"), VM, 'bpg@0.82.0', 'bpg@0.89.1'],
  ['disk-shrunk', '500 shrinking disks is not supported', QEMU],
  ['disk-not-owned', 'Cannot resize ceph:base-9-disk-0/vm-1-disk-0 in VM 1, it is not owned by this VM!', VM],
  ['disk-detached', 'Defined disk interface not supported. Interface was , but only [ide scsi] are supported', VM],
  ['boot-disk-removed', 'cannot delete boot disk "scsi0"', VM],
  ['restart-forbidden', 'the QEMU guest needs to be rebooted', QEMU, 'telmate@3.0.2-rc08', 'telmate@3.0.2-rc09'],
  ['efi-disk-resized', 'resizing of efidisks is not supported', VM, 'bpg@0.46.6', 'bpg@0.53.1'],
  [
    'drive-not-hotplugged',
    bpg(400, "Parameter verification failed. (scsi0: hotplug problem - can't unplug bootdisk 'scsi0')"),
    VM,
    'bpg@0.82.0',
    'bpg@0.89.0',
  ],
  ['guest-deleted', "vm '104' not found", LXC],
  ['template-not-found', "vm 'debian-12' not found", QEMU],
  ['agent-not-running', '500 QEMU guest agent is not running', QEMU, 'telmate@3.0.2-rc04', 'telmate@3.0.2-rc05'],
  [
    'id-taken',
    '500 unable to create VM 101: config file already exists',
    QEMU,
    'telmate@3.0.1-rc4',
    'telmate@3.0.1-rc5',
  ],
  ['lock-timeout', "clone failed: can't lock file '/var/lock/pve-manager/pve-storage-a' - got timeout", VM],
  ['already-running', '500 CT 200 already running', LXC, 'telmate@3.0.1-rc6', 'telmate@3.0.1-rc8'],
  ['not-shut-down', '500 VM 100 is running - destroy failed', QEMU, 'telmate@3.0.2-rc04', 'telmate@3.0.2-rc05'],
  ['guest-protected', "500 can't remove VM 100 - protection mode enabled", QEMU],
  [
    'guest-on-other-node',
    "500 Configuration file 'nodes/b/qemu-server/100.conf' does not exist",
    QEMU,
    'telmate@3.0.1-rc6',
    'telmate@3.0.1-rc7',
  ],
  ['already-in-pool', bpg(500, 'VM 100 is already a pool member'), VM, 'bpg@0.82.0', 'bpg@0.86.0'],
  ['already-in-pool', bpg(500, 'VM 100 is already a pool member'), VM, 'bpg@0.111.1', undefined],
  [
    'task-warnings',
    'error waiting for container created: task failed with exit code: WARNINGS: 1',
    CT,
    'bpg@0.82.0',
    'bpg@0.99.0',
  ],
  ['ssh-key-invalid', '500 SSH public key validation error', QEMU],
  [
    'unknown-parameter',
    '400 Parameter verification failed., error status: {"errors":{"pool":"property is not defined in schema"}}',
    QEMU,
    'telmate@3.0.1-rc1',
    'telmate@3.0.1-rc2',
  ],
  ['name-invalid', bpg(400, 'Parameter verification failed. (name: value does not look like a valid DNS name)'), VM],
  ['boot-order', "500 invalid bootorder: device 'net0' does not exist", QEMU],
  ['ha-groups', '500 invalid parameter: ha groups have been migrated to rules', QEMU],
  [
    'cdrom-set-and-deleted',
    bpg(400, "(delete: you can't use '-ide3' and -delete ide3' at the same time)"),
    VM,
    'bpg@0.68.1',
    'bpg@0.71.0',
  ],
  ['start-failed', 'start failed: QEMU exited with code 1', VM],
  ['parameter-refused', '400 Parameter verification failed.', QEMU],
  ['api-unreachable', 'Get "https://pve:8006/api2/json/version": dial tcp: connect: connection refused'],
  ['upload-cut-off', 'Post "https://pve:8006/api2/json/nodes/a/storage/local/upload": write: broken pipe', FILE],
  ['timed-out', 'vm locked, could not obtain config', QEMU],
  ['create-stalls', 'Still creating after 9 minutes', QEMU],
];

test.each(SAMPLES.map((row) => [...row, undefined, undefined, undefined].slice(0, 5)))(
  '%s: %s',
  async (id, message, address, release, fixedIn) => {
    const [summary, ...detail] = message.split('\n');
    const { errors } = await diagnosisOf(boxed(summary, address, detail.join('\n')), release);
    expect(errors.map((error) => [error.id, release && error.fixedIn])).toEqual([[id, fixedIn]]);
    expect(errors[0].fix).not.toBe('');
  },
);

test('every error that a real provider gave in a recording is known', async () => {
  const logs = fastGlob
    .sync('*/outcome.json', { cwd: recording('plans'), absolute: true })
    .map((path) => JSON.parse(readFileSync(path, 'utf8')).error)
    .filter((error) => error?.includes('Error: '));
  const { errors } = await diagnosisOf(logs.join('\n╵\n'));
  expect([logs.length > 10, errors.filter(({ id }) => !id)]).toEqual([true, []]);
});

test('every known error has a sample, and an id of its own', () => {
  expect(CATALOGUE.map(({ id }) => id).sort()).toEqual([...new Set(SAMPLES.map(([id]) => id))].sort());
});

test.each([
  ['401 Unauthorized', 'helm_release.a'],
  ['context deadline exceeded', 'kubernetes_namespace.a'],
  ['Unsupported argument', 'aws_instance.a'],
  ['Failed to query available provider packages: x509: certificate signed by unknown authority', undefined],
  ['Incorrect attribute value type\nInappropriate value for attribute "memory": a number is required.', QEMU],
  ['Invalid index\nThe given key does not identify an element in this collection value.', VM],
  ['VM 401 has a problem of its own', VM],
])('a look-alike stays unknown: %s', async (message, address) => {
  const [summary, detail] = message.split('\n');
  const { summary: counts } = await diagnosisOf(
    `${VM}: Refreshing state... [id=1]\n${boxed(summary, address, detail)}`,
  );
  expect(counts).toEqual({ known: 0, unknown: 1 });
});

const phrasesOf = (entries) => entries.flatMap(({ cause, fix }) => [cause, fix]).filter(Boolean);

test('no advice looks like a secret, so none of it is masked', () => {
  const phrases = phrasesOf(CATALOGUE.flatMap((known) => [known, ...(known.variants ?? [])]));
  const texts = phrases.flatMap((phrase) => [TERRAFORM, pulumiDialect('vm')].map((dialect) => spell(phrase, dialect)));
  expect(texts.filter((text) => new Masker({}).mask(text) !== text)).toEqual([]);
});

test('no advice that a user of Pulumi can get names a command for Terraform', () => {
  const reachable = CATALOGUE.filter(({ tool, provider }) => !tool && provider !== 'telmate').flatMap((known) => [
    known,
    ...(known.variants ?? []).filter(({ provider }) => provider !== 'telmate'),
  ]);
  const texts = phrasesOf(reachable).map((phrase) => spell(phrase, pulumiDialect('vm')));
  expect(texts.filter((text) => /terraform|tfpx (upgrade|lint-config)/i.test(text))).toEqual([]);
});

test('no pattern has a repeat without a bound', () => {
  const patterns = CATALOGUE.flatMap(({ pattern, variants = [] }) => [
    pattern,
    ...variants.flatMap(({ when }) => when ?? []),
  ]);
  expect(patterns.filter(({ source }) => /[*+]|,\}/.test(source.replace(/\\./g, '')))).toEqual([]);
});
