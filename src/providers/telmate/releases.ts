import type { Release } from '../releases.ts';
import { isIn, type Behaviour, type Harmful, type Recorded } from '../span.ts';

/** Oldest first. A new release needs an entry here, and its schema. */
export const RECORDED_TELMATE: readonly Recorded[] = [
  { version: '2.9.11' },
  { version: '2.9.14' },
  { version: '3.0.1-rc1' },
  { version: '3.0.1-rc4' },
  { version: '3.0.1-rc6', target: true },
  { version: '3.0.1-rc8' },
  { version: '3.0.2-rc04' },
  { version: '3.0.2-rc07', target: 'default' },
  { version: '3.0.2-rc08' },
  { version: '3.0.2-rc09', target: true },
];

export const HARMFUL_TELMATE: readonly Harmful[] = [
  {
    from: '3.0.2-rc08',
    upTo: '3.0.2-rc08',
    harm: 'It plans to replace a VM that has an EFI disk, and it inverts automatic_reboot, so an update that needs a restart fails.',
  },
];

const numbered = (prefix: string, first: number, last: number, digits = 1): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => prefix + String(first + index).padStart(digits, '0'));

/** Every release, oldest first. The runs fill the gaps between the recorded ones. */
export const TELMATE_VERSIONS: readonly string[] = [
  ...new Set([
    ...numbered('2.7.', 0, 4),
    '2.8.0',
    ...numbered('2.9.', 0, 14),
    ...numbered('3.0.1-rc', 1, 10),
    ...numbered('3.0.2-rc', 1, 6, 2),
    ...RECORDED_TELMATE.map(({ version }) => version),
  ]),
];

/** Releases of the TheGameProfi fork, and the Telmate release that each behaves as. */
export const FORK_VERSIONS: Record<string, string> = { '2.9.15': '2.9.14', '2.9.16': '2.9.14', '2.10.0': '3.0.1-rc1' };

export const TELMATE = {
  // Drives
  /** Reads `disk_gb`, `nic` and their like. Later releases accept and ignore them. */
  readsFlatDevices: { upTo: '2.9.11' },
  cannotReadIdeOrSata: { upTo: '2.9.11' },
  /** 2.x: a disk's number is the position of its block, and no drive is ever deleted. */
  numbersDisksByPosition: { upTo: '2.9.14' },
  /** 3.x: has the `disks` tree, deletes every drive that is not declared, and restarts for pending changes. */
  hasDiskTree: { from: '3.0.1-rc1' },
  /** Has the tree, but still `iso` and `cloudinit_cdrom_storage`, and a `disk` block that does nothing. */
  ignoresDiskBlocks: { from: '3.0.1-rc1', upTo: '3.0.1-rc1' },
  hasOldDiskBlock: { upTo: '3.0.1-rc1' },
  lacksDiskBlock: { from: '3.0.1-rc2', upTo: '3.0.1-rc3' },
  /** `disk` is a list of drives with named slots. */
  hasDiskList: { from: '3.0.1-rc4' },
  /** The list never shows ide3, and shows sata2 again as sata3 to sata5. */
  misreadsListedSlots: { from: '3.0.1-rc4', upTo: '3.0.1-rc9' },
  rejectsListedIde3: { from: '3.0.1-rc4', upTo: '3.0.2-rc06' },
  hidesUnlistedDrives: { from: '3.0.2-rc02' },
  hasNoListedFormat: { from: '3.0.1-rc5' },
  canIgnoreSlots: { from: '3.0.1-rc9' },
  /** A `cdrom` block of the tree that sets nothing is taken for no block. */
  skipsEmptyCdrom: { from: '3.0.1-rc9' },
  rebuildsVolumeNames: { from: '3.0.1-rc1', upTo: '3.0.2-rc05' },
  readsEfiDisk: { from: '3.0.2-rc08' },
  removesUndeclaredEfiDisk: { from: '3.0.2-rc08', upTo: '3.0.2-rc08' },

  // Devices
  removesSerialPorts: { from: '3.0.1-rc4' },
  /** NICs, USB and PCI devices have an `id`, and those that are not declared are deleted. */
  numbersDevices: { from: '3.0.1-rc5' },
  dropsVlanTag: { from: '3.0.1-rc5', upTo: '3.0.1-rc5' },
  /** A NIC's `rate` is sent as kB/s, and read back as B/s. */
  mistakesRateUnit: { from: '3.0.1-rc5', upTo: '3.0.2-rc07' },
  readsRateRight: { from: '3.0.2-rc08' },

  // Settings
  deletesUnsetValues: { upTo: '2.9.11' },
  /** Does not send `agent = 0`. */
  keepsAgent: { from: '2.9.12', upTo: '3.0.1-rc1' },
  sendsOsType: { from: '2.9.13' },
  defaultsToLsi: { from: '2.9.13' },
  plansUnsetOsType: { from: '2.9.13', upTo: '3.0.1-rc1' },
  /** Sends the OS type that it read, which is `other` where PVE has none. */
  resendsOsType: { from: '3.0.1-rc2' },
  comparesTagsAsText: { upTo: '3.0.1-rc1' },
  readsBlankTags: { from: '3.0.2-rc02', upTo: '3.0.2-rc06' },
  /** Cloud-init settings, the description and the balloon are sent even when they are empty. */
  sendsEmptyValues: { from: '3.0.1-rc4' },
  setsEmptyPassword: { from: '3.0.1-rc4', upTo: '3.0.1-rc4' },
  deletesUnsetPassword: { from: '3.0.1-rc5' },
  reordersCicustom: { from: '3.0.1-rc4', upTo: '3.0.1-rc9' },
  respellsNameservers: { from: '3.0.1-rc4', upTo: '3.0.1-rc8' },
  rejectsBlankKeyLines: { from: '3.0.1-rc7', upTo: '3.0.1-rc7' },
  namesCpuType: { from: '3.0.1-rc5' },
  hasCpuBlock: { from: '3.0.1-rc9' },
  sendsCpuChangesOnly: { from: '3.0.2-rc08' },
  namesDescription: { from: '3.0.2-rc02' },
  hasStartupBlock: { from: '3.0.2-rc06' },

  // Placement and power
  /** A new `target_node` is taken as the place where the VM already is. */
  cannotMigrate: { from: '3.0.1-rc1', upTo: '3.0.1-rc6' },
  tracksNode: { from: '3.0.1-rc7' },
  sendsPoolAsSetting: { from: '3.0.1-rc1', upTo: '3.0.1-rc1' },
  startsStoppedVm: { from: '3.0.1-rc2' },
  /** Restarts for a fixed list of attributes, whatever PVE says. */
  listsRestarts: { upTo: '3.0.2-rc04' },
  listsCpuRestarts: { upTo: '3.0.2-rc01' },
  /** Shows pending changes in the plan, and fails where it may not restart. */
  plansPendingChanges: { from: '3.0.2-rc05' },
  /** Has `power_state`, and no default for it. */
  namesPowerState: { from: '3.0.2-rc08' },
  /** Tests `automatic_reboot` the wrong way round. */
  invertsAutomaticReboot: { from: '3.0.2-rc08', upTo: '3.0.2-rc08' },
  adoptsByName: { upTo: '3.0.2-rc04' },
  startsNewVmTwice: { from: '3.0.2-rc08', upTo: '3.0.2-rc08' },

  // Containers
  /** Only `backup = false` is sent, and a mount point that does not ask for backups gets none. */
  dropsMountBackup: { from: '2.9.13' },
  removesContainerNics: { from: '3.0.1-rc1' },
  startsNewContainerTwice: { from: '3.0.1-rc5', upTo: '3.0.1-rc7' },

  // What a migration meets
  skipsCertificateCheck: {
    from: '2.9.0',
    upTo: '3.0.1-rc5',
    source: 'https://github.com/Telmate/terraform-provider-proxmox/blob/v2.9.0/proxmox/provider.go#L87',
  },
  /** Proxmox VE 9 has no such privilege. */
  demandsVmMonitor: {
    upTo: '3.0.2-rc03',
    source: 'https://github.com/Telmate/terraform-provider-proxmox/blob/v3.0.2-rc03/proxmox/provider.go#L257',
  },
  storesBackupAsNumber: {
    upTo: '2.9.12',
    source: 'https://github.com/Telmate/terraform-provider-proxmox/blob/v2.9.12/proxmox/resource_vm_qemu.go#L374',
  },
  storesSizeAsNumber: {
    from: '3.0.1-rc1',
    upTo: '3.0.1-rc1',
    source: 'https://github.com/Telmate/terraform-provider-proxmox/blob/v3.0.1-rc1/proxmox/resource_vm_qemu.go#L2467',
  },
  /** Has `vm_state`, which a refresh fills and every apply enforces. */
  enforcesPower: {
    from: '3.0.1-rc1',
    source: 'https://github.com/Telmate/terraform-provider-proxmox/blob/v3.0.1-rc1/proxmox/resource_vm_qemu.go#L1671',
  },
  /** Does not send the `mtu = 1` that stands for the bridge's MTU. */
  dropsInheritedMtu: {
    from: '3.0.1-rc5',
    upTo: '3.0.1-rc8',
    source:
      'https://github.com/Telmate/terraform-provider-proxmox/blob/v3.0.1-rc8/proxmox/Internal/resource/guest/qemu/network/sdk.go#L37',
  },
  /** A refresh keeps the letter case that the state has. Earlier 3.x turns it to lower case. */
  keepsMacSpelling: {
    from: '3.0.1-rc7',
    source:
      'https://github.com/Telmate/terraform-provider-proxmox/blob/v3.0.1-rc7/proxmox/Internal/resource/guest/qemu/network/terraform.go#L40',
  },
  /** The `id` of a `proxmox_lxc_guest`'s NIC is a name, and no longer a number. */
  namesGuestNics: {
    from: '3.0.2-rc08',
    source:
      'https://github.com/Telmate/terraform-provider-proxmox/blob/v3.0.2-rc08/proxmox/Internal/resource/guest/lxc/networks/schema_network.go#L20',
  },
} as const satisfies Record<string, Behaviour>;

export type TelmateBehaviour = keyof typeof TELMATE;

export const has = (release: Release, behaviour: TelmateBehaviour): boolean => isIn(release, TELMATE[behaviour]);

/** Whether a refresh leaves the drive in `slot` out of the state, although an update would delete it. */
export function mayHideDrive(release: Release, usesList: boolean, slot: string): boolean {
  if (has(release, 'ignoresDiskBlocks')) return true;
  return usesList && (has(release, 'hidesUnlistedDrives') || (slot === 'ide3' && has(release, 'misreadsListedSlots')));
}
