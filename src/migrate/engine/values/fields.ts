import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import type { Field as ProviderField, Fields as ProviderFields } from '../../../providers/fields.ts';
import type { Json } from '../../../util/json.ts';
import { oncePerValue } from '../../../util/memo.ts';
import type { ResourceDraft } from '../resource-draft.ts';

/** How one attribute or block is written. A guest's `default` and `same` come from its provider's table. */
export interface Field extends Pick<ProviderField, 'default' | 'same'> {
  /** Left out of HCL, it plans no change. A computed attribute is like that anyway. */
  keptIfOmitted?: boolean;
  /** A block that the guest lacks is a standing diff, and describes no device. It is taken out of the HCL. */
  droppedIfAbsent?: boolean;
  /** A device comes and goes with its entry in the collection of a `dynamic` block, where that is written out. */
  followsEntries?: boolean;
  /** Guests that come later get what the HCL says now, even if most of today's need another value. */
  keepsOthers?: boolean;
  /** A new block must say it, although it is computed. */
  alwaysWritten?: boolean;
  /** The provider cannot read it from PVE. A difference is an edit that was never applied, so HCL is not changed to match. */
  unapplied?: string;
  /** For a list of blocks: the attribute that tells them apart. Default: their position. */
  identity?: string;
  /** Whether a guest had this value or device under the old release without any HCL for it. */
  isImplied?: (stored: Json) => boolean;
  /** The attributes or blocks that a new one follows, the first that is there. */
  after?: readonly string[];
  /** A comment for a new one, where its reason is not plain. A block gets it only while it is empty. */
  remark?: string;
  /** Expressions that may have the right value already. They are tried before a literal. */
  like?: (resource: ResourceDraft, body: DraftBlock) => string[];
}

/** Gives the field at a path of names without indexes: `disks.scsi.scsi0.disk.size`. */
export type Fields = (path: string) => Field;

export const REPLACES: Field = {
  unapplied: 'The next plan would replace the guest. Put back what the state has, or add it to ignore_changes.',
};

export const ENDS_DIFF: Field = { remark: 'without this block, every plan shows a change' };

/** In the table's keys `*` stands for one name, and `{a,b}` for either. All the entries that match count. */
export function fieldsOf(table: Record<string, Field>, provider?: ProviderFields): Fields {
  const entries = Object.entries(table).map(([key, field]) => {
    const pattern = key
      .replaceAll('.', '\\.')
      .replaceAll('*', '[^.]*')
      .replaceAll('{', '(')
      .replaceAll('}', ')')
      .replaceAll(',', '|');
    return { pattern: new RegExp(`^${pattern}$`), field };
  });
  return oncePerValue((path: string) => {
    const { role, same } = provider?.at(path) ?? {};
    // PVE knows a guest's number, but nothing else of how it was made.
    const own = {
      default: provider?.defaultAt(path),
      same,
      ...(role === 'create' && !/^vm_?id$/.test(path) && REPLACES),
    };
    return entries.reduce<Field>((all, entry) => (entry.pattern.test(path) ? { ...all, ...entry.field } : all), own);
  });
}
