import { emptyGuest, type Drive, type Guest } from '../../../proxmox/guest.ts';
import { driveWaits, hotplugs, isColdDriveOption, nicWaits, settingWaits } from '../../../proxmox/pve/hotplug.ts';
import { setSetting } from '../../../proxmox/pve/settings.ts';
import { isFrom } from '../../../proxmox/releases.ts';
import { isIn, RC08, V3 } from '../../../proxmox/telmate/behaviour.ts';
import { asksForRestart } from '../../../proxmox/telmate/restart-lists.ts';
import { isZero, scalarIn } from '../../../proxmox/telmate/values.ts';
import type { Line, ProviderChange } from '../../change.ts';
import { fieldOf, linesOfDevice, type DeviceChange } from './devices.ts';
import { hiddenDrivesOf } from './drive-loss.ts';
import { hiddenSettingsOf } from './hidden-settings.ts';
import { requestOf, valueBefore } from './request.ts';
import { isInWholeBlock } from './settings.ts';
import { updateOf } from './update.ts';
import { memoized } from './values.ts';

export interface PowerEffect {
  /** `withheld`: the restart is left to the user, with a warning. `refused`: the same, with an error. */
  outcome: 'none' | 'stop' | 'restart' | 'withheld' | 'refused';
  /** The attributes, or PVE's keys, that call for a restart. */
  causes: string[];
}

const NONE: PowerEffect = { outcome: 'none', causes: [] };

const attributesOf = (lines: readonly Line[]): string[] => lines.map(({ path }) => String(path[0]));

/** 2.x keeps no power state, and plan text may hide it. The VM is then taken to run. */
export function isRunning(change: ProviderChange): boolean {
  const state = valueBefore(change, 'power_state') || valueBefore(change, 'vm_state');
  return state ? state !== 'stopped' : (change.facts?.running ?? true);
}

/** Enough of a VM to tell what it can hot-plug. */
function hotplugSettings(valueOf: (name: string) => ReturnType<typeof valueBefore>): Guest {
  const vm = emptyGuest('vm');
  setSetting(vm, 'hotplug', scalarIn(valueOf('hotplug')));
  setSetting(vm, 'ostype', scalarIn(valueOf('qemu_os')));
  return vm;
}

function listedCauses(change: ProviderChange): string[] {
  const canHotplug = (device: string): boolean => hotplugs(hotplugSettings(requestOf(change).value), device);
  const lines = change.lines.filter((line) => {
    const [attribute, , inner] = line.path;
    const wholeBlock = isInWholeBlock(change, line);
    if ((attribute === 'ciupgrade' && line.after === false) || (attribute === 'efidisk' && wholeBlock)) return false;
    // The provider cannot tell null from a zero.
    if (!line.unknown && !line.inexact && !wholeBlock && isZero(line.before) && isZero(line.after)) return false;
    return asksForRestart(
      change.release,
      { attribute: String(attribute), inner: String(inner), wholeBlock },
      canHotplug,
    );
  });
  return attributesOf(lines);
}

/** PVE compares drive options as text, so `cache = "none"` in place of no cache setting waits too. */
function respellsColdOption(change: ProviderChange, line: Line): boolean {
  if (!updateOf(change).idle.has(line) || !isColdDriveOption(fieldOf(line) ?? '')) return false;
  const isShifted = line.path[0] === 'disk' && change.linesAt(...line.path.slice(0, 2), 'slot').length > 0;
  return !isShifted && !isInWholeBlock(change, line) && !(isZero(line.before) && isZero(line.after));
}

/** What PVE will hold as pending changes after the update. */
function pendingCauses(change: ProviderChange): string[] {
  const { settings, drives, nics } = updateOf(change);
  let vm: Guest | undefined;
  const running = (): Guest => (vm ??= hotplugSettings((name) => valueBefore(change, name)));
  const waits = ({ before, after }: Pick<DeviceChange<Drive>, 'before' | 'after'>): boolean =>
    driveWaits(running(), before, after);
  const lines = [
    ...settings
      .filter(({ key, before, after }) => settingWaits(running(), key, before, after))
      .flatMap(({ lines }) => lines),
    ...drives.filter(waits).flatMap((drive) => linesOfDevice(change, drive)),
    ...nics
      .filter(({ before, after }) => nicWaits(running(), before, after))
      .flatMap((nic) => linesOfDevice(change, nic)),
    ...[...change.linesAt('disk'), ...change.linesAt('disks')].filter((line) => respellsColdOption(change, line)),
    ...change.linesAt('reboot_required').filter((line) => line.before === true),
  ];
  return [
    ...attributesOf(lines),
    ...hiddenSettingsOf(change).flatMap(({ key, waits }) => (waits ? key : [])),
    ...hiddenDrivesOf(change).flatMap((drive) => (!drive.after && waits(drive) ? drive.before.slot : [])),
  ];
}

/** What an in-place update does to a VM's power. */
export const powerEffectOf = memoized((change: ProviderChange): PowerEffect => {
  const { release } = change;
  const request = requestOf(change);
  if (!isRunning(change)) return NONE;
  if ((request.text('power_state') ?? request.text('vm_state')) === 'stopped') return { outcome: 'stop', causes: [] };

  const listed = listedCauses(change);
  // 2.x never looks at pending changes.
  const causes = [...new Set([...listed, ...(isIn(release, V3) ? pendingCauses(change) : [])])];
  if (causes.length === 0) return NONE;
  const isAutomatic = request.value('automatic_reboot') !== false;
  // 3.0.2-rc08 always shuts down for its own list, and for a pending change does the opposite of what it is told.
  const restarts = isIn(release, RC08) ? listed.length > 0 || !isAutomatic : isAutomatic;
  if (restarts) return { outcome: 'restart', causes };
  const fails = isFrom(release, '3.0.2-rc05') && request.text('automatic_reboot_severity') !== 'warning';
  return { outcome: fails ? 'refused' : 'withheld', causes };
});
