import { driveWaits, isColdDriveOption, nicWaits, settingWaits } from '../../../pve/hotplug.ts';
import { isFrom } from '../../../providers/releases.ts';
import { isIn, RC08, V3 } from '../../../providers/telmate/behaviour.ts';
import { asksForRestart, isListed } from '../../../providers/telmate/restart-lists.ts';
import { isZero, textIn } from '../../../providers/telmate/values.ts';
import type { Line, ProviderChange } from '../../change.ts';
import { fieldOf, linesOfDevice } from './devices.ts';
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

/** 2.x keeps no power state, and plan text may hide it. The VM is then taken to run. */
export function isRunning(change: ProviderChange): boolean {
  const state = valueBefore(change, 'power_state') || valueBefore(change, 'vm_state');
  return state ? state !== 'stopped' : (change.facts?.running ?? true);
}

function listedCauses(change: ProviderChange): string[] {
  const causes: string[] = [];
  for (const line of change.lines) {
    const attribute = String(line.path[0]);
    if (!isListed(change.release, attribute) || causes.includes(attribute)) continue;
    const wholeBlock = isInWholeBlock(change, line);
    if ((attribute === 'ciupgrade' && line.after === false) || (attribute === 'efidisk' && wholeBlock)) continue;
    // The provider cannot tell null from a zero.
    if (!line.unknown && !line.inexact && !wholeBlock && isZero(line.before) && isZero(line.after)) continue;
    const vm = { hotplug: requestOf(change).text('hotplug') };
    if (asksForRestart({ attribute, inner: String(line.path[2]), wholeBlock }, vm)) causes.push(attribute);
  }
  return causes;
}

/** PVE compares drive options as text, so `cache = "none"` in place of no cache setting waits too. */
function respellsColdOption(change: ProviderChange, line: Line): boolean {
  if (!isColdDriveOption(fieldOf(line) ?? '')) return false;
  const isShifted = line.path[0] === 'disk' && change.linesAt(...line.path.slice(0, 2), 'slot').length > 0;
  return !isShifted && !isInWholeBlock(change, line) && !(isZero(line.before) && isZero(line.after));
}

/** What PVE will hold as pending changes after the update. */
function pendingCauses(change: ProviderChange): string[] {
  const { settings, drives, nics, idle } = updateOf(change);
  const vm = { hotplug: textIn(valueBefore(change, 'hotplug')), ostype: textIn(valueBefore(change, 'qemu_os')) };
  const lines: Line[] = [];
  for (const { key, before, after, lines: own } of settings)
    if (settingWaits(vm, key, before, after)) lines.push(...own);
  for (const drive of drives)
    if (driveWaits(vm, drive.before, drive.after)) lines.push(...linesOfDevice(change, drive));
  for (const nic of nics) if (nicWaits(vm, nic.before, nic.after)) lines.push(...linesOfDevice(change, nic));
  for (const line of idle) if (respellsColdOption(change, line)) lines.push(line);
  for (const line of change.linesAt('reboot_required')) if (line.before === true) lines.push(line);

  const causes = lines.map(({ path }) => String(path[0]));
  for (const { key, waits } of hiddenSettingsOf(change)) if (waits) causes.push(key);
  for (const { before, after } of hiddenDrivesOf(change))
    if (!after && driveWaits(vm, before, after)) causes.push(before.slot);
  return causes;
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
