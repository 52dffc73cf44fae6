import { cloudInitDriveIn } from '../../pve/devices.ts';
import { optionsOf } from '../../pve/settings.ts';
import { blockIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import { asStored, initialization, isFromTelmate, upToLast, type Visibility } from './stored-common.ts';
import { storedDevices } from './stored-devices.ts';
import { blocksBeyondTemplate, storedDrives } from './stored-drives.ts';

const VISIBILITY: Visibility = {
  unlessDefault: ['agent', 'cpu', 'memory', 'operating_system', 'smbios', 'vga'],
  // Disks are not, but they must all be declared: an edit of one detaches those that are not.
  always: ['disk', 'network_device', 'vga', 'watchdog'],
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
  return [initialization(refresh, { ...read, ...place }, addresses)];
}

/** What bpg stores for a VM after a refresh. */
export function storedVm(refresh: Refresh): JsonObject {
  const read = refresh.attributes(['cpu', 'memory', 'vga', 'initialization']);
  // Where PVE names no controller it is an LSI, which only bpg's own earlier state may not say.
  const isLsi = refresh.text('scsihw') === undefined && (refresh.isFirst || isFromTelmate(refresh));
  refresh.override(read, {
    ...(isLsi && { scsi_hardware: 'lsi' }),
    ...storedDrives(refresh),
    ...storedDevices(refresh, read),
    initialization: cloudInit(refresh, blockIn(read.initialization) ?? {}),
    mac_addresses: refresh.prior.mac_addresses ?? refresh.nics().map(({ options }) => options.mac ?? ''),
  });
  return asStored(refresh, read, { ...VISIBILITY, always: [...VISIBILITY.always, ...blocksBeyondTemplate(refresh)] });
}
