// An estate: one or two groups of similar guests on an older release, in the shapes that people write.
import { bpg } from './bpg.js';
import { drawDrift } from './drift.js';
import { EDITS, weightsOf } from './edits.js';
import { drawContainer, drawMac, drawVm, takesId } from './guest.js';
import { print, raw, requirement } from './hcl.js';
import { releaseOf } from './releases.js';
import { SHAPES, joinFiles } from './shapes.js';
import { telmate } from './telmate.js';

const RELEASES = {
  'telmate@2.9.14': 6,
  'telmate@3.0.1-rc1': 2,
  'telmate@3.0.1-rc4': 2,
  'telmate@3.0.1-rc6': 2,
  'telmate@3.0.1-rc8': 2,
  'bpg@0.46.6': 1,
  'bpg@0.68.1': 1,
  'bpg@0.82.0': 1,
};
// How the guests of one group differ.
const DIFFERENCES = [
  'grow a disk',
  'grow a disk',
  'add a disk',
  'add a disk',
  "change a disk's option",
  'change memory',
  'change cores',
  'add a NIC',
  'change a NIC',
  'change tags',
  'change start-up',
];

// For each resource type: what outputs read, and what people put into `ignore_changes`.
const USES = {
  proxmox_vm_qemu: [
    {
      name: 'name',
      id: 'id',
      vmid: 'vmid',
      address: 'default_ipv4_address',
      host: 'ssh_host',
      mac: 'network[0].macaddr',
      memory: 'memory',
      node: 'target_node',
    },
    ['network', 'network', 'disk', 'disks', 'ciuser', 'sshkeys', 'desc', 'boot', 'tags', 'ipconfig0'],
  ],
  proxmox_lxc: [
    { name: 'hostname', id: 'id', vmid: 'vmid', mac: 'network[0].hwaddr' },
    ['network', 'description', 'tags'],
  ],
  proxmox_virtual_environment_vm: [
    { name: 'name', vmid: 'vm_id', addresses: 'ipv4_addresses', mac: 'network_device[0].mac_address' },
    ['clone', 'initialization', 'started', 'network_device', 'tags'],
  ],
  proxmox_virtual_environment_container: [
    { name: 'initialization[0].hostname', id: 'id', vmid: 'vm_id' },
    ['initialization', 'started'],
  ],
};

function sibling(r, first, release, n) {
  const guest = structuredClone(first);
  for (const edit of r.some(r.int(0, 2), DIFFERENCES)) EDITS[edit][1](r, guest, release);
  for (const nic of guest.nics) nic.mac &&= drawMac(r);
  for (const address of guest.login?.addresses ?? [])
    address.ip = address.ip.replace(/\d+(?=\/)/, (host) => Number(host) + n);
  return { ...guest, name: first.name.replace(/\d+$/, n + 1), vmid: first.vmid + n };
}

function drawGroup(r, name, vmid, release, versions) {
  const shape = r.weighted(weightsOf(SHAPES));
  // Ids are always given: Terraform creates guests in parallel, and they would race for the next free one.
  const first = {
    ...(r.chance(0.82) ? drawVm(r, `${name}-1`, release) : drawContainer(r, `${name}-1`, release)),
    vmid,
  };
  if (!takesId(first, release)) return drawGroup(r, name, vmid, release, versions);
  first.style.waits = r.chance(0.15);
  const guests = [
    first,
    ...Array.from({ length: shape === 'variables' ? 0 : r.pick(0, 1, 1, 2) }, (_, n) =>
      sibling(r, first, release, n + 1),
    ),
  ];
  const resources = guests.map((guest) => ({ telmate, bpg })[release.family](guest, release));
  const [{ type, body }] = resources;
  const [readable, ignorable] = [Object.fromEntries(r.some(r.int(1, 3), Object.entries(USES[type][0]))), USES[type][1]];
  const ignored = r.chance(0.45)
    ? [
        ...new Set(
          r.some(
            r.int(1, 3),
            ignorable.filter((key) => body[key] !== undefined),
          ),
        ),
      ]
    : [];
  const extra = ignored.length ? { lifecycle: { ignore_changes: ignored.map(raw) } } : {};
  const { files, instances, all, isModule } = SHAPES[shape][1](r, {
    type,
    name,
    bodies: resources.map((resource) => resource.body),
    extra,
    versions,
    readable,
  });
  const outputs = Object.entries(r.chance(0.7) ? readable : {}).map(([output, attribute]) => {
    const path = isModule ? output : attribute;
    return [
      `output "${name}_${output}"`,
      { value: raw(r.pick(`${instances[0]}.${path}`, `[for guest in ${all} : guest.${path}]`)) },
    ];
  });
  const about = `${guests.length} ${first.kind} as ${shape}${ignored.length ? `, ignoring ${ignored.join(', ')}` : ''}`;
  return { guests, about, files: joinFiles(files, { 'outputs.tf': Object.fromEntries(outputs) }) };
}

export function estateCase(r) {
  const release = releaseOf(r.weighted(RELEASES));
  const versions = requirement(r.pick(release.source, release.source.replace('telmate', 'Telmate')), release.version);
  const groups = r
    .some(r.pick(1, 1, 2), ['web', 'db', 'node', 'edge'])
    .map((name, n) => drawGroup(r, name, 200 + 100 * n, release, versions));
  const drifted = r.maybe(0.35, ...groups.flatMap((group) => group.guests));
  // Dumps tell neither the node nor the power state, so a migration could not know of drift in those.
  const drift = [drifted && drawDrift(r, drifted, drifted.vmid)].find((drawn) => drawn?.steps[0].call);
  const files = joinFiles(
    { [r.pick('main.tf', 'versions.tf')]: { ...versions, 'provider "proxmox"': {} } },
    ...groups.map((group) => group.files),
  );
  const about = [...groups.map((group) => group.about), drift && `drift in ${drift.name} of ${drifted.vmid}`]
    .filter(Boolean)
    .join('; ');
  return {
    release,
    needs: [release],
    spec: {
      about: `${release.version}: ${about}.`,
      applied: true,
      dumps: true,
      prepare: [{ pve: release.pve }],
      between: drift?.steps,
    },
    files: Object.fromEntries(
      Object.entries(files)
        .map(([path, body]) => [path, print(body)])
        .filter(([, text]) => text),
    ),
  };
}
