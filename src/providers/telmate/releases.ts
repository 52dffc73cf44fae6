import { oncePerValue } from '../../util/memo.ts';
import type { Release } from '../releases.ts';
import { isIn, linksInto, type Behaviour, type Harmful, type Link, type Recorded, type Span } from '../span.ts';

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

/** Releases in which some attribute has another type than in the next recorded one. */
export const RETYPED_TELMATE: readonly Span[] = [
  { upTo: '2.9.5' },
  { from: '2.9.12', upTo: '2.9.12' },
  { from: '3.0.1-rc2', upTo: '3.0.1-rc3' },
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

export const mayBeFork = ({ version }: Release): boolean => version === '2.9.14';

/** The fork has some arguments of 3.x already. */
export const mayBeForkArgument = (release: Release, name: string): boolean =>
  mayBeFork(release) && ['vm_state', 'smbios', 'target_nodes', 'efidisk'].includes(name);

const REPOSITORY = 'Telmate/terraform-provider-proxmox';
const at = linksInto(REPOSITORY, 'proxmox/');
const guest = linksInto(REPOSITORY, 'proxmox/Internal/resource/guest/');
const qemu = linksInto(REPOSITORY, 'proxmox/Internal/resource/guest/qemu/');
const vm = (version: string, line: number): Link => at(version, `resource_vm_qemu.go#L${line}`);
/** The API library, at the commit in the go.mod of a release that behaves so. */
const api = linksInto('Telmate/proxmox-api-go', 'proxmox/');
/** The newest commit of that library that was read. 3.0.2-rc08 pins one that is six days younger. */
const BEFORE_RC08 = '98ffd4b0a2e1';

export const TELMATE = {
  // Drives
  /** Reads `disk_gb`, `nic` and their like. Later releases accept and ignore them. */
  readsFlatDevices: { upTo: '2.9.11', source: vm('2.9.11', 1146) },
  cannotReadIdeOrSata: { upTo: '2.9.11', source: api('0129fa923095', 'config_qemu.go#L490') },
  /** 2.x: a disk's number is the position of its block, and no drive is ever deleted. */
  numbersDisksByPosition: { upTo: '2.9.14', source: api('e7cde7198cdf', 'config_qemu.go#L1336') },
  /** 3.x: has the `disks` tree, deletes every drive that is not declared, and restarts for pending changes. */
  hasDiskTree: { from: '3.0.1-rc1', source: vm('3.0.1-rc1', 655) },
  /** Has the tree, but still `iso` and `cloudinit_cdrom_storage`, and a `disk` block that does nothing. */
  ignoresDiskBlocks: { from: '3.0.1-rc1', upTo: '3.0.1-rc1', source: vm('3.0.1-rc1', 1444) },
  hasOldDiskBlock: { upTo: '3.0.1-rc1', source: vm('3.0.1-rc1', 460) },
  lacksDiskBlock: { from: '3.0.1-rc2', upTo: '3.0.1-rc3', source: vm('3.0.1-rc2', 463) },
  /** `disk` is a list of drives with named slots. */
  hasDiskList: { from: '3.0.1-rc4', source: vm('3.0.1-rc4', 484) },
  /** The list never shows ide3, and shows sata2 again as sata3 to sata5. */
  misreadsListedSlots: { from: '3.0.1-rc4', upTo: '3.0.1-rc9', source: vm('3.0.1-rc4', 2354) },
  rejectsListedIde3: { from: '3.0.1-rc4', upTo: '3.0.2-rc06', source: qemu('3.0.2-rc06', 'disk/schema.go#L126') },
  hidesUnlistedDrives: { from: '3.0.2-rc02', source: qemu('3.0.2-rc02', 'disk/terraform_disk.go#L67') },
  hasNoListedFormat: { from: '3.0.1-rc5', source: qemu('3.0.1-rc5', 'disk/schema.go#L87') },
  canIgnoreSlots: { from: '3.0.1-rc9', source: qemu('3.0.1-rc9', 'disk/schema.go#L41') },
  /** A `cdrom` block of the tree that sets nothing is taken for no block. */
  skipsEmptyCdrom: { from: '3.0.1-rc9', source: qemu('3.0.1-rc9', 'disk/sdk_disks.go#L123') },
  rebuildsVolumeNames: {
    from: '3.0.1-rc1',
    upTo: '3.0.2-rc05',
    source: api('586199ea9da2', 'config_qemu_disk.go#L221'),
  },
  readsEfiDisk: { from: '3.0.2-rc08', source: vm('3.0.2-rc08', 974) },
  removesUndeclaredEfiDisk: { from: '3.0.2-rc08', upTo: '3.0.2-rc08', source: qemu('3.0.2-rc08', 'efi/sdk.go#L12') },

  // Devices
  removesSerialPorts: { from: '3.0.1-rc4', source: vm('3.0.1-rc4', 3970) },
  /** NICs, USB and PCI devices have an `id`, and those that are not declared are deleted. */
  numbersDevices: { from: '3.0.1-rc5', source: qemu('3.0.1-rc5', 'network/sdk.go#L19') },
  dropsVlanTag: { from: '3.0.1-rc5', upTo: '3.0.1-rc5', source: qemu('3.0.1-rc5', 'network/sdk.go#L49') },
  /** A NIC's `rate` is sent as kB/s, and read back as B/s. */
  mistakesRateUnit: { from: '3.0.1-rc5', upTo: '3.0.2-rc07', source: qemu('3.0.1-rc5', 'network/sdk.go#L58') },

  // Settings
  deletesUnsetValues: { upTo: '2.9.11', source: api('0129fa923095', 'config_qemu.go#L318') },
  /** Does not send `agent = 0`. */
  keepsAgent: { from: '2.9.12', upTo: '3.0.1-rc1', source: api('73720ef02c2e', 'config_qemu.go#L308') },
  /** Reads `agent` as a number, so `enabled=1` gives 0. */
  readsAgentAsNumber: { upTo: '3.0.1-rc1', source: api('e7cde7198cdf', 'config_qemu.go#L574') },
  /** A refresh stores no `machine`. An update still sends one that is not empty. */
  neverReadsMachine: { upTo: '2.9.14', source: vm('2.9.14', 1507) },
  /** Plans no change for a `machine` that is left out, or for `vm_state = "started"`. */
  hidesUnsetMachine: { from: '3.0.1-rc2', source: vm('3.0.1-rc2', 226) },
  sendsOsType: { from: '2.9.13', source: api('d6cbb5471bed', 'config_qemu.go#L291') },
  defaultsToLsi: { from: '2.9.13', source: vm('2.9.13', 216) },
  plansUnsetOsType: { from: '2.9.13', upTo: '3.0.1-rc1', source: vm('2.9.13', 157) },
  /** Sends the OS type that it read, which is `other` where PVE has none. */
  resendsOsType: { from: '3.0.1-rc2', source: vm('3.0.1-rc2', 209) },
  comparesTagsAsText: { upTo: '3.0.1-rc1', source: vm('3.0.1-rc1', 1407) },
  readsBlankTags: { from: '3.0.2-rc02', upTo: '3.0.2-rc06', source: guest('3.0.2-rc02', 'tags/terraform.go#L9') },
  /** Cloud-init settings, the description and the balloon are sent even when they are empty. */
  sendsEmptyValues: { from: '3.0.1-rc4', source: vm('3.0.1-rc4', 1222) },
  setsEmptyPassword: {
    from: '3.0.1-rc4',
    upTo: '3.0.1-rc4',
    source: api('0d787afdba05', 'config_qemu_cloudinit.go#L132'),
  },
  deletesUnsetPassword: { from: '3.0.1-rc5', source: api('222002bcb5bc', 'config_qemu_cloudinit.go#L76') },
  reordersCicustom: { from: '3.0.1-rc4', upTo: '3.0.1-rc9', source: vm('3.0.1-rc4', 2021) },
  respellsNameservers: { from: '3.0.1-rc4', upTo: '3.0.1-rc8', source: vm('3.0.1-rc4', 2025) },
  rejectsBlankKeyLines: { from: '3.0.1-rc7', upTo: '3.0.1-rc7', source: guest('3.0.1-rc7', 'sshkeys/schema.go#L34') },
  namesCpuType: { from: '3.0.1-rc5', source: qemu('3.0.1-rc5', 'cpu/schema.go#L13') },
  hasCpuBlock: { from: '3.0.1-rc9', source: qemu('3.0.1-rc9', 'cpu/schema.go#L11') },
  readsUnsetOnbootAsOn: { upTo: '3.0.2-rc05', source: api('17334f99d611', 'config__qemu.go#L158') },
  sendsCpuChangesOnly: { from: '3.0.2-rc08', source: api(BEFORE_RC08, 'config__qemu__cpu.go#L614') },
  namesDescription: { from: '3.0.2-rc02', source: guest('3.0.2-rc02', 'description/schema.go#L10') },
  hasStartupBlock: { from: '3.0.2-rc06', source: guest('3.0.2-rc06', 'startupshutdown/schema.go#L10') },

  // Placement and power
  /** A new `target_node` is taken as the place where the VM already is. */
  cannotMigrate: { from: '3.0.1-rc1', upTo: '3.0.1-rc6', source: vm('3.0.1-rc1', 1378) },
  tracksNode: { from: '3.0.1-rc7', source: guest('3.0.1-rc7', 'node/schema.go#L14') },
  sendsPoolAsSetting: { from: '3.0.1-rc1', upTo: '3.0.1-rc1', source: api('586199ea9da2', 'config_qemu.go#L370') },
  /** A refresh stores no `hagroup` for a VM. An update still sends one that is not empty. */
  neverReadsHaGroup: { from: '3.0.2-rc05', upTo: '3.0.2-rc07', source: vm('3.0.2-rc07', 988) },
  startsStoppedVm: { from: '3.0.1-rc2', source: vm('3.0.1-rc2', 1306) },
  /** Restarts for a fixed list of attributes, whatever PVE says. */
  listsRestarts: { upTo: '3.0.2-rc04', source: vm('3.0.2-rc04', 893) },
  listsCpuRestarts: { upTo: '3.0.2-rc01', source: vm('3.0.2-rc01', 943) },
  /** Shows pending changes in the plan, and fails where it may not restart. */
  plansPendingChanges: { from: '3.0.2-rc05', source: guest('3.0.2-rc05', 'reboot/schema.go#L60') },
  /** Has `power_state`, and no default for it. */
  namesPowerState: { from: '3.0.2-rc08', source: vm('3.0.2-rc08', 128) },
  /** Tests `automatic_reboot` the wrong way round. */
  invertsAutomaticReboot: { from: '3.0.2-rc08', upTo: '3.0.2-rc08', source: api(BEFORE_RC08, 'config__qemu.go#L816') },
  adoptsByName: { upTo: '3.0.2-rc04', source: vm('3.0.2-rc04', 643) },
  startsNewVmTwice: { from: '3.0.2-rc08', upTo: '3.0.2-rc08', source: api(BEFORE_RC08, 'config__qemu.go#L249') },

  // Containers
  /** Only `backup = false` is sent, and a mount point that does not ask for backups gets none. */
  dropsMountBackup: { from: '2.9.13', source: api('d6cbb5471bed', 'config_qemu.go#L1182') },
  removesContainerNics: { from: '3.0.1-rc1', source: at('3.0.1-rc1', 'resource_lxc.go#L685') },
  startsNewContainerTwice: { from: '3.0.1-rc5', upTo: '3.0.1-rc7', source: at('3.0.1-rc7', 'resource_lxc.go#L629') },

  // Defaults and spellings
  defaultsToLinux: { upTo: '2.9.12', source: vm('2.9.12', 152) },
  waitsLongest: { upTo: '2.8.0', source: vm('2.8.0', 594) },
  waitsAfterClone: { from: '2.9.12', source: vm('2.9.12', 644) },
  halvesAdditionalWait: { from: '2.9.14', source: vm('2.9.14', 657) },
  waitsLongerForAgent: { from: '3.0.1-rc7', source: vm('3.0.1-rc7', 102) },
  hasDefaultDescription: { from: '3.0.1-rc6', source: vm('3.0.1-rc6', 146) },
  ignoresCicustomOrder: { from: '3.0.1-rc10', source: qemu('3.0.1-rc10', 'cloudinit/schema.go#L40') },
  ignoresNameserverSpelling: { from: '3.0.1-rc9', source: qemu('3.0.1-rc9', 'cloudinit/schema.go#L15') },

  // What a migration meets
  skipsCertificateCheck: { from: '2.9.0', upTo: '3.0.1-rc5', source: at('2.9.0', 'provider.go#L87') },
  /** Proxmox VE 8.1 and later send the memory size as a string. */
  crashesOnMemoryString: { upTo: '2.9.14', source: api('e7cde7198cdf', 'config_qemu.go#L584') },
  /** Proxmox VE 9 has no such privilege. */
  demandsVmMonitor: { upTo: '3.0.2-rc03', source: at('3.0.2-rc03', 'provider.go#L257') },
  storesBackupAsNumber: { upTo: '2.9.12', source: vm('2.9.12', 374) },
  storesSizeAsNumber: { from: '3.0.1-rc1', upTo: '3.0.1-rc1', source: vm('3.0.1-rc1', 2467) },
  /** Has `vm_state`, which a refresh fills and every apply enforces. */
  enforcesPower: { from: '3.0.1-rc1', source: vm('3.0.1-rc1', 1671) },
  /** Does not send the `mtu = 1` that stands for the bridge's MTU. */
  dropsInheritedMtu: { from: '3.0.1-rc5', upTo: '3.0.1-rc8', source: qemu('3.0.1-rc8', 'network/sdk.go#L37') },
  /** A refresh keeps the letter case that the state has. Earlier 3.x turns it to lower case. */
  keepsMacSpelling: { from: '3.0.1-rc7', source: qemu('3.0.1-rc7', 'network/terraform.go#L40') },
  /** The `id` of a `proxmox_lxc_guest`'s NIC is a name, and no longer a number. */
  namesGuestNics: { from: '3.0.2-rc08', source: guest('3.0.2-rc08', 'lxc/networks/schema_network.go#L20') },
} as const satisfies Record<string, Behaviour>;

export const HARMFUL_TELMATE: readonly Harmful[] = [
  {
    ...TELMATE.removesUndeclaredEfiDisk,
    harm: 'It plans to replace a VM that has an EFI disk, and it inverts automatic_reboot, so an update that needs a restart fails.',
  },
];

export type TelmateBehaviour = keyof typeof TELMATE;

export const has = (release: Release, behaviour: TelmateBehaviour): boolean => isIn(release, TELMATE[behaviour]);

const harmlessAround = oncePerValue((behaviour: TelmateBehaviour): [earlier: string[], later: string[]] => {
  const lacks = (version: string, span: Span): boolean => !isIn({ version }, span);
  const first = TELMATE_VERSIONS.findIndex((version) => !lacks(version, TELMATE[behaviour]));
  const isFree = (version: string): boolean =>
    [TELMATE[behaviour], ...HARMFUL_TELMATE].every((span) => lacks(version, span));
  return [TELMATE_VERSIONS.slice(0, first).filter(isFree), TELMATE_VERSIONS.slice(first).filter(isFree)];
});

/** The last harmless release before a behaviour began. */
export const lastBefore = (behaviour: TelmateBehaviour): string | undefined => harmlessAround(behaviour)[0].at(-1);

/** The first harmless release after it ended. */
export const firstAfter = (behaviour: TelmateBehaviour): string | undefined => harmlessAround(behaviour)[1][0];

/** Whether a refresh leaves the drive in `slot` out of the state, although an update would delete it. */
export function mayHideDrive(release: Release, usesList: boolean, slot: string): boolean {
  if (has(release, 'ignoresDiskBlocks')) return true;
  return usesList && (has(release, 'hidesUnlistedDrives') || (slot === 'ide3' && has(release, 'misreadsListedSlots')));
}
