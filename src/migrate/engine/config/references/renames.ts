import type { AttributePath } from '../../../../util/attribute-path.ts';
import { oncePerValue } from '../../../../util/memo.ts';

/** Stands for the object that an attribute belongs to. No HCL expression holds it outside a string. */
export const OWNER = '@';

/** How one attribute is read after a migration, so that a reference to it keeps its value. */
export interface Rename {
  /** An expression of `@` that needs no parentheses: `@.cpu[0].cores`, `upper(@.macaddr)`. Default: the same name. */
  read?: string;
  /** A `read` with no `try` around the owner, for where the user's own `try` waits for a missing instance. */
  strictRead?: string;
  /** The `read` of a reference that goes no further into the value. */
  whole?: string;
  /** The HCL may be migrated already, so a reference that stands in its `read` is left as it is. */
  mayBeDone?: boolean;
  /** What the attribute was set from. References from within the same module read that instead. */
  input?: string;
  /** Set if the value can no longer be read: what to do instead. */
  refusal?: string;
  /** Its entry in `ignore_changes`, or `null` for none. Default: the first path in `read`, or none after a refusal. */
  ignore?: string | null;
  /** For a list of blocks: what became of their attributes. */
  elements?: Renames;
  /** For a list of blocks: where the block at each index went. */
  at?: ReadonlyMap<number, Rename>;
}

/** By old attribute name. `*` covers the names that have no entry; without it they stay as they are. */
export type Renames = ReadonlyMap<string, Rename>;

/** From a table in which a string is a `read`. */
export function renamesOf(table: Record<string, string | Rename>): Renames {
  return new Map(
    Object.entries(table).map(([name, rename]) => [name, typeof rename === 'string' ? { read: rename } : rename]),
  );
}

export function renameOf(renames: Renames | undefined, name: string): Rename | undefined {
  return renames?.get(name) ?? renames?.get('*');
}

/** Adds the rename of an attribute that lies in blocks which keep their names. */
export function extendRenames(renames: Map<string, Rename>, [name = '', ...rest]: string[], rename: Rename): void {
  if (rest.length === 0) return void renames.set(name, rename);
  const elements = new Map(renames.get(name)?.elements);
  extendRenames(elements, rest, rename);
  renames.set(name, { ...renames.get(name), elements });
}

/** A literal as a `read`. An `@` in a string must not be taken for the owner. */
export const constantRead = (literal: string): string => literal.replaceAll(OWNER, '\\u0040');

const stepsIn = oncePerValue((path: string): AttributePath | undefined =>
  path.match(/\w+/g)?.map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
);

/** The first path from the owner that a `read` takes. */
export function firstPathIn(read: string | null | undefined): AttributePath | undefined {
  const [, path] = /@\.((?:[\w.]|\[\d+\])+)/.exec(read ?? '') ?? [];
  return path === undefined ? undefined : stepsIn(path);
}

export function readFrom(owner: string, read: string): string {
  return read.replaceAll(OWNER, () => owner);
}
