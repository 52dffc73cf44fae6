import { parseOptions } from '../../../pve/options.ts';
import { settingOf } from '../../../pve/settings.ts';
import { storageOf } from '../../../pve/volumes.ts';
import { isFrom } from '../../../providers/releases.ts';
import { isIn, SKIPS_EMPTY_CDROM, V2, WRONG_RATE_UNIT } from '../../../providers/telmate/behaviour.ts';
import type { Part } from '../../../providers/telmate/part.ts';
import { isSent } from '../../../providers/telmate/sending.ts';
import { isZero, textIn, VM_TYPE } from '../../../providers/telmate/values.ts';
import { DRIVES } from '../../../providers/telmate/vm.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { objectsIn, type JsonObject } from '../../../util/json.ts';
import type { Line, ProviderChange } from '../../change.ts';
import { linesOfBlock, TREE_SLOT_DEPTH } from './devices.ts';
import { revealHidden } from './hidden-values.ts';
import { plannedValue } from './request.ts';
import { emptyCdromsIn, pick, withValue } from './values.ts';

/** One part's attributes: what PVE has, and what the update gives it. */
export interface Sides {
  before: JsonObject;
  after: JsonObject;
  /** The lines whose new value the provider keeps to itself. `after` has the old value there. */
  unsent: Line[];
}

export function sidesOf(change: ProviderChange, part: Part): Sides {
  const { type, release } = change;
  const before = pick(part, release, (name) => change.before[name]);
  const after = pick(part, release, (name) => plannedValue(change, name, change.before));
  const sides: Sides = { before, after, unsent: [] };
  before.id = after.id = change.before.id;
  if (change.resource.hidden) revealHidden(change, part, before, after);
  else if (part === DRIVES) keepChangedSlots(change, sides);

  for (const name of part.attributes) {
    const lines = change.linesAt(name);
    if (lines.length === 0) continue;
    if (isSent(type, release, name, after)) ADJUSTMENTS.get(name)?.(change, sides);
    else {
      after[name] = before[name];
      sides.unsent.push(...lines.filter((line) => line.path.length > 1 || !isZero(line.before) || !isZero(line.after)));
    }
  }
  return sides;
}

/** A tree has 57 slots, and only those with a changed line need reading. */
function keepChangedSlots(change: ProviderChange, sides: Sides): void {
  const lines = change.linesAt('disks');
  const isTreeOnly = isZero(sides.before.disk) && isZero(sides.after.disk);
  if (!isTreeOnly || lines.some(({ path }) => path.length < TREE_SLOT_DEPTH)) return;
  for (const values of [sides.before, sides.after]) {
    const buses: Record<string, [JsonObject]> = {};
    for (const { path } of lines) {
      const [bus, slot] = [String(path[2]), String(path[4])];
      (buses[bus] ??= [{}])[0][slot] ??= valueAt(values, path.slice(0, TREE_SLOT_DEPTH - 1));
    }
    values.disks = [buses];
  }
}

type Adjustment = (change: ProviderChange, sides: Sides) => void;

/** A 2.x block that has a volume is sent as that volume, so its `storage` moves nothing. */
const keepStorage: Adjustment = (change, { before, after, unsent }) => {
  if (!isIn(change.release, V2) || !Array.isArray(after.disk)) return;
  const old = objectsIn(before.disk);
  after.disk = objectsIn(after.disk).map((disk, position) => {
    const volumeIsHidden = change.resource.hidden && old[position] && !('volume' in disk);
    const storage = volumeIsHidden ? old[position]?.storage : storageOf(textIn(disk.volume) ?? '');
    if (storage === undefined || storage === disk.storage || disk.volume !== old[position]?.volume) return disk;
    unsent.push(...change.linesAt('disk', position, 'storage'));
    return { ...disk, storage };
  });
};

/** Brings the old rate to the unit in which the new one is sent. */
const rescaleRate: Adjustment = ({ type, release }, { before }) => {
  if (type !== VM_TYPE || !isIn(release, WRONG_RATE_UNIT)) return;
  before.network = objectsIn(before.network).map((nic) =>
    typeof nic.rate === 'number' ? { ...nic, rate: nic.rate / 1000 } : nic,
  );
};

/** From 2.9.13 only `backup = false` is sent, and a mount point that does not ask for backups gets none. */
const dropMountBackup: Adjustment = (change, { after, unsent }) => {
  if (!isFrom(change.release, '2.9.13') || !Array.isArray(after.mountpoint)) return;
  after.mountpoint = objectsIn(after.mountpoint).map((mount) => ({ ...mount, backup: false }));
  unsent.push(...change.linesAt('mountpoint').filter((line) => line.path[2] === 'backup' && line.after === true));
};

/** From 3.0.1-rc9 a `cdrom` block with nothing in it counts as no block, unless state has the drive already. */
const dropEmptyCdroms: Adjustment = (change, { before, after, unsent }) => {
  if (!isIn(change.release, SKIPS_EMPTY_CDROM)) return;
  for (const path of emptyCdromsIn(after.disks)) {
    if (valueAt(before, path)) continue;
    after.disks = withValue(after.disks, path.slice(1, -1), []);
    unsent.push(...linesOfBlock(change, path));
  }
};

/** The provider never reads `vga` back, so guest facts know it better than state. */
const takeVgaFromFacts: Adjustment = ({ facts }, { before }) => {
  if (facts) before.vga = [parseOptions(settingOf(facts, 'vga'))];
};

/** With neither attribute, the provider starts the VM. */
const defaultToRunning: Adjustment = (_, { after }) => {
  after.vm_state ||= 'running';
};

const ADJUSTMENTS = new Map<string, Adjustment>([
  ['disk', keepStorage],
  ['disks', dropEmptyCdroms],
  ['mountpoint', dropMountBackup],
  ['network', rescaleRate],
  ['power_state', defaultToRunning],
  ['vga', takeVgaFromFacts],
  ['vm_state', defaultToRunning],
]);
