import { attributeOf, commentAbove } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock, type DraftBody } from '../../../hcl/edit/draft.ts';
import { literalText, objectText } from '../../../hcl/edit/source-text.ts';
import type { Json } from '../../../util/json.ts';
import { oncePer } from '../../../util/memo.ts';
import type { ResourceDraft } from '../resource-draft.ts';

interface TemplateTable {
  selector?: string;
  /** By the text that stands in the draft until `hoistTemplateTable` runs. */
  columns: Map<string, { name: string; values: Map<string | number, Json | undefined> }>;
}

const tableOf = oncePer<ResourceDraft, TemplateTable>(() => ({ columns: new Map() }));

/** The expression that names a clone's template. A step that moves `clone` asks before it does: the answer is kept. */
export function templateSelectorOf(resource: ResourceDraft): string | undefined {
  return (tableOf(resource).selector ??= attributeOf(resource.block, 'clone')?.text);
}

/** A value by template. It is written out in full, so that the draft can still be evaluated. */
export function templateLookup(
  resource: ResourceDraft,
  selector: string,
  wish: string,
  values: Map<string | number, Json | undefined>,
): string {
  const { columns } = tableOf(resource);
  const names = new Set([...columns.values()].map(({ name }) => name));
  const name = names.has(wish) ? `${wish}_${columns.size}` : wish;
  const rows = [...values].map(([key, value]): [string, string] => [
    String(key),
    objectText([[name, literalText(value)]]),
  ]);
  const text = `${objectText(rows)}[${selector}].${name}`;
  columns.set(text, { name, values });
  return text;
}

function replaceIn(body: DraftBody, from: string, to: string): void {
  for (const item of body.items) {
    if (item.kind === 'block') replaceIn(item, from, to);
    else item.text = item.text.replaceAll(from, () => to);
  }
}

/** Gathers a block's look-ups by template in one local value above it. */
export function hoistTemplateTable(resource: ResourceDraft): void {
  const { selector, columns } = tableOf(resource);
  if (columns.size === 0) return;
  const local = resource.freeLocalName(`${resource.block.labels[1]}_templates`.replace(/^this_/, ''));
  const rows = new Map<string, [string, string][]>();
  for (const [text, { name, values }] of columns) {
    replaceIn(resource.block, text, `local.${local}[${selector}].${name}`);
    for (const [key, value] of values)
      rows.set(String(key), [...(rows.get(String(key)) ?? []), [name, literalText(value)]]);
  }
  const table = new DraftAttribute(local, objectText([...rows].map(([key, cells]) => [key, objectText(cells)])));
  commentAbove(table, 'What a clone has from its template. A new template needs an entry here.');
  resource.before.push(new DraftBlock('locals', [table]));
}
