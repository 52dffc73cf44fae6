import { configure, type Call, type Changes } from '../../pve/calls.ts';
import { driveAt, drivesIn, textAt } from '../../pve/config.ts';
import { cloudInitDriveIn, newDrive } from '../../pve/devices.ts';
import { formatOptions, parseOptions, withoutDefaults } from '../../pve/options.ts';
import { blockIn, stringIn, textIn } from '../../util/json.ts';
import { MASKED_PASSWORD } from '../codecs.ts';
import { changesFor, Edit } from '../edit.ts';
import type { Part } from '../fields.ts';
import type { Update, UpdateInput } from '../provider.ts';
import { missingBootDevices } from './boot-order.ts';
import { DEFAULT_CLOUD_INIT_SLOT, FIRMWARE } from './read-drives.ts';
import { has } from './releases.ts';
import { sendCdrom } from './update-cdrom.ts';
import { disksNeedRestart, sendDisks } from './update-disks.ts';

// vmUpdate in proxmoxtf/resource/vm/vm.go. An update sends the whole of each block that changes, and the name.

/** Whether the provider sends a part: only if one of its attributes changes. */
export const isChanged = (edit: Edit, { attributes }: Part): boolean => attributes.some((name) => edit.changes(name));

/** The provider's reading of `hotplug`, in which `1` means every device. */
function canHotplug({ release, after }: Edit, device: string): boolean {
  if (!has(release, 'checksHotplug')) return true;
  const devices = stringIn(after.hotplug) || 'network,disk,usb';
  return devices === '1' || devices.split(',').some((name) => name.trim() === device);
}

/** Whether some of the numbers rise and none falls. */
function onlyGrows(edit: Edit, block: string, names: string[]): boolean {
  const [old, next] = [blockIn(edit.before[block]), blockIn(edit.after[block])];
  const steps = names.map((name) => Number(next?.[name] ?? 0) - Number(old?.[name] ?? 0));
  return steps.some((step) => step > 0) && steps.every((step) => step >= 0);
}

function hotplugsCpu(edit: Edit): boolean {
  const { release } = edit;
  const changes = (name: string): boolean => edit.changes('cpu', 0, name);
  const isCold = ['affinity', 'architecture', 'flags', 'limit', 'numa', 'type', 'units'].some(changes);
  if (!has(release, 'hotplugs') || !canHotplug(edit, 'cpu') || isCold) return false;
  if (changes('hotplugged') && !has(release, 'hotplugsVcpus')) return false;
  if (!changes('cores') && !changes('sockets')) return changes('hotplugged');
  return !has(release, 'restartsForCores') && onlyGrows(edit, 'cpu', ['cores', 'sockets']);
}

function hotplugsMemory(edit: Edit): boolean {
  if (!has(edit.release, 'hotplugs') || !canHotplug(edit, 'memory')) return false;
  if (edit.changes('memory', 0, 'hugepages') || edit.changes('memory', 0, 'keep_hugepages')) return false;
  return onlyGrows(edit, 'memory', ['dedicated', 'floating', 'shared']);
}

function causesOfRestart(edit: Edit): string[] {
  const causes = edit.listedRestarts(() => true);
  if (edit.changes('cpu') && !hotplugsCpu(edit)) causes.push('cpu');
  if (edit.changes('memory') && !hotplugsMemory(edit)) causes.push('memory');
  if (disksNeedRestart(edit)) causes.push('disk');
  return causes;
}

function settingsFor(input: UpdateInput): Changes {
  const { edit, current } = input;
  const { release, after } = edit;
  const changes = changesFor(input, (part) => isChanged(edit, part) || (part.keys === 'name' && !edit.hidesValues));
  const { set } = changes;
  // Only root@pam sends the default architecture, and only to root does a refresh show that the VM has none.
  if (!edit.changes('cpu', 0, 'architecture')) set.delete('arch');
  if (set.get('vga') === '') set.set('vga', 'memory=16,type=std');
  // The provider looks for `sku` under another name.
  const smbios = textAt({ entries: set }, 'smbios1');
  if (smbios)
    set.set(
      'smbios1',
      formatOptions(
        withoutDefaults({ ...parseOptions(smbios), sku: parseOptions(textAt(current, 'smbios1') ?? '').sku }),
      ),
    );
  const account = blockIn(blockIn(after.initialization)?.user_account);
  if (has(release, 'skipsBlankLogin')) {
    if (account?.password === MASKED_PASSWORD) set.delete('cipassword');
  } else if (account && edit.changes('initialization')) {
    if (account.password === MASKED_PASSWORD) set.set('cipassword', '(asterisks)');
    if (account.username !== undefined && !account.username) set.set('ciuser', '');
  }
  return changes;
}

/** What an update does with one of the small volumes that the provider makes by itself. */
type VolumeFate = 'untouched' | 'created' | 'recreated' | 'moved' | 'removed';

/** An EFI disk or TPM state cannot be edited: the provider asks for a new volume. */
export function fateOfFirmware(edit: Edit, name: 'efi_disk' | 'tpm_state'): VolumeFate {
  if (!edit.changes(name)) return 'untouched';
  if (!blockIn(edit.before[name])) return 'created';
  if (!blockIn(edit.after[name]))
    return name === 'tpm_state' && has(edit.release, 'stopsForTpm') ? 'removed' : 'untouched';
  return edit.changes(name, 0, 'datastore_id') && has(edit.release, 'movesFirmwareVolumes') ? 'moved' : 'recreated';
}

/** Adds the EFI disk and the TPM to the request. Returns their moves. */
function sendFirmware({ edit, asked }: UpdateInput, changes: Changes): Call[] {
  return FIRMWARE.flatMap(({ name, slot }): Call[] => {
    const [fate, drive] = [fateOfFirmware(edit, name), driveAt(asked, slot)];
    if (fate === 'removed') changes.delete.push(slot);
    if (drive && (fate === 'created' || fate === 'recreated')) changes.set.set(slot, { ...drive, isNew: true });
    return fate === 'moved' ? [{ call: 'move', slot, storage: drive?.storage }] : [];
  });
}

/** The attributes of `initialization` that describe the drive, not what is on it. */
export const CLOUD_INIT_DRIVE = ['datastore_id', 'file_format', 'interface'];

/** Adds a new cloud-init drive to the request, if one is needed. Returns the slots that are cleared for it first. */
function sendCloudInit({ edit, current }: UpdateInput, changes: Changes): string[] | undefined {
  const block = blockIn(edit.after.initialization);
  if (!edit.changes('initialization') || !block) return undefined;
  const old = cloudInitDriveIn(drivesIn(current));
  const slot = textIn(block.interface) ?? old?.slot ?? DEFAULT_CLOUD_INIT_SLOT;
  const isEdited =
    blockIn(edit.before.initialization) && CLOUD_INIT_DRIVE.some((name) => edit.changes('initialization', 0, name));
  // Without guest facts, a block in state stands for a drive unless its storage is blank.
  if (old && old.slot === slot && !isEdited) return undefined;
  const [storage, format] = [textIn(block.datastore_id), textIn(block.file_format)];
  changes.set.set(
    slot,
    newDrive('vm', { slot, kind: 'cloudinit', storage, format, isNew: true, path: ['initialization', 0] }),
  );
  return [...new Set([slot, old?.slot ?? slot])];
}

export function updateVm(input: UpdateInput): Update {
  const { edit, current, parts } = input;
  const { release, before, after } = edit;
  const [tracksPower, mayRestart] = [has(release, 'tracksPower'), after.reboot_after_update !== false];
  const isTemplate = after.template === true;
  const powerOff = (cause: string): Call =>
    tracksPower && !mayRestart
      ? { call: 'fail', reason: 'restart-forbidden', keys: [cause], when: 'running' }
      : { call: 'stop', causes: [cause], when: 'running' };

  const changes = settingsFor(input);
  const knowsDrives = edit.fields.partsOf('disk').every((part) => parts.has(part));
  const calls: Call[] = [];
  if (knowsDrives) sendCdrom(edit, changes);
  const disks = knowsDrives ? sendDisks(input, changes) : { refusals: [], moves: [], resizes: [], failures: [] };
  calls.push(...disks.refusals);
  const moves = [...disks.moves, ...sendFirmware(input, changes)];
  if (edit.changes('tpm_state') && has(release, 'stopsForTpm')) calls.push(powerOff('tpm_state'));
  if (edit.changes('initialization') && !blockIn(before.initialization) && !has(release, 'addsCloudInitInPlace'))
    calls.push({ call: 'fail', reason: 'crash', keys: ['initialization'] });
  const cleared = knowsDrives ? sendCloudInit(input, changes) : undefined;
  if (cleared) calls.push(powerOff('initialization'), configure([], cleared));

  const missing = input.facts ? [] : missingBootDevices(edit).filter((key) => !changes.delete.includes(key));
  // PVE has saved the request's deletions by the time that it refuses the order.
  if (missing.length > 0)
    calls.push(configure([], changes.delete), { call: 'fail', reason: 'boot-order', keys: missing });
  if (changes.set.size + changes.delete.length > 0) calls.push({ call: 'configure', ...changes });
  if (edit.changes('template'))
    calls.push(isTemplate ? powerOff('template') : { call: 'fail', reason: 'template-undone', keys: ['template'] });
  if (before.template === true || isTemplate)
    return { calls: [...calls, ...disks.failures, ...moves, ...disks.resizes] };

  const causes = causesOfRestart(edit);
  const runs = after.started !== false && (after.started === true || textAt(current, 'status') !== 'stopped');
  const start: Call[] = runs ? [{ call: 'start', when: 'stopped' }] : [];
  const stop: Call[] = !runs && edit.changes('started') ? [{ call: 'stop', causes: ['started'], when: 'running' }] : [];
  // Older releases see to the power first, and then reboot a VM that has its new settings already.
  if (!tracksPower) calls.push(...(edit.changes('started') ? [...start, ...stop] : []));
  calls.push(
    ...disks.failures,
    ...(moves.length > 0 ? [powerOff(disks.moves.length > 0 ? 'disk' : 'efi_disk')] : []),
    ...moves,
  );
  if (tracksPower && !mayRestart && causes.length > 0 && disks.resizes.length > 0)
    calls.push({ call: 'fail', reason: 'restart-forbidden', keys: [...new Set(['disk', ...causes])], when: 'running' });
  if (has(release, 'restartsForResize') && disks.resizes.length > 0 && !canHotplug(edit, 'disk')) causes.push('disk');
  const restart: Call[] =
    causes.length > 0 && runs ? [{ call: mayRestart ? 'reboot' : 'warn', causes, when: 'running' }] : [];
  return { calls: [...calls, ...disks.resizes, ...stop, ...restart, ...start] };
}
