import type { Release } from '../releases.ts';
import { isIn, type Behaviour, type Harmful, type Recorded } from '../span.ts';

/** Oldest first. A new release needs an entry here, and its schema. */
export const RECORDED_BPG: readonly Recorded[] = [
  { version: '0.46.6' },
  { version: '0.68.1' },
  { version: '0.82.0' },
  { version: '0.111.1', target: 'default' },
];

/** The newest release whose source was read. Later ones are taken to behave like it. */
export const NEWEST_BPG_VERSION = (RECORDED_BPG.at(-1) as Recorded).version;

/** Each behaviour that a verdict or an impact depends on, from the source at every tag. */
export const BPG = {
  listsDnsServers: { from: '0.42.0' },
  limitsAllDisksAlike: { before: '0.92.0' },
  heedsCdromEnabled: { before: '0.71.0' },
  setsAndDeletesCdrom: { from: '0.60.1', before: '0.71.0' },
  sendsMaskedPassword: { before: '0.74.1' },
  ignoresSmallerDisk: { from: '0.38.0', before: '0.66.2' },
  sendsAllDiskOptions: { from: '0.49.0' },
  hidesDiskOrder: { from: '0.54.0' },
  ignoresUpgradeFlag: { from: '0.57.0', before: '0.102.0' },
  addsDisksInPlace: { from: '0.58.1' },
  acceptsEmptyCdrom: { from: '0.59.0' },
  sendsDisabledCdrom: { from: '0.60.1' },
  leavesStoppedContainer: { from: '0.60.1' },
  leavesArchitecture: { from: '0.64.0' },
  comparesAioByValue: { from: '0.66.2' },
  leavesRemovedVga: { from: '0.70.1' },
  ignoresCdromEnabled: { from: '0.71.0' },
  canWithholdRestart: { from: '0.73.0' },
  appliesCloneDiskOptions: { from: '0.73.2' },
  addsCloudInitInPlace: { from: '0.74.1' },
  skipsBlankLogin: { from: '0.74.1' },
  dropsContainerNames: { from: '0.74.1', before: '0.85.1' },
  updatesLoginInPlace: { from: '0.75.0' },
  hotplugsContainerCpu: { from: '0.77.0' },
  importsOnUpdate: { from: '0.79.0', before: '0.82.1' },
  guardsBootDisk: { from: '0.83.2' },
  defaultsToFewerCpuUnits: { from: '0.85.0', before: '0.89.0' },
  sendsOnlyChanges: { from: '0.85.1' },
  readsPool: { from: '0.86.0', before: '0.89.1' },
  importsOnUpdateAgain: { from: '0.88.0', before: '0.89.0' },
  hotplugs: { from: '0.89.1' },
  stopsWithoutAgent: { from: '0.89.1' },
  stopsForTpm: { from: '0.91.0' },
  hotplugsVcpus: { from: '0.92.0' },
  tellsCdromFromBootDisk: { from: '0.93.0' },
  replacesForMountPoint: { from: '0.93.0' },
  growsContainerDisk: { from: '0.93.0' },
  restartsForCores: { from: '0.94.0' },
  checksHotplug: { from: '0.95.0' },
  sendsStartOnBoot: { from: '0.95.0' },
  detachesDisks: { from: '0.97.0' },
  restartsForResize: { from: '0.99.0' },
  tracksPower: { from: '0.100.0' },
  movesFirmwareVolumes: { from: '0.101.0' },
  turnsFeaturesOff: { from: '0.106.0' },
  skipsEmptyRequest: { from: '0.107.0' },

  // What a migration meets
  heedsVgaEnabled: {
    before: '0.58.0',
    source: 'https://github.com/bpg/terraform-provider-proxmox/blob/v0.57.1/proxmoxtf/resource/vm/vm.go#L3344',
  },
  defaultsToQcow2: {
    before: '0.74.1',
    source: 'https://github.com/bpg/terraform-provider-proxmox/blob/v0.74.0/proxmoxtf/resource/vm/disk/schema.go#L20',
  },
  listsDatastoresAsObjects: {
    from: '0.75.0',
    source:
      'https://github.com/bpg/terraform-provider-proxmox/blob/v0.75.0/fwprovider/nodes/datastores/datasource_schema.go#L47',
  },
} as const satisfies Record<string, Behaviour>;

const IMPORTS_AGAIN =
  'It imports the image again when a disk with import_from is edited, which puts a fresh disk in its place.';

export const HARMFUL_BPG: readonly Harmful[] = [
  { from: '0.53.0', before: '0.53.1', harm: 'It replaces every VM that has cloud-init.' },
  { ...BPG.importsOnUpdate, harm: IMPORTS_AGAIN },
  { from: '0.85.0', before: '0.88.0', harm: 'It lowers the CPU weight of existing VMs and restarts them.' },
  { ...BPG.importsOnUpdateAgain, harm: IMPORTS_AGAIN },
  { from: '0.89.0', before: '0.89.1', harm: 'It takes a VM out of its pool if pool_id is not set.' },
  { from: '0.108.0', before: '0.109.0', harm: 'It empties the address lists of VMs from older state.' },
];

export type BpgBehaviour = keyof typeof BPG;

export const has = (release: Release, behaviour: BpgBehaviour): boolean => isIn(release, BPG[behaviour]);
