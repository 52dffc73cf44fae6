import { isJsonObject, type Json } from './json.ts';

/** The way to a value inside a resource: `['disk', 0, 'size']`. */
export type AttributePath = readonly (string | number)[];

const IDENTIFIER = /^[A-Za-z_][\w-]*$/;

/** Spells a path as Terraform does: `disk[0].size`, `tags["a.b"]`. */
export function formatPath(path: AttributePath): string {
  let text = '';
  for (const step of path) {
    if (typeof step === 'number') text += `[${step}]`;
    else if (IDENTIFIER.test(step)) text += text ? `.${step}` : step;
    else text += `[${JSON.stringify(step)}]`;
  }
  return text;
}

/** Whether `path` is `prefix` or lies under it. */
export function isWithin(path: AttributePath, prefix: AttributePath): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

/** One step into a value. */
export function childOf(value: Json | undefined, step: string | number): Json | undefined {
  if (Array.isArray(value)) return typeof step === 'number' ? value[step] : undefined;
  return isJsonObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}

export function valueAt(root: Json | undefined, path: AttributePath): Json | undefined {
  let value = root;
  for (const step of path) if ((value = childOf(value, step)) === undefined) break;
  return value;
}

/** A copy of `root` with another value at `path`. Only the collections on the way are copied. */
export function withValueAt(root: Json | undefined, [step, ...rest]: AttributePath, value: Json): Json {
  if (step === undefined) return value;
  const inner = withValueAt(valueAt(root, [step]), rest, value);
  if (typeof step === 'string') return { ...(isJsonObject(root) && root), [step]: inner };
  return Object.assign(Array.isArray(root) ? [...root] : [], { [step]: inner });
}

/** A path without its indexes, as the field tables spell it: `disk.speed.read`. */
export function dottedPath(path: AttributePath): string {
  let dotted = '';
  for (const step of path) if (typeof step === 'string') dotted = dotted ? `${dotted}.${step}` : step;
  return dotted;
}
