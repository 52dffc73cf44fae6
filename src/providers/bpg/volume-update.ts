import { has } from './behaviour.ts';
import type { Edit } from './edit.ts';
import { blockIn } from './values.ts';

/** What an update does with one of the small volumes that the provider makes by itself. */
type VolumeFate = 'untouched' | 'created' | 'recreated' | 'moved' | 'removed';

/** An EFI disk or TPM state cannot be edited: the provider asks for a new volume. */
export function fateOfFirmware(edit: Edit, name: 'efi_disk' | 'tpm_state'): VolumeFate {
  if (!edit.changes(name)) return 'untouched';
  if (!blockIn(edit.before[name])) return 'created';
  if (!blockIn(edit.after[name])) {
    return name === 'tpm_state' && has(edit.release, 'stopsForTpm') ? 'removed' : 'untouched';
  }
  return edit.changes(name, 0, 'datastore_id') && has(edit.release, 'movesFirmwareVolumes') ? 'moved' : 'recreated';
}

/** The attributes of `initialization` that describe the drive, not what is on it. */
export const CLOUD_INIT_DRIVE = ['datastore_id', 'file_format', 'interface'];

export function fateOfCloudInit(edit: Edit): VolumeFate {
  if (!edit.changes('initialization') || !blockIn(edit.after.initialization)) return 'untouched';
  const old = blockIn(edit.before.initialization);
  if (!old) {
    const hasDrive = [...(edit.facts?.drives.values() ?? [])].some(({ kind }) => kind === 'cloudinit');
    return hasDrive ? 'untouched' : 'created';
  }
  // The provider reads a blank storage where PVE has cloud-init settings but no drive.
  if (old.datastore_id === '' || old.datastore_id === null) return 'created';
  return CLOUD_INIT_DRIVE.some((name) => edit.changes('initialization', 0, name)) ? 'recreated' : 'untouched';
}
