import { configure, type Call, type Changes } from '../../pve/calls.ts';
import { driveAt, drivesIn, isNic, textAt } from '../../pve/config.ts';
import { cloudInitDriveIn, newNic } from '../../pve/devices.ts';
import type { Drive, Nic } from '../../pve/guest.ts';
import { hotplugs } from '../../pve/hotplug.ts';
import { parseOptions, type Scalar } from '../../pve/options.ts';
import { bootOrderIn } from '../../pve/settings.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { blockIn, isZero, textIn } from '../../util/json.ts';
import { changesFor, Edit } from '../edit.ts';
import type { Update, UpdateInput } from '../provider.ts';
import { CPU_ATTRIBUTES, DRIVE_OPTIONS } from './device-fields.ts';
import { emptyCdromsIn } from './read-drives.ts';
import { has } from './releases.ts';

// resourceVmQemuUpdate in the provider, and ConfigQemu.Update in its API library. Every update sends the whole VM.

/** Stands for the hash that PVE stores when it is sent an empty password. */
export const EMPTY_PASSWORD = '(empty)';

/** What the provider passes on from a key's old value, as it has no attribute for it. */
function withKeptOptions(text: string, old = '', names: string[]): string {
  const [options, kept] = [parseOptions(text), parseOptions(old)];
  return [text, ...names.flatMap((name) => (kept[name] && !options[name] ? `${name}=${kept[name]}` : []))].join(',');
}

/** Only PVE 8 has `ciupgrade`. Where its release is not known, a guest that 3.x has updated would have the key. */
function takesUpgradeFlag({ edit, facts }: UpdateInput): boolean {
  if (!facts || facts.pveMajor) return (facts?.pveMajor ?? 8) >= 8;
  return 'ciupgrade' in facts.entries || !('balloon' in facts.entries) || edit.before.ciupgrade === null;
}

function sentNic({ edit: { release }, current }: UpdateInput, nic: Nic): Nic {
  const old = current.entries.get(`net${nic.number}`);
  const options: Record<string, Scalar> = { ...nic.options, trunks: isNic(old) ? old.options.trunks : undefined };
  if (has(release, 'mistakesRateUnit') && options.rate) options.rate = Number(options.rate) / 1000;
  if (has(release, 'dropsVlanTag')) options.tag = isNic(old) ? old.options.tag : undefined;
  if (nic.model !== 'virtio') options.mtu = undefined;
  return newNic({ ...nic, options });
}

function settingsFor(input: UpdateInput): Changes {
  const { edit, current } = input;
  const { release, after } = edit;
  // Beside the older attributes, what only the `cpu` block can say is left alone.
  const isFlatCpu = !blockIn(after.cpu) && CPU_ATTRIBUTES.some((name) => !isZero(after[name]));
  const changes = changesFor(input, ({ attributes }) => !(isFlatCpu && attributes.join() === 'cpu'));
  if (!has(release, 'sendsEmptyValues')) return changes;

  const { set } = changes;
  const keep = (key: string, names: string[]): void => {
    const text = textAt({ entries: set }, key);
    if (text) set.set(key, withKeptOptions(text, textAt(current, key), names));
  };
  keep('agent', ['freeze-fs-on-backup', 'fstrim_cloned_disks', 'type']);
  if (isFlatCpu) keep('cpu', ['flags']);
  if (set.has('memory') && textAt(current, 'shares')) changes.delete.push('shares');
  if (!takesUpgradeFlag(input)) set.delete('ciupgrade');
  if (has(release, 'setsEmptyPassword') && changes.delete.includes('cipassword')) {
    changes.delete = changes.delete.filter((key) => key !== 'cipassword');
    if (edit.changes('cipassword') || !textAt(current, 'cipassword')) set.set('cipassword', EMPTY_PASSWORD);
  }
  for (const [key, entry] of has(release, 'numbersDevices') ? set : [])
    if (isNic(entry)) set.set(key, sentNic(input, entry));
  return changes;
}

/** 2.x sends each block as its volume, or as the order for a new one. It then grows what is too small. */
function updateByPosition({ edit, current, asked }: UpdateInput, changes: Changes): Call[] {
  const drives = drivesIn(asked).filter(({ path }) => path?.[0] !== 'cloudinit_cdrom_storage');
  const resizes: Call[] = [];
  for (const drive of drives) {
    const { slot, kind, volume, bytes, path } = drive;
    // The flat attributes do not name a volume.
    const isNew = kind === 'disk' && !volume && !(path?.[0] === 'disk_gb' && current.entries.has(slot));
    changes.set.set(slot, { ...drive, isNew });
    if (kind === 'disk' && !isNew && bytes) resizes.push({ call: 'resize', slot, bytes, dropsError: true });
  }
  const causes = listedRestarts(edit);
  const restart: Call[] =
    causes.length > 0 ? [{ call: mayRestart(edit) ? 'stop' : 'warn', causes, when: 'running' }] : [];
  return [{ call: 'configure', ...changes }, ...resizes, ...restart, { call: 'start', when: 'stopped' }];
}

/** The options that 3.x knows. It drops the others when it next sends the drive. */
const KNOWN_OPTIONS = DRIVE_OPTIONS.flatMap(({ v3, pve }) => (v3 ? pve : []));

function differsInOptions(old: Drive, drive: Drive): boolean {
  const spelled = ({ spelledOut = '' }: Drive): string =>
    ['aio', 'cache'].filter((name) => spelledOut.includes(name)).join();
  return spelled(old) !== spelled(drive) || KNOWN_OPTIONS.some((name) => old.options[name] !== drive.options[name]);
}

/** Adds a drive to the request if it needs sending. Returns what is done to its volume first. */
function sendDrive(drive: Drive, old: Drive | undefined, { set }: Changes): Call[] {
  const { slot, kind, storage, format = 'raw', bytes = 0 } = drive;
  const isKept = old?.kind === kind && (!bytes || bytes >= (old.bytes ?? 0));
  const isElsewhere = isKept && (old.storage !== storage || (old.format ?? 'raw') !== format);
  if (kind === 'cdrom' || kind === 'host') {
    if (!isKept || old.volume !== drive.volume || differsInOptions(old, drive)) set.set(slot, drive);
  } else if (!isKept || (kind === 'cloudinit' && isElsewhere))
    set.set(slot, { ...drive, volume: undefined, isNew: true });
  else if (kind === 'disk' || kind === 'efi' || kind === 'tpm') {
    if (kind === 'disk' && differsInOptions(old, drive)) set.set(slot, { ...drive, volume: undefined });
    const move: Call[] = isElsewhere ? [{ call: 'move', slot, storage, format }] : [];
    return bytes > (old.bytes ?? Infinity) ? [...move, { call: 'resize', slot, bytes }] : move;
  }
  return [];
}

function wantedDrives({ edit, current, asked }: UpdateInput): Drive[] {
  const { release, before, after } = edit;
  const skipped = has(release, 'skipsEmptyCdrom')
    ? emptyCdromsIn(after.disks).filter((path) => !valueAt(before, path))
    : [];
  return drivesIn(asked).filter(({ slot, kind }) => {
    if (kind === 'efi') return has(release, 'readsEfiDisk') || (edit.changes('efidisk') && !current.entries.has(slot));
    return kind === 'tpm'
      ? edit.changes('tpm_state') || !current.entries.has(slot)
      : !skipped.some((path) => path[4] === slot);
  });
}

function updateBySlot(input: UpdateInput, changes: Changes): Call[] {
  const { edit, current, parts } = input;
  const { release, fields } = edit;
  const wanted = wantedDrives(input);
  const calls = wanted.flatMap((drive) =>
    drive.kind === 'ignored' ? [] : sendDrive(drive, driveAt(current, drive.slot), changes),
  );

  // A device that only the boot order gives away goes like any other that is not declared.
  const named = edit.hidesValues && !input.facts ? [] : bootOrderIn(textAt({ entries: changes.set }, 'boot'));
  for (const key of new Set([...drivesIn(current).map(({ slot }) => slot), ...named])) {
    const part = fields.partWithKey(key);
    if (!part || !parts.has(part) || changes.set.has(key) || wanted.some(({ slot }) => slot === key)) continue;
    const isRemoved =
      key === 'efidisk0'
        ? has(release, 'removesUndeclaredEfiDisk')
        : part.sent
          ? part.sent === 'or-delete'
          : key !== 'tpmstate0';
    if (isRemoved && !changes.delete.includes(key)) changes.delete.push(key);
  }

  // A VM can have only one cloud-init drive, so the old one goes first.
  const [old, next] = [cloudInitDriveIn(drivesIn(current)), cloudInitDriveIn(wanted)];
  if (old && next && old.slot !== next.slot) {
    const mayStop = mayRestart(edit) && has(release, 'startsStoppedVm');
    calls.push(configure([], [old.slot]), mayStop ? { call: 'stop', causes: [], when: 'pending' } : FORBIDDEN);
  }
  return [...calls, { call: 'configure', ...changes }, ...powerCalls(input)];
}

const FORBIDDEN = { call: 'fail', reason: 'restart-forbidden', keys: [], when: 'pending' } satisfies Call;

const mayRestart = ({ after }: Edit): boolean => after.automatic_reboot !== false;

function listedRestarts(edit: Edit): string[] {
  const causes = edit.listedRestarts((device) => hotplugs(textIn(edit.after.hotplug), device));
  if (edit.changes('ciupgrade') && edit.after.ciupgrade === true) causes.push('ciupgrade');
  const movesEfiDisk = ['format', 'storage'].some((name) => edit.changes('efidisk', 0, name));
  return movesEfiDisk && blockIn(edit.before.efidisk) && blockIn(edit.after.efidisk) ? [...causes, 'efidisk'] : causes;
}

function powerCalls({ edit, facts }: UpdateInput): Call[] {
  const { release, before, after } = edit;
  const wanted = textIn(after.power_state) ?? textIn(after.vm_state);
  if (wanted === 'stopped') return [{ call: 'stop', causes: [], when: 'running' }];

  const causes = listedRestarts(edit);
  const isInverted = has(release, 'invertsAutomaticReboot');
  const restarts = isInverted ? causes.length > 0 || !mayRestart(edit) : mayRestart(edit);
  // Without the API's list of pending changes, the plan still tells whether there are any.
  if (before.reboot_required === true && edit.changes('reboot_required') && !facts?.live)
    causes.push('reboot_required');
  const when = causes.length > 0 ? 'running' : 'pending';
  const fails = has(release, 'plansPendingChanges') && after.automatic_reboot_severity !== 'warning';
  const restart: Call =
    !restarts && fails ? { ...FORBIDDEN, keys: causes, when } : { call: restarts ? 'reboot' : 'warn', causes, when };
  // Plan text hides a power state that stays as it is.
  const starts = has(release, 'startsStoppedVm') && wanted !== 'started';
  return starts ? [restart, { call: 'start', when: 'stopped' }] : [restart];
}

/** These releases send their requests to the node that the HCL names, wherever the VM is. */
function wrongNode({ edit }: UpdateInput): Call[] {
  const [actual, wanted] = [edit.facts?.node, textIn(edit.after.target_node)];
  const fails =
    has(edit.release, 'cannotMigrate') && edit.changes('target_node') && actual && wanted && actual !== wanted;
  return fails ? [{ call: 'fail', reason: 'wrong-node', keys: ['node'] }] : [];
}

export function updateVm(input: UpdateInput): Update {
  const changes = settingsFor(input);
  // Never empty: the provider sends the name at least.
  if (!changes.set.has('node')) changes.set.set('node', textAt(input.current, 'node') ?? '');
  const update = has(input.edit.release, 'hasDiskTree') ? updateBySlot : updateByPosition;
  return { calls: [...wrongNode(input), ...update(input, changes)] };
}
