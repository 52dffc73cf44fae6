import type { Release } from '../releases.ts';
import { isIn, linksInto, type Behaviour, type Harmful, type Recorded } from '../span.ts';

/** Oldest first. A new release needs an entry here, and its schema. */
export const RECORDED_BPG: readonly Recorded[] = [
  { version: '0.46.6' },
  { version: '0.68.1' },
  { version: '0.82.0' },
  { version: '0.111.1', target: 'default' },
];

/** The newest release whose source was read. Later ones are taken to behave like it. */
export const NEWEST_BPG_VERSION = (RECORDED_BPG.at(-1) as Recorded).version;

const repo = linksInto('bpg/terraform-provider-proxmox');
const vm = linksInto('bpg/terraform-provider-proxmox', 'proxmoxtf/resource/vm/');
const container = linksInto('bpg/terraform-provider-proxmox', 'proxmoxtf/resource/container/');

/** Each behaviour that a verdict or an impact depends on, from the source at every tag. */
export const BPG = {
  listsDnsServers: { from: '0.42.0', source: repo('0.42.0', 'proxmoxtf/resource/vm.go#L224') },
  limitsAllDisksAlike: { before: '0.92.0', source: vm('0.82.0', 'disk/disk.go#L191') },
  heedsCdromEnabled: { before: '0.71.0', source: vm('0.68.1', 'vm.go#L4948') },
  setsAndDeletesCdrom: { from: '0.60.1', before: '0.71.0', source: vm('0.60.1', 'vm.go#L4806') },
  sendsMaskedPassword: { before: '0.74.1', source: vm('0.74.0', 'vm.go#L2936') },
  ignoresSmallerDisk: { from: '0.38.0', before: '0.66.2', source: vm('0.46.6', 'vm.go#L6169') },
  sendsAllDiskOptions: { from: '0.49.0', source: vm('0.49.0', 'disk/disk.go#L784') },
  replacesForUpgradeFlag: { from: '0.53.0', before: '0.53.1', source: vm('0.53.0', 'vm.go#L905') },
  hidesDiskOrder: { from: '0.54.0', source: vm('0.54.0', 'disk/schema.go#L72') },
  ignoresUpgradeFlag: { from: '0.57.0', before: '0.102.0', source: vm('0.57.0', 'vm.go#L905') },
  defaultsToNoMountBackup: { from: '0.58.0', source: container('0.58.0', 'container.go#L59') },
  addsDisksInPlace: { from: '0.58.1', source: vm('0.58.1', 'disk/schema.go#L49') },
  acceptsEmptyCdrom: { from: '0.59.0', source: vm('0.59.0', 'vm.go#L435') },
  sendsDisabledCdrom: { from: '0.60.1', source: repo('0.60.1', 'proxmox/nodes/vms/vms_types.go#L109') },
  leavesStoppedContainer: { from: '0.60.1', source: container('0.60.1', 'container.go#L3045') },
  leavesArchitecture: { from: '0.64.0', source: vm('0.64.0', 'vm.go#L4846') },
  comparesAioByValue: { from: '0.66.2', source: vm('0.66.2', 'disk/disk.go#L606') },
  leavesRemovedVga: { from: '0.70.1', source: vm('0.70.1', 'vm.go#L3333') },
  ignoresCdromEnabled: { from: '0.71.0', source: vm('0.71.0', 'vm.go#L434') },
  canWithholdRestart: { from: '0.73.0', source: vm('0.73.0', 'vm.go#L5654') },
  appliesCloneDiskOptions: { from: '0.73.2', source: vm('0.73.2', 'disk/disk.go#L120') },
  addsCloudInitInPlace: { from: '0.74.1', source: vm('0.74.1', 'vm.go#L5188') },
  skipsBlankLogin: { from: '0.74.1', source: vm('0.74.1', 'vm.go#L2947') },
  dropsContainerNames: { from: '0.74.1', before: '0.85.1', source: container('0.74.1', 'container.go#L3024') },
  updatesLoginInPlace: { from: '0.75.0', source: vm('0.75.0', 'vm.go#L842') },
  hotplugsContainerCpu: { from: '0.77.0', source: container('0.77.0', 'container.go#L2857') },
  importsOnUpdate: { from: '0.79.0', before: '0.82.1', source: vm('0.79.0', 'disk/disk.go#L625') },
  guardsBootDisk: { from: '0.83.2', source: vm('0.83.2', 'vm.go#L5440') },
  defaultsToFewerCpuUnits: { from: '0.85.0', before: '0.89.0', source: vm('0.85.0', 'vm.go#L75') },
  sendsOnlyChanges: { from: '0.85.1', source: container('0.85.1', 'container.go#L2916') },
  readsPool: { from: '0.86.0', before: '0.89.1', source: vm('0.86.0', 'vm.go#L4618') },
  importsOnUpdateAgain: { from: '0.88.0', before: '0.89.0', source: vm('0.88.0', 'disk/disk.go#L637') },
  hotplugs: { from: '0.89.1', source: vm('0.89.1', 'vm.go#L5881') },
  stopsWithoutAgent: { from: '0.89.1', source: vm('0.89.1', 'vm.go#L6377') },
  stopsForTpm: { from: '0.91.0', source: vm('0.91.0', 'vm.go#L5779') },
  hotplugsVcpus: { from: '0.92.0', source: vm('0.92.0', 'vm.go#L5670') },
  tellsCdromFromBootDisk: { from: '0.93.0', source: vm('0.93.0', 'vm.go#L5805') },
  replacesForMountPoint: { from: '0.93.0', source: container('0.93.0', 'container.go#L685') },
  growsContainerDisk: { from: '0.93.0', source: container('0.93.0', 'container.go#L3142') },
  restartsForCores: { from: '0.94.0', source: vm('0.94.0', 'vm.go#L5725') },
  checksHotplug: { from: '0.95.0', source: vm('0.95.0', 'vm.go#L3839') },
  sendsStartOnBoot: { from: '0.95.0', source: container('0.95.0', 'container.go#L3594') },
  detachesDisks: { from: '0.97.0', source: vm('0.97.0', 'vm.go#L6231') },
  addsFirmwareInPlace: { from: '0.97.1', source: vm('0.97.1', 'vm.go#L1767') },
  restartsForResize: { from: '0.99.0', source: vm('0.99.0', 'vm.go#L6636') },
  tracksPower: { from: '0.100.0', source: vm('0.100.0', 'vm.go#L2036') },
  movesFirmwareVolumes: { from: '0.101.0', source: vm('0.101.0', 'vm.go#L6222') },
  /** Sends a disk back without the `format=` that PVE has for it. */
  leavesOutFormat: { from: '0.104.0', source: vm('0.104.0', 'disk/disk.go#L645') },
  turnsFeaturesOff: { from: '0.106.0', source: container('0.106.0', 'container.go#L3695') },
  skipsEmptyRequest: { from: '0.107.0', source: container('0.107.0', 'container.go#L4086') },
  /** Takes the `wait_for_ip.enabled` that older state lacks for false. */
  skipsAgentLookup: { from: '0.108.0', before: '0.109.0', source: vm('0.108.0', 'vm.go#L7604') },

  // What a refresh stores, and defaults
  /** Stores "" for a keyboard layout or an agent type that PVE lacks, which HCL cannot say. */
  readsUnsetAsBlank: { before: '0.108.0', source: vm('0.107.0', 'vm.go#L5740') },
  /** Stores "" and 0 for a display that PVE lacks, and the oldest for its missing memory too. */
  readsUnsetVgaAsBlank: { before: '0.70.1', source: vm('0.70.0', 'vm.go#L4425') },
  /** Plans no change for a `pool_id` that is left out. */
  keepsOmittedPool: { from: '0.89.1', source: vm('0.89.1', 'vm.go#L1299') },
  readsBootOrder: { from: '0.88.0', source: vm('0.88.0', 'vm.go#L5119') },
  /** Gives a VM's timeouts and their like their defaults, where the state has none. */
  fillsSteering: { from: '0.88.0', source: vm('0.88.0', 'vm.go#L3744') },
  /** Plans no change for a VM that declares no NIC. */
  computesNics: { from: '0.76.1', source: vm('0.76.1', 'network/schema.go#L52') },
  backsUpMountPoints: { before: '0.58.0', source: container('0.57.0', 'container.go#L59') },
  defaultsVmCpuUnits: { before: '0.89.0', source: vm('0.88.0', 'vm.go#L76') },
  defaultsContainerCpuUnits: { before: '0.102.0', source: container('0.101.0', 'container.go#L60') },

  // What the recorded schemas do not show
  hasShortTypeNames: { from: '0.100.0', source: repo('0.100.0', 'fwprovider/migration/migration.go#L28') },

  // What a migration meets
  heedsVgaEnabled: { before: '0.58.0', source: vm('0.57.1', 'vm.go#L3344') },
  defaultsToQcow2: { before: '0.74.1', source: vm('0.74.0', 'disk/schema.go#L20') },
  listsDatastoresAsObjects: {
    from: '0.75.0',
    source: repo('0.75.0', 'fwprovider/nodes/datastores/datasource_schema.go#L47'),
  },
} as const satisfies Record<string, Behaviour>;

const IMPORTS_AGAIN =
  'It imports the image again when a disk with import_from is edited, which puts a fresh disk in its place.';

export const HARMFUL_BPG: readonly Harmful[] = [
  { ...BPG.replacesForUpgradeFlag, harm: 'It replaces every VM that has cloud-init.' },
  { ...BPG.importsOnUpdate, harm: IMPORTS_AGAIN },
  { ...BPG.importsOnUpdateAgain, harm: IMPORTS_AGAIN },
  { ...BPG.defaultsToFewerCpuUnits, harm: 'It lowers the CPU weight of existing VMs and restarts them.' },
  { ...BPG.readsPool, harm: 'It takes a VM out of its pool if pool_id is not set.' },
  { ...BPG.skipsAgentLookup, harm: 'It empties the address lists of VMs from older state.' },
];

export type BpgBehaviour = keyof typeof BPG;

export const has = (release: Release, behaviour: BpgBehaviour): boolean => isIn(release, BPG[behaviour]);
