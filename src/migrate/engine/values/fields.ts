import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import type { Json, JsonObject } from '../../../util/json.ts';
import type { ResourceDraft } from '../resource-draft.ts';

/** What a provider does with one attribute or block that its schema does not tell. */
export interface Field {
  default?: Json;
  /** Whether the provider plans no change between what HCL says and what it stores. Neither is null. */
  same?: (declared: Json, stored: Json) => boolean;
  /** Left out of HCL, it plans no change. A computed attribute is like that anyway. */
  keptIfOmitted?: boolean;
  /** A block that the guest lacks is a standing diff, and describes no device. It is taken out of the HCL. */
  droppedIfAbsent?: boolean;
  /** A new block must say it, although it is computed. */
  alwaysWritten?: boolean;
  /** The provider cannot read it from PVE. A difference is an edit that was never applied, so HCL is not changed to match. */
  unapplied?: string;
  /** For a list of blocks: the attribute that tells them apart. Default: their position. */
  identity?: string;
  /** The attributes or blocks that a new one follows, the first that is there. */
  after?: readonly string[];
  /** A comment for a new one, where its reason is not plain. */
  remark?: string;
  /** Expressions that may have the right value already. They are tried before a literal. */
  like?: (resource: ResourceDraft, body: DraftBlock) => string[];
}

/** Gives the field at a path of names without indexes: `disks.scsi.scsi0.disk.size`. */
export type Fields = (path: string) => Field;

/** In the table's keys `*` stands for one name, and `{a,b}` for either. All the entries that match count. */
export function fieldsOf(table: Record<string, Field>): Fields {
  const entries = Object.entries(table).map(([key, field]) => {
    const pattern = key
      .replaceAll('.', '\\.')
      .replaceAll('*', '[^.]*')
      .replaceAll('{', '(')
      .replaceAll('}', ')')
      .replaceAll(',', '|');
    return { pattern: new RegExp(`^${pattern}$`), field };
  });
  const found = new Map<string, Field>();
  return (path) => {
    const field =
      found.get(path) ??
      entries.reduce((all, entry) => (entry.pattern.test(path) ? { ...all, ...entry.field } : all), {});
    found.set(path, field);
    return field;
  };
}

/** Entries that only give defaults, for the attributes under `prefix`. */
export function defaults(values: JsonObject, prefix = ''): Record<string, Field> {
  // In braces, a key does not collide with a fuller entry for the same path.
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}{${name}}`, { default: value }]));
}

export const sameWhen =
  (canonical: (text: string) => string | undefined): Field['same'] =>
  (declared, stored) =>
    typeof declared === 'string' && typeof stored === 'string' && canonical(declared) === canonical(stored);
