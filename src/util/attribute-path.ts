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
  if (prefix.length > path.length) return false;
  for (let at = prefix.length - 1; at >= 0; at--) if (prefix[at] !== path[at]) return false;
  return true;
}

/** The same for paths that are spelled out. */
export function isUnder(path: string, prefix: string): boolean {
  return path.startsWith(prefix) && /^($|[.[])/.test(path.slice(prefix.length));
}

/** One step into a value. */
export function childOf(value: Json | undefined, step: string | number): Json | undefined {
  if (Array.isArray(value)) return typeof step === 'number' ? value[step] : undefined;
  if (!isJsonObject(value)) return undefined;
  const child: unknown = value[step];
  // `Object.hasOwn` is slow, and all else that an object inherits is a function.
  const isInherited = typeof child === 'function' || (step === '__proto__' && !Object.hasOwn(value, step));
  return isInherited ? undefined : (child as Json | undefined);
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
