import { isDeepStrictEqual } from 'node:util';
import { valueAt, type AttributePath } from '../util/attribute-path.ts';
import { InputError } from '../util/errors.ts';
import { isJsonObject, setKey, type Json, type JsonObject } from '../util/json.ts';
import { NEW_SECRET, SECRET, UNKNOWN_OUTPUT } from './preview.ts';

export const MAX_DEPTH = 100;

/** The key by which Pulumi marks an object as a secret, an asset or a reference, and two of its values. */
const SIGNATURE = '4dabf18193072939515e22adb298388d';
const SECRET_SIGNATURE = '1b47061264138c4ac30d75fd1eb44270';
const REFERENCE_SIGNATURE = '5cf8f73096256a8f31e491e813e4eb8e';

const PATH_STEP = /\.?([^.[]+)|\[(\d+)\]|\["((?:[^"\\]|\\.)*)"\]/gy;

export function isResourceReference(value: Json | undefined): boolean {
  return isJsonObject(value) && value[SIGNATURE] === REFERENCE_SIGNATURE;
}

/** A copy without the bridge's own keys, and without any secret that `--show-secrets` left in clear. */
function cleanValue(value: Json | undefined, depth = 0): Json {
  if (depth > MAX_DEPTH) throw new InputError(`The preview is nested deeper than the limit of ${MAX_DEPTH} levels.`);
  if (Array.isArray(value)) return value.map((element) => cleanValue(element, depth + 1));
  if (!isJsonObject(value)) return value ?? null;
  if (value[SIGNATURE] === SECRET_SIGNATURE) return SECRET;
  const cleaned: JsonObject = {};
  for (const key in value) if (!key.startsWith('__')) cleaned[key] = cleanValue(value[key], depth + 1);
  return cleaned;
}

export function cleanObject(value: Json | undefined): JsonObject {
  const cleaned = cleanValue(value);
  return isJsonObject(cleaned) ? cleaned : {};
}

/** Reads `disks[0].speed` or `tags["a.b"]`. Like Pulumi, it takes a path that does not parse for one key. */
export function parsePropertyPath(text: string): AttributePath {
  const steps = [...text.matchAll(PATH_STEP)];
  if (steps.length === 0 || steps.map(([step]) => step).join('') !== text) return [text];
  return steps.map(([, key, index, quoted = '']) => key ?? (index ? Number(index) : quoted.replaceAll('\\"', '"')));
}

const isCollection = (value: Json | undefined): boolean => typeof value === 'object' && value !== null;

export interface Difference {
  path: AttributePath;
  removed: boolean;
}

/**
 * Builds the state after a step. The new inputs lack what is computed and still hold what is ignored,
 * so only the paths that the provider names are taken from them.
 */
export class NewState {
  readonly inexact: AttributePath[] = [];
  private readonly values: JsonObject;
  private readonly removals = new Map<Json[], Set<number>>();

  constructor(
    private readonly before: JsonObject,
    private readonly inputs: JsonObject,
  ) {
    this.values = cleanObject(before);
  }

  apply(difference: Difference): void {
    // A path may lead into something that comes, goes, or is secret or unknown as a whole.
    const goesOn = (length: number): boolean =>
      [this.before, this.inputs].every((side) => isCollection(valueAt(side, difference.path.slice(0, length))));
    let length = 1;
    while (length < difference.path.length && goesOn(length)) length++;
    const path = difference.path.slice(0, length);

    const [old, input] = [valueAt(this.before, path), valueAt(this.inputs, path)];
    const removed = length === difference.path.length ? difference.removed : (input ?? null) === null;
    if (!removed && isDeepStrictEqual(old, input)) this.inexact.push(path);
    this.set(path, removed ? undefined : input === SECRET ? NEW_SECRET : input === undefined ? UNKNOWN_OUTPUT : input);
  }

  private set(path: AttributePath, value: Json | undefined): void {
    const [parent, step] = [valueAt(this.values, path.slice(0, -1)), path.at(-1)];
    if (isJsonObject(parent) && typeof step === 'string') setKey(parent, step, value ?? null);
    else if (!Array.isArray(parent) || typeof step !== 'number') this.inexact.push(path.slice(0, -1));
    else if (value === undefined) this.removals.set(parent, (this.removals.get(parent) ?? new Set<number>()).add(step));
    else if (valueAt(this.inputs, path) !== undefined || step < parent.length) parent[step] = value;
    else this.inexact.push(path.slice(0, -1));
  }

  finish(): JsonObject {
    for (const [list, removed] of this.removals) {
      const kept = list.filter((_, index) => !removed.has(index));
      list.length = 0;
      for (const element of kept) list.push(element);
    }
    return this.values;
  }
}
