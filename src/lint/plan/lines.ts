import type { Line } from '../../terraform/changed-line.ts';
import { hasMark, marksAt } from '../../terraform/marks.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { type AttributePath, childOf, valueAt } from '../../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import { PathSet } from '../../util/path-set.ts';

type Value = Json | undefined;

const isNothing = (value: Value): value is null | undefined => value === null || value === undefined;

const isEmptyList = (value: Value): boolean => Array.isArray(value) && value.length === 0;

/** Most attributes of a guest are equal scalars, or blocks that neither side has. */
const isPlainlySame = (before: Value, after: Value): boolean =>
  before === after || (isEmptyList(before) && isEmptyList(after));

/** Finds the values that differ. It is the hot loop of a large plan. */
class LineFinder {
  readonly lines: Line[] = [];
  private forcing?: PathSet;
  private readonly path: (string | number)[] = [];

  constructor(
    private readonly resource: ResourceChange,
    private readonly foreign: boolean,
  ) {}

  compareObjects(before: JsonObject, after: JsonObject, unknown: Value): void {
    const marks = isJsonObject(unknown) ? unknown : undefined;
    let sharedKeys = 0;
    for (const key in before) {
      const value = before[key];
      const isSame = isPlainlySame(value, after[key]);
      const next = isSame ? value : childOf(after, key);
      if (next !== undefined) sharedKeys += 1;
      if (!isSame || marks?.[key] === true) this.compareAt(key, value, next, childOf(marks, key));
    }
    const keys = Object.keys(after);
    for (const key of keys.length > sharedKeys ? keys : []) {
      if (!Object.hasOwn(before, key)) this.compareAt(key, undefined, after[key], childOf(marks, key));
    }
    for (const key in marks) {
      const mark = marks[key];
      if (isEmptyList(mark) || Object.hasOwn(before, key) || Object.hasOwn(after, key)) continue;
      this.compareAt(key, null, null, mark);
    }
  }

  add(path: AttributePath, before: Value, after: Value, unknown: boolean): Line {
    const { beforeSensitive, afterSensitive, replacePaths } = this.resource;
    const forcing = replacePaths.length > 0 ? (this.forcing ??= new PathSet(replacePaths)) : undefined;
    const line = {
      path,
      before: before ?? null,
      after: after ?? null,
      unknown,
      sensitive: hasMark(marksAt(beforeSensitive, path)) || hasMark(marksAt(afterSensitive, path)),
      forcesReplacement: forcing !== undefined && (forcing.covers(path) || forcing.reaches(path)),
      inexact: false,
    };
    this.lines.push(line);
    return line;
  }

  private compareAt(step: string | number, before: Value, after: Value, unknown: Value): void {
    this.path.push(step);
    const found = this.lines.length;
    if (unknown === true) this.add([...this.path], before, null, true);
    else this.compare(before, after, unknown);

    const hasLines = this.lines.length > found;
    if (hasLines && this.foreign && this.isSensitive()) {
      this.lines.length = found;
      this.add([...this.path], before, after, hasMark(unknown));
    } else if (!hasLines && this.comesOrGoes(step, before, after)) {
      this.add([...this.path], before, after, false);
    }
    this.path.pop();
  }

  private compare(before: Value, after: Value, unknown: Value): void {
    if (isNothing(before) && isNothing(after)) return;
    const old = before ?? (Array.isArray(after) ? [] : {});
    const next = after ?? (Array.isArray(before) ? [] : {});
    if (Array.isArray(old) && Array.isArray(next)) {
      for (let index = 0; index < old.length || index < next.length; index++) {
        this.compareAt(index, old[index], next[index], childOf(unknown, index));
      }
    } else if (isJsonObject(old) && isJsonObject(next)) this.compareObjects(old, next, unknown);
    else if (before !== after) this.add([...this.path], before, after, hasMark(unknown));
  }

  private comesOrGoes(step: string | number, before: Value, after: Value): boolean {
    if (typeof step === 'number') return (before === undefined) !== (after === undefined);
    return this.foreign && isNothing(before) !== isNothing(after);
  }

  private isSensitive(): boolean {
    const { beforeSensitive, afterSensitive } = this.resource;
    return marksAt(beforeSensitive, this.path) === true || marksAt(afterSensitive, this.path) === true;
  }
}

/**
 * Nothing is assumed of a `foreign` resource, whose provider is not a Proxmox one. Its null differs from an empty
 * collection, and a sensitive collection is one line, so that no path spells out a key of it.
 */
export function changedLines(resource: ResourceChange, foreign: boolean): Line[] {
  const { action, before, after, afterUnknown, hidden } = resource;
  if (action !== 'update' && action !== 'replace') return [];
  const finder = new LineFinder(resource, foreign);
  finder.compareObjects(before ?? {}, after ?? {}, afterUnknown);
  if (!hidden?.inexact.length) return finder.lines;

  const shown = new PathSet(finder.lines.map(({ path }) => path));
  for (const path of hidden.inexact) {
    if (!shown.reaches(path)) shown.add(finder.add(path, valueAt(before, path), valueAt(after, path), false).path);
  }
  const inexact = new PathSet(hidden.inexact);
  for (const line of finder.lines) line.inexact = inexact.covers(line.path);
  return finder.lines;
}
