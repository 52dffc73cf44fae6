import { type AttributePath, childOf } from '../util/attribute-path.ts';
import { isJsonObject, isZero, type Json, setKey } from '../util/json.ts';

/** The part of a mirror, such as `after_unknown`, for `path`. It is `true` if a collection around the path is marked. */
export function marksAt(mirror: Json | undefined, path: AttributePath): Json | undefined {
  let marks = mirror;
  for (const step of path) {
    if (marks === true || marks === undefined) break;
    marks = childOf(marks, step);
  }
  return marks;
}

export function hasMark(marks: Json | undefined): boolean {
  if (typeof marks !== 'object' || marks === null) return marks === true;
  if (Array.isArray(marks)) return marks.some(hasMark);
  for (const key in marks) if (hasMark(marks[key])) return true;
  return false;
}

export function markedPaths(marks: Json | undefined, path: AttributePath = []): AttributePath[] {
  if (marks === true) return [path];
  if (Array.isArray(marks)) return marks.flatMap((inner, index) => markedPaths(inner, [...path, index]));
  return isJsonObject(marks) ? Object.keys(marks).flatMap((key) => markedPaths(marks[key], [...path, key])) : [];
}

/**
 * Stands in for a value that is set, but that neither the plan nor the HCL tells. It equals no real value.
 * Unlike the evaluator's `UNKNOWN`, it is JSON and may stand inside a longer string.
 */
export const UNKNOWN_TEXT = '\0unknown';

/** A copy of `value` with `fill(path)` wherever `marks` holds `true`. */
export function fillMarked(
  value: Json | undefined,
  marks: Json | undefined,
  path: AttributePath,
  fill: (path: AttributePath) => Json | undefined,
): Json | undefined {
  if (marks === true) return fill(path);
  if (Array.isArray(marks) && marks.length > 0) {
    const items = Array.isArray(value) ? value : [];
    return Array.from({ length: Math.max(items.length, marks.length) }, (_, index) => {
      return fillMarked(items[index], marks[index], [...path, index], fill) ?? null;
    });
  }
  if (!isJsonObject(marks)) return value;
  const copy = isJsonObject(value) ? { ...value } : {};
  for (const name in marks) {
    const inner = childOf(value, name);
    copy[name] = isZero(marks[name]) ? inner : fillMarked(inner, marks[name], [...path, name], fill);
  }
  return copy;
}

function withMark(mirror: Json | undefined, path: AttributePath, depth: number): Json {
  const step = path[depth];
  if (step === undefined || mirror === true) return true;
  const inner = withMark(childOf(mirror, step), path, depth + 1);
  if (typeof step === 'string') return setKey(isJsonObject(mirror) ? mirror : {}, step, inner);
  const list = Array.isArray(mirror) ? mirror : [];
  while (list.length < step) list.push(false);
  list[step] = inner;
  return list;
}

/** The shape in which plan JSON tells what is unknown or sensitive: the value's own, with `true` at each path. */
export function mirrorOf(paths: readonly AttributePath[]): Json {
  return paths.reduce<Json>((mirror, path) => withMark(mirror, path, 0), {});
}
