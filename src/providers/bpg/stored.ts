import { cloudInitDriveIn } from '../../pve/devices.ts';
import { optionsOf } from '../../pve/settings.ts';
import { blockIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import { has } from './releases.ts';
import { asStored, initialization, isFromTelmate, upToLast, type Visibility } from './stored-common.ts';
import { storedDevices } from './stored-devices.ts';
import { blocksBeyondTemplate, storedDrives } from './stored-drives.ts';

const VISIBILITY: Visibility = {
  unlessDefault: ['agent', 'cpu', 'memory', 'operating_system', 'smbios', 'vga'],
  always: ['network_device', 'vga', 'watchdog'],
  quiet: [
    ...['acpi', 'bios', 'description', 'hook_script_file_id', 'keyboard_layout', 'kvm_arguments', 'machine', 'name'],
    ...['protection', 'scsi_hardware', 'tablet_device', 'tags', 'template'],
  ],
};

function cloudInit(refresh: Refresh, read: JsonObject): JsonObject[] {
  const { guest } = refresh;
  const drive = cloudInitDriveIn(guest.drives.values());
  const addresses = upToLast(refresh.numbersOf('ipconfig')).map((number) => optionsOf(guest, `ipconfig${number}`));
  if (!drive && addresses.length === 0 && !refresh.holds('initialization')) return [];
  const format = /\.(\w+)$/.exec(drive?.volume ?? '')?.[1];
  const place = { datastore_id: drive?.storage ?? '', interface: drive?.slot, file_format: format };
  const isUnread = has(refresh.release, 'ignoresUpgradeFlag') && !refresh.isFirst;
  const upgrade = isUnread ? { upgrade: blockIn(refresh.prior.initialization)?.upgrade ?? false } : {};
  return [initialization(refresh, { ...read, ...place, ...upgrade }, addresses)];
}

/** What bpg stores for a VM after a refresh. */
export function storedVm(refresh: Refresh): JsonObject {
  const { release, isFirst, isUpgrade } = refresh;
  const read = refresh.attributes(['cpu', 'memory', 'vga', 'initialization']);
  // Where PVE names no controller it is an LSI, which only bpg's own earlier state may not say.
  const isLsi = refresh.text('scsihw') === undefined && (isFirst || isFromTelmate(refresh));
  refresh.override(read, {
    ...(isLsi && { scsi_hardware: 'lsi' }),
    ...(!has(release, 'readsBootOrder') && !isFirst && { boot_order: refresh.kept('boot_order') }),
    ...storedDrives(refresh),
    ...storedDevices(refresh, read),
    initialization: cloudInit(refresh, blockIn(read.initialization) ?? {}),
    mac_addresses: refresh.prior.mac_addresses ?? refresh.nics().map(({ options }) => options.mac ?? ''),
  });
  // A refresh reads no disk of a clone that has none in state. A migration declares them, or an edit of one detaches the rest.
  const always = [...VISIBILITY.always, ...(isUpgrade ? ['disk'] : []), ...blocksBeyondTemplate(refresh)];
  return asStored(refresh, read, { ...VISIBILITY, always });
}
