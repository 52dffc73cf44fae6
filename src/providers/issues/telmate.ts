import { linksInto } from '../span.ts';
import { CONTAINER_TYPE, VM_TYPE } from '../telmate/device-fields.ts';
import { TELMATE } from '../telmate/releases.ts';
import { commitsOf, removed, type Issue } from './issue.ts';

const REPOSITORY = 'Telmate/terraform-provider-proxmox';
const commit = commitsOf(REPOSITORY);
const lxc = linksInto(REPOSITORY, 'proxmox/Internal/resource/guest/lxc/');
const api = linksInto('Telmate/proxmox-api-go', 'proxmox/');

const VM = [VM_TYPE];
const CONTAINER = [CONTAINER_TYPE];
const LXC_GUEST = ['proxmox_lxc_guest'];
const IF_MEANT = 'If you mean it, pass --allow with this address.';

export const TELMATE_ISSUES: readonly Issue[] = [
  {
    name: 'machine-to-null',
    types: VM,
    releases: { before: '3.0.1-rc2' },
    link: commit('4ebb480'),
    plan: removed(/^machine$/),
    cause: 'This release shows a machine type that the template or Proxmox VE has set as a removal in every plan.',
    fix: 'Write the type that the VM has in machine.',
  },
  {
    name: 'agent-stays-on',
    types: VM,
    releases: TELMATE.keepsAgent,
    link: commit('e44c272'),
    plan: removed(/^agent$/),
    cause: 'This release cannot turn the guest agent off.',
    fix: 'Write agent = 1, or turn it off in Proxmox VE.',
  },
  {
    name: 'description-stays',
    types: VM,
    releases: { from: '2.9.12', before: TELMATE.sendsEmptyValues.from },
    link: commit('fd1f866'),
    plan: removed(/^desc$/),
    cause: 'This release cannot clear a description, such as the one that a clone gets from its template.',
    fix: 'Write a description, or clear it in Proxmox VE.',
  },
  {
    name: 'nameserver-spelling',
    types: VM,
    releases: TELMATE.respellsNameservers,
    link: commit('2dc8e79'),
    plan: { path: /^nameserver$/, before: /^[^,]+ [^,]+$/, after: /,| {2}/ },
    cause: 'This release reads name servers back joined by single spaces, and compares the text.',
    fix: 'Join them with single spaces.',
  },
  {
    name: 'inherited-mtu',
    types: VM,
    releases: TELMATE.dropsInheritedMtu,
    link: commit('d73a3ee'),
    plan: { path: /^network\.mtu$/, after: 1 },
    hcl: { path: 'network.*.mtu', is: 1, verdict: 'noise' },
    cause: "This release never sends mtu = 1, so the NIC does not take the bridge's MTU, and the diff returns.",
    fix: "Write the bridge's MTU as a number.",
  },
  {
    name: 'sata-slots-misread',
    types: VM,
    releases: TELMATE.misreadsListedSlots,
    link: commit('e2d44f4'),
    plan: { path: /^disk\.slot$/, before: /^sata[345]$/, after: 'unset' },
    cause: 'This release reads the drive on sata2 back again as sata3 to sata5, which the VM may not have.',
    fix: 'Use the disks block.',
  },
  {
    name: 'cpu-block-restarts',
    types: VM,
    releases: { from: TELMATE.hasCpuBlock.from, upTo: TELMATE.listsCpuRestarts.upTo },
    link: commit('f8cb4c8'),
    plan: { path: /^cpu\.(limit|units)$/, before: 'set', forces: false, beside: { cores: 'unchanged' } },
    cause:
      'This release restarts the VM for any change in the cpu block, also one that Proxmox VE makes while it runs.',
    fix: 'To avoid the restart, run qm set first, then write the same here.',
  },
  {
    name: 'container-default-cores',
    types: CONTAINER,
    releases: { before: '3.0.1-rc1' },
    link: commit('77f2240'),
    plan: { path: /^cores$/, before: 'unset', after: 1 },
    cause: 'This release defaults cores to 1, which limits a container that may use all cores.',
    fix: 'Add cores to ignore_changes.',
  },
  {
    name: 'container-unused-volumes',
    types: CONTAINER,
    releases: { before: '2.9.1' },
    link: commit('c3cda62'),
    plan: removed(/^unused$/),
    cause: "This release takes the container's unused volumes for an argument, and plans to remove them.",
    fix: 'Add unused to ignore_changes.',
  },
  {
    name: 'container-id-ignored',
    types: CONTAINER,
    releases: { from: '3.0.1-rc7', upTo: '3.0.1-rc7' },
    link: commit('9ac5cab'),
    hcl: { path: 'vmid', is: 'set', verdict: 'hazard' },
    when: [{ path: 'clone', is: 'unset', clause: 'it is no clone' }],
    cause: 'This release gives a new container the next free id, whatever vmid says, so every later plan replaces it.',
    fix: 'Create no container with this release.',
  },
  {
    name: 'container-size-in-terabytes',
    types: CONTAINER,
    releases: { from: '2.9.0', before: '2.9.14' },
    link: commit('f089715'),
    hcl: { path: 'mountpoint.*.size', is: /^[\d.]+T$/, verdict: 'hazard' },
    cause: 'This release rejects a size in T, so no plan can be made.',
    fix: 'Write it in G.',
  },

  // proxmox_lxc_guest, which tfpx has no model of
  {
    name: 'guest-mount-shrunk',
    types: LXC_GUEST,
    releases: {},
    link: api('898857dc25c5', 'config__lxc__mount.go#L922'),
    plan: { path: /^(mount|mounts\.mp\d+\.data)\.size$/, trend: 'down', beside: { slot: 'unchanged' } },
    verdict: 'hazard',
    impact: 'loss',
    cause:
      'For a smaller size the provider stops the container, detaches the volume and puts an empty one in its place.',
    fix: `Write the size that the volume has. ${IF_MEANT}`,
  },
  {
    name: 'guest-mount-removed',
    types: LXC_GUEST,
    releases: {},
    link: lxc('3.0.2-rc07', 'mounts/sdk.go#L26'),
    plan: removed(/^(mount\.slot|mounts\.mp\d+\.data\.storage)$/),
    verdict: 'hazard',
    cause: 'The provider detaches every mount point that is not declared, also one from a template.',
    fix: `Declare each mount point that the container has. ${IF_MEANT}`,
  },
  {
    name: 'guest-nic-removed',
    types: LXC_GUEST,
    releases: {},
    link: lxc('3.0.2-rc07', 'networks/sdk.go#L20'),
    plan: removed(/^(network|networks\.net\d+)\.bridge$/),
    verdict: 'hazard',
    cause: 'The provider deletes every NIC that is not declared, which may cut the container off.',
    fix: `Declare each NIC that the container has. ${IF_MEANT}`,
  },
];
