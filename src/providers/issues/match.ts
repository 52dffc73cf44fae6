import { parseSize } from '../../pve/size.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { dottedPath, isWithin, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { isZero, numberIn, type Json, type JsonObject } from '../../util/json.ts';
import type { Shape, Symptom } from './issue.ts';

/** Whether a known value has a shape. */
export function hasShape(value: Json | undefined, shape: Shape | undefined): boolean {
  if (shape === undefined) return true;
  if (shape instanceof RegExp) return typeof value === 'string' && shape.test(value);
  if (shape === 'set' || shape === 'unset') return isZero(value) === (shape === 'unset');
  return shape === 'not-false' ? value !== false : value === shape;
}

function trendOf({ before, after }: Line): Symptom['trend'] {
  const [old, next] = [before, after].map((size) => (typeof size === 'string' ? parseSize(size) : numberIn(size)));
  if (old === undefined || next === undefined || old === next) return undefined;
  return next < old ? 'down' : 'up';
}

function hasSides(line: Line, { before, after }: Symptom): boolean {
  // Plan text hides a secret, or a part of a value.
  if (line.inexact && !line.unknown) return [before, after].every((shape) => shape === undefined || shape === 'set');
  const isAfter = line.unknown ? after === undefined || after === 'unknown' : hasShape(line.after, after);
  return isAfter && hasShape(line.before, before);
}

/** The lines of a change that show a symptom. */
export function linesWith(symptom: Symptom, lines: readonly Line[]): Line[] {
  const { path, forces, trend, beside = {} } = symptom;
  const changes = (at: AttributePath): boolean => lines.some((line) => isWithin(line.path, at));
  return lines.filter(
    (line) =>
      (forces === undefined || forces === line.forcesReplacement) &&
      path.test(dottedPath(line.path)) &&
      hasSides(line, symptom) &&
      (!trend || trend === trendOf(line)) &&
      Object.entries(beside).every(([name, is]) => changes([...line.path.slice(0, -1), name]) === (is === 'changed')),
  );
}

/** A path of the catalogue, with `index` for its `*`. */
export const pathFrom = (text: string, index: AttributePath[number] = 0): AttributePath =>
  text.split('.').map((step) => (step === '*' ? index : /^\d+$/.test(step) ? Number(step) : step));

/** Each path that a path of the catalogue stands for in some values. */
export function pathsFrom(text: string, values: JsonObject): AttributePath[] {
  const [list = '', rest] = text.split('.*');
  if (rest === undefined) return [pathFrom(text)];
  const blocks = valueAt(values, pathFrom(list));
  return Array.isArray(blocks) ? blocks.map((_, index) => pathFrom(text, index)) : [];
}
