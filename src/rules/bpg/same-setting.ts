import { isDeepStrictEqual } from 'node:util';
import { isClone, type Edit } from '../../providers/bpg/edit.ts';
import { isModelled, isProviderSetting, readAttribute } from '../../providers/bpg/read.ts';
import { fieldOf } from '../../providers/bpg/values.ts';
import type { Guest } from '../../pve/guest.ts';
import { valueAt, withValueAt } from '../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import type { Line, ProviderChange } from '../change.ts';
import { pathsOf } from '../core/destruction.ts';
import type { ProviderRule } from '../rule.ts';
import { GUESTS, isExact } from './support/claims.ts';
import { editOf } from './support/edit.ts';

/** Two numbers or two flags that differ never mean the same, which spares most lines the reading of a guest. */
function mayBeRespelled({ before, after, unknown, inexact }: Line): boolean {
  return !unknown && !inexact && (typeof before !== typeof after || typeof before === 'string' || !before);
}

/** PVE hands a MAC address in another case to the guest as a new NIC, and a tag's case is for its own rule. */
const SPELLING_MATTERS = /^(tags|\w+\.mac_address)$/;

function isJudgeable(edit: Edit, line: Line): boolean {
  const { path } = line;
  if (!isExact(line) || !isModelled(edit.kind, path) || SPELLING_MATTERS.test(fieldOf(path))) return false;
  if (path[0] === 'disk') return !edit.changes('disk', Number(path[1]), 'interface');
  // Where blocks swap their names, the settings that plan text hides stay behind.
  return !(edit.hidesValues && path[2] === 'device');
}

/** The block that holds a line's value, or the list of which it is an element. */
const isHeldBy = (side: JsonObject, { path }: Line): boolean => valueAt(side, path.slice(0, -1)) !== undefined;

/** Most attributes fill only `settings`, which are quicker to compare than a whole guest. */
function isSameGuest(one: Guest, other: Guest): boolean {
  if (one.settings.size !== other.settings.size) return false;
  for (const [key, value] of one.settings) if (other.settings.get(key) !== value) return false;
  if (one.node !== other.node || one.pool !== other.pool || one.running !== other.running) return false;
  const hasDevices = one.drives.size + one.nics.size + other.drives.size + other.nics.size > 0;
  return !hasDevices || isDeepStrictEqual([one.drives, one.nics], [other.drives, other.nics]);
}

function sameLines(change: ProviderChange, name: string, open: Line[]): Line[] {
  const edit = editOf(change);
  const lines = open.filter((line) => isJudgeable(edit, line));
  if (lines.length === 0) return [];
  const read = (side: Json | undefined): Guest => readAttribute(edit.kind, name, valueAt(side, [name]));
  const [before, after] = [read(edit.before), read(edit.after)];

  // State lacks a block if PVE has the defaults, but also if the guest inherits it or was made by hand.
  const mayInherit = isClone(edit) || edit.importing || (edit.hidesValues && !change.config);
  const isReadOnBothSides = !mayInherit || lines.every((line) => isHeldBy(edit.before, line));
  const isWhole = open.every((line) => lines.includes(line) || isProviderSetting(line.path));
  if (isWhole && isReadOnBothSides) {
    const settled = change.linesAt(name).filter((line) => change.verdictOf(line) === 'noise');
    const sent = settled.reduce<Json>((side, line) => withValueAt(side, line.path, line.before), edit.after);
    if (isSameGuest(before, settled.length > 0 ? read(sent) : after)) return open;
    if (change.linesAt(name).length === 1) return [];
  }
  return lines.filter(
    (line) =>
      mayBeRespelled(line) &&
      isHeldBy(edit.before, line) &&
      isHeldBy(edit.after, line) &&
      isSameGuest(before, read(withValueAt(edit.before, line.path, line.after))) &&
      isSameGuest(after, read(withValueAt(edit.after, line.path, line.before))),
  );
}

export const sameSetting: ProviderRule = {
  id: 'bpg/same-setting',
  summary: 'Both sides of a line give the guest the same setting.',
  provider: 'bpg',
  types: GUESTS,
  checkPlan(change, report) {
    const open = change.lines.filter((line) => !change.verdictOf(line));
    if (!open.some(mayBeRespelled)) return;
    const names = new Set(open.filter(mayBeRespelled).map(({ path }) => String(path[0])));
    const lines = [...names].flatMap((name) =>
      sameLines(
        change,
        name,
        open.filter(({ path }) => path[0] === name),
      ),
    );
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `Proxmox VE reads both sides of ${pathsOf(change, lines)} as the same setting, such as its default.`,
      help: 'Apply once if the guest may restart, or write the value as state has it.',
    });
  },
};
