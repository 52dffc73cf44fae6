import { describe, expect, test } from 'vitest';
import { parsePlans } from '../../../src/lint/inputs/parse-plans.ts';
import { fixOf, ISSUES } from '../../../src/providers/issues/index.ts';
import { providerOfType } from '../../../src/providers/resource-types.ts';
import { lintHcl } from '../../support/configs.ts';
import { entry, lintJson, planJson } from '../../support/made-plans.ts';
import { lintMasked } from '../../support/masking.ts';
import { withShortcuts } from '../../support/plans.ts';

const RULE = 'core/known-issue';
const issueNamed = (name: string) => ISSUES.find((issue) => issue.name === name);
const stepsOf = (path: string) => path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));

/** Nested values from dotted paths. */
function nested(flat: Record<string, unknown>) {
  const root = {};
  for (const [path, value] of Object.entries(flat)) {
    const steps = stepsOf(path);
    const holder = steps
      .slice(0, -1)
      .reduce((inner, step, at) => (inner[step] ??= typeof steps[at + 1] === 'number' ? [] : {}), root);
    holder[steps.at(-1)] = value;
  }
  return root;
}

const UNKNOWN = Symbol('unknown');
const CLONE = { 'clone.0.vm_id': 9000 };
const SCSI0 = { 'disk.0.interface': 'scsi0' };

interface Extra {
  /** What both sides have. */
  same?: Record<string, unknown>;
  /** What only the new side has. */
  also?: Record<string, unknown>;
  forces?: boolean;
  type?: string;
}

function lintLine(name: string, version: string, path: string, before, after, extra: Extra = {}) {
  const type = extra.type ?? issueNamed(name).types[0];
  const change = entry(`${type}.a`, extra.forces ? 'delete,create' : 'update', {
    before: nested({ ...extra.same, [path]: before }),
    after: nested({ ...extra.same, [path]: after === UNKNOWN ? null : after, ...extra.also }),
    after_unknown: after === UNKNOWN ? nested({ [path]: true }) : {},
    replace_paths: extra.forces ? [stepsOf(path)] : [],
  });
  return lintJson(planJson([change]), { named: [{ source: `${providerOfType(type)}/proxmox`, version }] });
}

/** The findings that come from one entry. */
const from = (name: string, { findings }) => {
  const { link, cause } = issueNamed(name);
  const words = cause.replace(/[{}]/g, '');
  return findings.filter(({ rule, help, message }) => rule === RULE && help.includes(link) && message.includes(words));
};

const forces = true;
const INIT = 'initialization.0';
const TWO_NICS = { 'network_interface.0.name': 'eth0', 'network_interface.1.name': 'eth1' };

// prettier-ignore
const LINES: [name: string, version: string, path: string, before: unknown, after: unknown, extra?: Extra][] = [
  ['default-architecture', '0.63.0', 'cpu.0.architecture', '', 'x86_64'],
  ['default-keyboard', '0.107.0', 'keyboard_layout', '', 'en-us'],
  ['default-display', '0.53.1', 'vga.0.memory', 0, null],
  ['default-agent-type', '0.107.0', 'agent.0.type', '', 'virtio'],
  ['clone-machine', '0.74.0', 'machine', '', 'q35', { same: CLONE }],
  ['clone-inherits-cloud-init', '0.92.0', `${INIT}.user_account.0.username`, 'debian', null, { same: CLONE }],
  ['clone-inherits-snippet', '0.76.0', `${INIT}.user_data_file_id`, 'local:snippets/a', null, { same: CLONE, forces }],
  ['blank-username', '0.74.0', `${INIT}.user_account.0.username`, ' ', null, { forces }],
  ['default-qcow2', '0.74.0', 'disk.0.file_format', 'raw', 'qcow2', { same: SCSI0 }],
  ['host-disk-size', '0.99.0', 'disk.0.size', 931, 8, { same: { ...SCSI0, 'disk.0.path_in_datastore': '/dev/sdb' } }],
  ['resize-undone', '0.99.0', 'disk.0.cache', 'none', 'writeback', { same: { ...SCSI0, 'disk.0.size': 8 }, also: { 'disk.0.size': 9 } }],
  ['cd-read-as-disk', '0.96.0', 'disk.0.path_in_datastore', 'iso/a.iso', null],
  ['efi-option-replaces', '0.89.0', 'efi_disk.0.pre_enrolled_keys', false, true, { forces }],
  ['efi-added-replaces', '0.97.0', 'efi_disk.0.type', null, '4m', { forces }],
  ['tpm-added-replaces', '0.90.0', 'tpm_state.0.version', null, 'v2.0', { forces }],
  ['firmware-storage-empties', '0.100.0', 'efi_disk.0.datastore_id', 'local', 'ceph'],
  ['cores-left-pending', '0.93.1', 'cpu.0.cores', 2, 4],
  ['hook-script-now-read', '0.108.0', 'hook_script_file_id', 'local:snippets/a.sh', null],
  ['disks-shuffled', '0.81.0', 'disk.0.interface', 'scsi1', 'scsi0'],
  ['clone-disk-options', '0.73.1', 'disk.0.speed.0.read', 0, 100, { same: { ...CLONE, ...SCSI0 } }],
  ['resize-restarts', '0.66.1', 'disk.0.size', 8, 16, { same: SCSI0 }],
  ['dns-wiped', '0.74.0', `${INIT}.hostname`, 'a', 'b'],
  ['names-not-sent', '0.85.0', `${INIT}.hostname`, 'a', 'b'],
  ['blank-dns', '0.85.1', `${INIT}.dns.0.domain`, ' ', null],
  ['addresses-shuffled', '0.77.0', `${INIT}.ip_config.0.ipv4.0.address`, 'dhcp', '192.0.2.2/24', { same: TWO_NICS }],
  ['clone-mount-points-replace', '0.93.1', 'mount_point.0.volume', null, 'tank', { same: CLONE, forces }],
  ['clone-mount-points', '0.92.0', 'mount_point.0.volume', null, 'tank', { same: CLONE }],
  ['new-mount-point-refused', '0.65.0', 'mount_point.0.volume', null, 'tank'],
  ['unprivileged-not-imported', '0.74.0', 'unprivileged', null, true, { forces }],
  ['devices-not-created', '0.70.0', 'device_passthrough.0.path', null, '/dev/net/tun'],
  ['root-options-not-created', '0.103.0', 'disk.0.acl', false, true],
  ['root-volume-name-rebuilt', '0.87.0', 'disk.0.quota', true, false],
  ['default-cpu-units', '0.101.1', 'cpu.0.units', 100, 1024],
  ['cpu-restarts', '0.76.1', 'cpu.0.cores', 1, 2],
  ['feature-stays-on', '0.105.0', 'features.0.nesting', true, false],
  ['features-now-read', '0.106.0', 'features.0.keyctl', true, false],
  ['download-size', '0.61.0', 'size', 700, UNKNOWN, { forces }],
  ['download-setting', '0.111.1', 'overwrite', true, false, { type: 'proxmox_download_file' }],
  ['upload-timeout-replaces', '0.29.0', 'timeout_upload', null, 1800, { forces }],
  ['upload-setting', '0.33.0', 'overwrite', null, true],
  ['source-file-touched', '0.111.1', 'source_file.0.changed', true, false, { forces }],
  ['snippet-edited', '0.111.1', 'source_raw.0.data', 'a', 'b', { forces }],
  ['foreign-acl-revoked', '0.106.0', 'acl.0.role_id', 'PVEAuditor', null],
  ['token-secret-lost', '0.74.0', 'value', 'a@pve!t=1', UNKNOWN],
  ['group-id-not-imported', '0.86.0', 'group_id', null, 'ops', { forces }],
  ['user-deleted', '0.111.1', 'user_id', 'a@pve', 'b@pve', { forces }],
  ['pool-deleted', '0.111.1', 'pool_id', 'a', 'b', { forces }],
  ['ha-stops-guest', '0.111.1', 'state', 'started', 'disabled'],
  ['ha-starts-guest', '0.111.1', 'state', 'stopped', 'started'],
  ['ha-rule-strict', '0.98.1', 'strict', null, false],
  ['bridge-deleted', '0.111.1', 'name', 'vmbr1', 'vmbr2', { forces }],
  ['address-not-deleted', '0.95.0', 'address', '192.0.2.1/24', null],
  ['node-address-deleted', '0.96.0', 'gateway', '192.0.2.1', null],
  ['sdn-setting-not-deleted', '0.85.0', 'ipam', 'pve', null],
  ['vnet-deleted', '0.111.1', 'id', 'a', 'b', { forces }],
  ['rules-replaced', '0.86.0', 'rule.0.action', null, 'DROP', { forces }],
  ['rule-option-not-deleted', '0.83.1', 'rule.0.iface', 'net0', null],
  ['ipset-order', '0.76.1', 'cidr.0.name', '192.0.2.0/24', '2001:db8::/32'],
  ['mapping-comment-encoding', '0.111.0', 'comment', 'GerÃ¤t', 'Gerät'],
  ['acme-empty-terms', '0.98.0', 'tos', '', null],
  ['metrics-default', '0.102.0', 'disable', null, false],
  ['machine-to-null', '3.0.1-rc1', 'machine', 'q35', null],
  ['agent-stays-on', '3.0.1-rc1', 'agent', 1, 0],
  ['description-stays', '3.0.1-rc3', 'desc', 'Template', null],
  ['nameserver-spelling', '3.0.1-rc8', 'nameserver', '192.0.2.1 192.0.2.2', '192.0.2.1,192.0.2.2'],
  ['inherited-mtu', '3.0.1-rc8', 'network.0.mtu', 0, 1, { same: { 'network.0.id': 0, 'network.0.model': 'virtio' } }],
  ['sata-slots-misread', '3.0.1-rc9', 'disk.0.slot', 'sata3', null],
  ['cpu-block-restarts', '3.0.2-rc01', 'cpu.0.limit', 1, 2],
  ['container-default-cores', '2.9.14', 'cores', 0, 1],
  ['container-unused-volumes', '2.9.0', 'unused.0', 'local:100/vm-100-disk-1.raw', null],
  ['guest-mount-shrunk', '3.0.2-rc07', 'mount.0.size', '1G', '512M'],
  ['guest-mount-removed', '3.0.2-rc07', 'mounts.0.mp1.0.data.0.storage', 'tank', null],
  ['guest-nic-removed', '3.0.2-rc07', 'network.0.bridge', 'vmbr0', null],
];

const CLONED = 'clone {\n vm_id = 9000\n}';
const MOUNT = 'mount_point {\n volume = "tank"\n path = "/a"\n}';
const DISK = 'disk {\n datastore_id = "tank"\n}';
const PACKED = 'decompression_algorithm = "zst"';

/** Each with arguments that look alike and are sound. */
// prettier-ignore
const BLOCKS: [name: string, version: string, body: string, sound: string][] = [
  ['clone-boot-order', '0.111.0', `${CLONED}\nboot_order = ["scsi0"]`, 'boot_order = ["scsi0"]'],
  ['clone-machine', '0.74.0', `${CLONED}\nmachine = "q35"`, CLONED],
  ['clone-mount-points-replace', '0.93.0', `${CLONED}\n${MOUNT}`, MOUNT],
  ['clone-mount-points', '0.92.0', `${CLONED}\n${MOUNT}`, CLONED],
  ['devices-not-created', '0.70.0', 'device_passthrough {\n path = "/dev/a"\n}', `${CLONED}\ndevice_passthrough {\n path = "/dev/a"\n}`],
  ['clone-features', '0.94.0', `${CLONED}\nfeatures {\n nesting = true\n}`, 'features {\n nesting = true\n}'],
  ['no-disk-block-crashes', '0.106.0', '', DISK],
  ['idmap-needs-restart', '0.107.0', 'idmap {\n type = "uid"\n}', DISK],
  ['compressed-download', '0.70.1', PACKED, `${PACKED}\noverwrite = false`],
  ['compressed-download-again', '0.111.1', `${PACKED}\noverwrite = true`, `${PACKED}\noverwrite = other.a.b`],
  ['inherited-mtu', '3.0.1-rc8', 'network {\n mtu = 1\n}', 'network {\n mtu = 1500\n}'],
  ['container-id-ignored', '3.0.1-rc7', 'vmid = 200', 'vmid = 200\nclone = "100"'],
  ['container-size-in-terabytes', '2.9.11', 'mountpoint {\n size = "1T"\n}', 'mountpoint {\n size = "1024G"\n}'],
];

test('every entry has a name of its own, and a case for each symptom', () => {
  const names = (key: string) => ISSUES.filter((issue) => issue[key]).map(({ name }) => name);
  expect(new Set(names('name')).size).toBe(ISSUES.length);
  expect(LINES.map(([name]) => name).sort()).toEqual(names('plan').sort());
  expect(BLOCKS.map(([name]) => name).sort()).toEqual(names('hcl').sort());
});

describe('in a plan', () => {
  test.each(LINES)('%s is found on %s, and not once it is fixed', (name, version, ...line) => {
    const issue = issueNamed(name);
    const result = lintLine(name, version, ...line);
    const [finding, ...others] = from(name, result);
    expect(finding && others).toEqual([]);
    if (issue.verdict) expect(result.verdict).toBe(issue.verdict);
    if (issue.impact) expect(result.impact).toBe(issue.impact);
    const fix = fixOf(issue);
    expect(finding.fixedIn?.split('@')[1]).toBe(fix);
    if (fix) expect(from(name, lintLine(name, fix, ...line))).toEqual([]);
  });

  const TWINS: typeof LINES = [
    ['download-setting', '0.111.1', 'checksum', 'aa', 'bb', { forces }],
    ['upload-setting', '0.111.1', 'file_mode', '0644', '0755', { forces }],
    ['metrics-default', '0.102.0', 'disable', true, false],
  ];

  test.each(TWINS)('what looks like %s stays real', (...line) => {
    expect(lintLine(...line).verdict).toBe('real');
  });

  test('every entry that makes noise has such a twin, and no other entry makes any', () => {
    const noisy = ISSUES.filter(({ verdict }) => verdict === 'noise').map(({ name }) => name);
    expect(TWINS.map(([name]) => name)).toEqual(noisy);
    const others = LINES.filter(
      ([name]) => !noisy.includes(name) && !/_(vm|qemu|lxc|container)$/.test(issueNamed(name).types[0]),
    );
    expect(others.filter((line) => lintLine(...line).verdict === 'noise').map(([name]) => name)).toEqual([]);
  });

  test('a hazard needs all of its symptom', () => {
    const dns = { same: { [`${INIT}.dns.0.domain`]: 'lan' } };
    expect(lintLine('dns-wiped', '0.74.0', `${INIT}.hostname`, 'a', 'b', dns).verdict).toBe('real');
    expect(lintLine('guest-mount-shrunk', '3.0.2-rc07', 'mount.0.size', '512M', '1G').verdict).toBe('real');
  });

  test('its advice takes the place of the general one for a replaced download', () => {
    const { rules } = lintLine('download-size', '0.61.0', 'size', 700, UNKNOWN, { forces });
    expect(rules).toEqual([RULE]);
  });

  async function lintEditedHostname(hiddenLine: string) {
    const text = `
  # proxmox_virtual_environment_container.a will be updated in-place
  ~ resource "proxmox_virtual_environment_container" "a" {
      ~ initialization {
          ~ hostname = "a" -> "b"
            ${hiddenLine}
        }
    }

Plan: 0 to add, 1 to change, 0 to destroy.`;
    const [plan] = await parsePlans(Buffer.from(text), 'plan.txt');
    return withShortcuts(lintMasked(plan, { named: [{ source: 'bpg/proxmox', version: '0.72.0' }] }));
  }

  test('what plan text hides makes a condition, and no hazard', async () => {
    expect((await lintEditedHostname('')).verdict).toBe('hazard');
    const hidden = await lintEditedHostname('# (1 unchanged block hidden)');
    expect(hidden.verdict).toBe('real');
    expect(hidden.finding(RULE).message).toMatch(/^If it has no dns block/);
  });
});

describe('in HCL', () => {
  const lintBlock = async (name: string, version: string | undefined, body: string) => {
    const [type] = issueNamed(name).types;
    const hcl = `resource "${type}" "a" {\n${body}\n}\n`;
    return from(name, await lintHcl(hcl, version && `${providerOfType(type)}@${version}`));
  };

  test.each(BLOCKS)('%s is found on %s', async (name, version, body, sound) => {
    const issue = issueNamed(name);
    expect((await lintBlock(name, version, body)).map(({ verdict }) => verdict)).toEqual([issue.hcl.verdict]);
    expect(await lintBlock(name, version, sound)).toEqual([]);
    if (fixOf(issue)) expect(await lintBlock(name, fixOf(issue), body)).toEqual([]);
  });

  test('with no release named, a bug that the newest has fixed is left out', async () => {
    expect(await lintBlock('clone-mount-points-replace', undefined, `${CLONED}\n${MOUNT}`)).toEqual([]);
  });
});
