import { stringIn, type JsonObject } from '../../util/json.ts';
import { setDrive } from '../../pve/devices.ts';
import { GIBIBYTE } from '../../pve/size.ts';
import { isCloudInitVolume } from '../../pve/volumes.ts';
import { renamed, type Names, type Section } from './section.ts';
import { blockIn, blocksIn } from './values.ts';

/** The slot of a `cdrom` block that names none, and the one that the provider uses when there is no block. */
export const DEFAULT_CDROM_SLOT = 'ide3';
/** The volume that stands for the node's physical drive. */
export const HOST_CDROM = 'cdrom';

export const DISK_OPTIONS: Names = Object.fromEntries(
  ['aio', 'backup', 'cache', 'discard', 'iothread', 'queues', 'replicate', 'serial', 'ssd'].map((name) => [name, name]),
);

export const SPEED_LIMITS: Names = {
  iops_read: 'iops_rd',
  iops_read_burstable: 'iops_rd_max',
  iops_write: 'iops_wr',
  iops_write_burstable: 'iops_wr_max',
  read: 'mbps_rd',
  read_burstable: 'mbps_rd_max',
  write: 'mbps_wr',
  write_burstable: 'mbps_wr_max',
};

/** Plan text hides an `interface` that stays as it is. The block's position then stands in for it. */
export function slotOfDisk(disk: JsonObject, index: number): string {
  return stringIn(disk.interface) || `disk[${index}]`;
}

/** The volume that a disk block names, if it has one yet. */
export function volumeOfDisk({ datastore_id: storage, path_in_datastore: name }: JsonObject): string | undefined {
  if (!name || typeof name !== 'string') return undefined;
  return storage && typeof storage === 'string' ? `${storage}:${name}` : name;
}

export const disks: Section = {
  fields: [
    ...['datastore_id', 'file_format', 'interface', 'path_in_datastore', 'size'],
    ...Object.keys(DISK_OPTIONS),
    ...Object.keys(SPEED_LIMITS).map((name) => `speed.${name}`),
  ],
  read(guest, value) {
    blocksIn(value).forEach((disk, index) => {
      const volume = volumeOfDisk(disk);
      const speed = blockIn(disk.speed);
      const options = { ...renamed(disk, DISK_OPTIONS), ...(speed && renamed(speed, SPEED_LIMITS)) };
      options.queues ||= undefined;
      setDrive(guest, {
        slot: slotOfDisk(disk, index),
        kind: volume?.startsWith('/') ? 'host' : 'disk',
        storage: stringIn(disk.datastore_id) || undefined,
        volume,
        format: stringIn(disk.file_format) || undefined,
        bytes: typeof disk.size === 'number' ? disk.size * GIBIBYTE : undefined,
        options,
        path: ['disk', index],
      });
    });
  },
};

/** A block in state means a drive, whatever its `enabled` says. What an update makes of that flag is in cdrom.ts. */
export const cdrom: Section = {
  fields: ['file_id', 'interface'],
  read(guest, value) {
    const block = blockIn(value);
    if (!block) return;
    const slot = stringIn(block.interface) || DEFAULT_CDROM_SLOT;
    const volume = stringIn(block.file_id) || HOST_CDROM;
    setDrive(guest, { slot, kind: isCloudInitVolume(volume) ? 'cloudinit' : 'cdrom', volume, path: ['cdrom', 0] });
  },
};

function firmwareVolume(attribute: string, slot: string, kind: 'efi' | 'tpm', names: Names): Section {
  return {
    fields: ['datastore_id', ...(kind === 'efi' ? ['file_format'] : []), ...Object.keys(names)],
    read(guest, value) {
      const block = blockIn(value);
      if (!block) return;
      const [storage, format] = [stringIn(block.datastore_id), stringIn(block.file_format) || undefined];
      setDrive(guest, { slot, kind, storage, format, options: renamed(block, names), path: [attribute, 0] });
    },
  };
}

export const efiDisk = firmwareVolume('efi_disk', 'efidisk0', 'efi', {
  pre_enrolled_keys: 'pre-enrolled-keys',
  type: 'efitype',
});

export const tpmState = firmwareVolume('tpm_state', 'tpmstate0', 'tpm', { version: 'version' });
