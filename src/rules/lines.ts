import { isInWholeBlock } from '../providers/edit.ts';
import type { NamedField } from '../providers/fields.ts';
import { isDriveDifference } from '../providers/prediction.ts';
import type { Difference } from '../pve/diff.ts';
import type { Drive } from '../pve/guest.ts';
import type { Line } from '../terraform/changed-line.ts';
import { hasMark, marksAt } from '../terraform/marks.ts';
import { type AttributePath, dottedPath, formatPath, valueAt } from '../util/attribute-path.ts';
import type { Change, ProviderChange } from './change.ts';
import { listOf } from './wording.ts';

/** Whether a line goes between "" and null. Terraform prints no such line, so no cause is sought for it. */
export function isEmptyOnBothSides(change: Change, line: Line): boolean {
  if (line.unknown) return false;
  const { before, after } = line;
  return before !== after && (before ?? '') === '' && (after ?? '') === '' && !isInWholeBlock(change, line);
}

/** The lines at a path (by default, all) that leave the guest as it is, and that no earlier stage has explained. */
export function idleLines(change: ProviderChange, ...path: AttributePath): Line[] {
  const { idle } = change.prediction;
  if (idle.size === 0) return [];
  return change
    .linesAt(...path)
    .filter((line) => idle.has(line) && !change.verdictOf(line) && !isEmptyOnBothSides(change, line));
}

/** The idle lines that ask for something new, which never reaches the guest. */
export function unsentLines(change: ProviderChange, ...path: AttributePath): Line[] {
  return idleLines(change, ...path).filter((line) => change.prediction.unsent.has(line));
}

/** The idle lines whose two sides mean the same. */
export function respelledLines(change: ProviderChange, ...path: AttributePath): Line[] {
  return idleLines(change, ...path).filter((line) => !change.prediction.unsent.has(line));
}

export const fieldOf = ({ prediction }: ProviderChange, { path }: Line): NamedField | undefined =>
  prediction.edit.fields.at(dottedPath(path));

/** For a claim that stands even where the plan has no line for it. One on an empty list would be dropped. */
export function linesIfAny(lines: readonly Line[]): readonly Line[] | undefined {
  return lines.length > 0 ? lines : undefined;
}

/** The attributes that call for a restart. PVE's key stands for a cause that has no line. */
export function attributesCausing(change: ProviderChange, causes: readonly string[]): string[] {
  const { prediction } = change;
  const named = causes.flatMap((cause) => {
    const difference = prediction.differences.find(({ key }) => key === cause);
    const lines = difference && change.linesAt(cause).length === 0 ? prediction.linesOf(difference) : [];
    return lines.length > 0 ? lines.map(({ path }) => String(path[0])) : cause;
  });
  return [...new Set(named)];
}

/** The drives that change, with or without a line to show it. */
export function allDrives({ prediction }: ProviderChange): Difference<Drive>[] {
  return [...prediction.drives, ...prediction.hidden.filter(isDriveDifference)];
}

export function pathOf(change: Change, line: Line): string {
  return (change.resource.spellPath ?? formatPath)(line.path);
}

export function pathsOf(change: Change, lines: readonly Line[]): string {
  return listOf(lines.map((line) => pathOf(change, line)));
}

/** The top-level attributes of some lines, as a phrase. */
export function attributesIn(lines: readonly Line[]): string {
  return listOf([...new Set(lines.map(({ path }) => String(path[0])))]);
}

/** Whether a line is there only because its whole block comes or goes, and that does change the guest. */
export function goesWithRealChange(change: ProviderChange, line: Line): boolean {
  if (!isInWholeBlock(change, line) || typeof line.path.at(-1) === 'number') return false;
  const block = change.linesAt(...line.path.slice(0, -1));
  return block.some((each) => !each.unknown && !change.prediction.idle.has(each));
}

/** Whether the HCL is known to leave out the argument at `path`. */
export function isLeftOut({ config }: Change, path: AttributePath): boolean {
  return !!config && (valueAt(config.values, path) ?? null) === null && !hasMark(marksAt(config.unknown, path));
}
