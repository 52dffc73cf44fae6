import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { has } from '../../src/providers/bpg/releases.ts';
import { PROVIDERS } from '../../src/providers/index.ts';
import { recordedVersions, releaseOf } from '../../src/providers/releases.ts';
import { loadSchema, withAttributesAsBlocks } from '../../src/providers/schema.ts';
import { diffConfigs } from '../../src/pve/diff.ts';
import { configOfFacts, guestFromPve } from '../../src/pve/facts.ts';
import { isJsonObject, isZero } from '../../src/util/json.ts';
import { casesIn, recording } from '../support/folders.ts';
import { readJson } from '../support/plans.ts';

function guestsIn(...folder: string[]) {
  const file = recording(...folder, 'world.json');
  const { guests = {}, ha = {} } = existsSync(file) ? readJson(file) : {};
  return Object.entries(guests).map(([vmid, { config, pending, node, pool, status }]) => {
    const entries = Object.entries({ ...config, ...pending }).filter(([, value]) => value !== null);
    const facts = guestFromPve(Object.fromEntries(entries.map(([key, value]) => [key, String(value)])));
    return { ...facts, vmid: Number(vmid), node, pool, running: status === 'running', ha: ha[vmid] };
  });
}

async function storedBy(release, guest, more = {}) {
  const provider = PROVIDERS[release.provider];
  const schema = loadSchema(release).resources.get(provider.types[guest.kind]);
  return provider.stored({ release, schema, guest, ...more });
}

const RELEASES = ['telmate', 'bpg'].flatMap((provider) =>
  recordedVersions(provider).map((version) => ({ provider, version })),
);

/** No value here is a default of PVE's or of a provider, so none can come back by chance. */
const UNUSUAL = [
  {
    ...{ name: 'all', description: 'Notes', agent: '1', memory: '3072', balloon: '1024', bios: 'ovmf', kvm: '0' },
    ...{ machine: 'q35', ostype: 'win11', scsihw: 'pvscsi', boot: 'order=scsi0;net0', hotplug: 'disk', args: '-x' },
    ...{ tags: 'a;b', tablet: '0', protection: '1', onboot: '1', acpi: '0', keyboard: 'de', hookscript: 'nfs:s/h.sh' },
    ...{ cpu: 'EPYC,flags=+aes;-pcid', cores: '3', sockets: '2', vcpus: '5', numa: '1', cpulimit: '2' },
    ...{ cpuunits: '77', affinity: '0-3', startup: 'order=2,up=10,down=20', hugepages: '2', ivshmem: 'size=8' },
    ...{ ciuser: 'ops', ciupgrade: '0', cicustom: 'user=nfs:s/u.yml', nameserver: '10.0.0.2 10.0.0.3' },
    ...{ searchdomain: 'lan', sshkeys: 'ssh-ed25519%20AAAA%20ops%0A', ipconfig0: 'ip=10.0.0.5/24,gw=10.0.0.1' },
    scsi0: 'tank:vm-1-disk-0,aio=native,cache=writeback,discard=on,iothread=1,mbps_rd=50,size=9G,ssd=1',
    ...{ ide3: 'tank:vm-1-cloudinit,media=cdrom', ide2: 'local:iso/a.iso,media=cdrom' },
    ...{ efidisk0: 'tank:vm-1-disk-1,efitype=4m,size=1M', tpmstate0: 'tank:vm-1-disk-2,size=4M,version=v2.0' },
    net0: 'e1000=BC:24:11:00:00:01,bridge=vmbr3,firewall=1,mtu=1400,queues=2,rate=5,tag=7',
    ...{ usb0: 'host=1234:5678,usb3=1', usb1: 'host=1-2', hostpci0: '0000:03:00,pcie=1,rombar=0', serial0: 'socket' },
    ...{ rng0: 'source=/dev/hwrng,max_bytes=64,period=500', vga: 'qxl,memory=32', watchdog: 'ib700,action=reset' },
    smbios1: 'uuid=00000000-0000-4000-8000-000000000001,serial=U04x,base64=1',
  },
  {
    ...{ hostname: 'all', description: 'Notes\n', arch: 'arm64', cmode: 'shell', console: '0', tty: '4', tags: 'a;b' },
    ...{ cores: '3', cpulimit: '2', cpuunits: '77', memory: '768', swap: '64', onboot: '1', unprivileged: '1' },
    ...{ ostype: 'alpine', protection: '1', nameserver: '10.0.0.2', searchdomain: 'lan', startup: 'order=2,up=10' },
    ...{ features: 'fuse=1,keyctl=1,mount=cifs;nfs,nesting=1', hookscript: 'nfs:s/h.sh' },
    rootfs: 'tank:subvol-1-disk-0,size=6G',
    mp0: 'tank:subvol-1-disk-1,acl=1,backup=1,mp=/data,quota=1,size=2G',
    net0: 'name=eth0,bridge=vmbr3,firewall=1,gw=10.0.0.1,hwaddr=BC:24:11:00:00:02,ip=10.0.0.6/24,mtu=1400,rate=5,tag=7',
  },
].map((entries) => ({ ...guestFromPve(entries), vmid: 1, node: 'pve2', pool: 'prod', running: false }));

const recorded = ['plans', 'upgrades'].flatMap((kind) => casesIn(kind).flatMap((name) => guestsIn(kind, name)));
const GUESTS = [...new Map([...recorded, ...UNUSUAL].map((guest) => [JSON.stringify(guest.entries), guest])).values()];

/** What does not come back: `-key` is lost, `+key` is made up, and `key.option` differs. */
function roundTrip(release, guest, stored) {
  const provider = PROVIDERS[release.provider];
  const read = provider.fields(provider.types[guest.kind], release).read(stored, 'stored');
  const config = configOfFacts(guest);
  if (guest.ha) config.entries.set('hastate', guest.ha.state).set('hagroup', guest.ha.group ?? '');
  return diffConfigs(config, read).flatMap(({ key, before, after, fields }) => {
    const name = (before ?? after).kind ?? key.replace(/\d+$/, '');
    if (before === undefined || after === undefined) return [`${before === undefined ? '+' : '-'}${name}`];
    // Most attributes name a storage, and not the volume on it.
    return fields.length === 0
      ? [name]
      : fields.flatMap((field) => (field === 'volume' && !after.volume ? [] : `${name}.${field}`));
  });
}

function outsideSchema(schema, values) {
  return Object.entries(values).flatMap(([name, value]) => {
    if (value === undefined || schema.attributes.has(name)) return [];
    const nested = schema.blocks.get(name);
    return nested ? [value ?? []].flat().flatMap((block) => outsideSchema(nested, block)) : [name];
  });
}

describe.each(RELEASES)('$provider $version, with no HCL and no earlier state', (release) => {
  test('reads back what it stores, but for what the release has no words for', async () => {
    const lost = { vm: new Set(), container: new Set() };
    for (const guest of GUESTS)
      for (const what of roundTrip(release, guest, await storedBy(release, guest))) lost[guest.kind].add(what);
    expect([lost.vm, lost.container].map((all) => [...all].sort().join(' '))).toMatchSnapshot();
  });

  test.each(UNUSUAL)('a $kind with every setting loses only these', async (guest) => {
    const stored = await storedBy(release, guest);
    const schema = loadSchema(release).resources.get(PROVIDERS[release.provider].types[guest.kind]);
    expect(outsideSchema(withAttributesAsBlocks(schema), stored)).toEqual([]);
    expect(roundTrip(release, guest, stored).sort().join(' ')).toMatchSnapshot();
  });
});

/** The paths at which two states differ, other than in how they spell "unset". */
function differences(one, other, path = '') {
  if (one === other || (isZero(one) && isZero(other))) return [];
  if (Array.isArray(one) && Array.isArray(other) && one.length === other.length)
    return one.flatMap((inner, at) => differences(inner, other[at], path));
  if (!isJsonObject(one) && !isJsonObject(other)) return [path.slice(1)];
  return Object.keys({ ...one, ...other }).flatMap((name) =>
    differences(one?.[name], other?.[name], `${path}.${name}`),
  );
}

/** Where `stored` does not follow the real refresh, and why. */
const DEPARTURES = {
  // A refresh leaves it unset unless the HCL has it. It is computed, so no plan shows that.
  vmid: (release) => release.provider === 'telmate',
  // State may lack it, and the provider then goes by the default.
  agent_timeout: (_, real) => real.agent_timeout === null,
  // It is computed, and these releases neither read nor send it.
  'initialization.upgrade': (release) => has(release, 'ignoresUpgradeFlag'),
  // Only the API tells of pending changes.
  reboot_required: (_, real) => real.reboot_required,
  // The provider ignores a line end after the last key.
  sshkeys: (_, real, stored) => stored.sshkeys === `${real.sshkeys}\n`,
};

/** In these the refresh hides, repeats or makes up a drive. `stored` gives those that the guest has. */
const MISREAD_DRIVES = [
  'bpg-disk-detached-by-hand',
  'bpg-undeclared-boot-disk',
  'bpg-undeclared-disk-detached',
  'telmate-boot-disk-read-away',
  'telmate-hidden-disk-declared-small',
  'telmate-phantom-sata-disks-false-loss',
  'telmate-undeclared-disk-hidden',
];

test('gives what the real provider stored, for each recorded refresh', async () => {
  const [wrong, versions] = [[], new Set()];
  for (const name of casesIn('plans')) {
    if (!['labels.json', 'plan.json', 'terraform.tfstate'].every((file) => existsSync(recording('plans', name, file))))
      continue;
    const labels = readJson(recording('plans', name, 'labels.json'));
    const release = releaseOf(labels.provider, labels.version);
    const provider = PROVIDERS[release.provider];
    const { resources } = readJson(recording('plans', name, 'terraform.tfstate'));
    const priors = resources.flatMap(({ instances }) => instances.map(({ attributes }) => attributes));
    for (const { type, change } of readJson(recording('plans', name, 'plan.json')).resource_changes ?? []) {
      const real = Object.values(provider.types).includes(type) && change.before;
      const guest = real && guestsIn('plans', name).find(({ vmid }) => vmid === provider.vmidOf(real));
      const prior = guest && priors.find((each) => provider.vmidOf(each) === guest.vmid);
      // A state from another release is upgraded first.
      if (!prior || Object.keys(prior).sort().join() !== Object.keys(real).sort().join()) continue;
      const stored = await storedBy(release, guest, { prior });
      const paths = differences(stored, real).filter(
        (path) => !(DEPARTURES[path] ?? DEPARTURES[path.split('.')[0]])?.(release, real, stored),
      );
      const isExcused = (path: string) => path.startsWith('disk') && MISREAD_DRIVES.includes(name);
      wrong.push(...paths.filter((path) => !isExcused(path)).map((path) => `${name}: ${path}`));
      versions.add(release.version);
    }
  }
  expect(wrong).toEqual([]);
  expect(versions.size).toBeGreaterThanOrEqual(12);
});

describe('a setting with several names', () => {
  const release = { provider: 'telmate', version: '3.0.2-rc09' };
  const [vm] = UNUSUAL;

  test('gets the newest', async () => {
    const stored = await storedBy(release, vm);
    expect(stored).toMatchObject({ description: 'Notes', desc: undefined, cores: 0, cpu: [{ cores: 3 }] });
  });

  test('keeps the older one that the state has, and the newer one its default', async () => {
    const prior = { desc: 'Old', description: 'Managed by Terraform.', cores: 1, cpu: [] };
    const stored = await storedBy(release, vm, { prior });
    expect(stored).toMatchObject({ desc: 'Notes', description: 'Managed by Terraform.', cores: 3, cpu: undefined });
  });
});

test.each([
  ['telmate', '2.9.11', 'qemu_os', 'l26'],
  ['telmate', '2.9.14', 'qemu_os', undefined],
  ['telmate', '3.0.1-rc4', 'desc', undefined],
  ['telmate', '3.0.1-rc6', 'desc', 'Managed by Terraform.'],
  ['telmate', '3.0.2-rc07', 'desc', undefined],
  ['telmate', '3.0.1-rc8', 'cores', 1],
  ['telmate', '3.0.2-rc07', 'cores', undefined],
  ['telmate', '3.0.2-rc07', 'cpu.cores', 1],
  ['bpg', '0.82.0', 'cpu.units', 1024],
  ['bpg', '0.86.0', 'cpu.units', 100],
  ['bpg', '0.111.1', 'cpu.units', undefined],
])('in %s %s, the default of %s is %s', (provider, version, path, value) => {
  const { fields, types } = PROVIDERS[provider];
  expect(fields(types.vm, { provider, version }).defaultAt(path)).toBe(value);
});
