import { attributeOf, commentAbove, insertAt } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock, type DraftBody } from '../../../hcl/edit/draft.ts';
import { literalText, objectText, quote } from '../../../hcl/edit/source-text.ts';
import type { Module } from '../../../hcl/module.ts';
import { blocksOf } from '../../../hcl/walk.ts';
import type { Json } from '../../../util/json.ts';
import { oncePer } from '../../../util/memo.ts';
import type { Drafts } from '../config/hcl-drafts.ts';
import { localsOf } from '../inputs/local.ts';
import type { ResourceDraft } from '../resource-draft.ts';

interface TemplateTable {
  selector?: string;
  /** By the text that stands in the draft until `hoistTemplateTable` runs. */
  columns: Map<string, { name: string; values: Map<string | number, Json | undefined> }>;
}

const IDS = 'template_ids';
const IDS_REMARK = 'The VM id of each template, by name. bpg clones by id.';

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

/** A map of ids by name, for a block that has nothing else from its template. */
function idsOf(resource: ResourceDraft): [text: string, ids: Map<string | number, Json | undefined>] | undefined {
  const [only, ...others] = tableOf(resource).columns;
  return only?.[1].name === 'vm_id' && others.length === 0 ? [only[0], only[1].values] : undefined;
}

/** A module that configures no provider is called by others, whose templates may have other ids. */
function declareIds({ files, variables }: Module, resource: ResourceDraft, ids: string, drafts: Drafts): string {
  const last = [...variables.values()].at(-1);
  if (!last || variables.has(IDS) || files.some(({ body }) => blocksOf(body, 'provider').length > 0)) {
    const table = new DraftAttribute(resource.freeLocalName(IDS), ids);
    commentAbove(table, IDS_REMARK);
    const locals = localsOf(resource);
    if (locals.items.length === 0) resource.before.push(new DraftBlock('locals', [table]));
    else locals.items.push(Object.assign(table, { above: [{ text: '' }, ...table.above] }));
    return `local.${table.name}`;
  }
  const settings = Object.entries({ description: quote(IDS_REMARK), type: 'map(number)', default: ids });
  const variable = new DraftBlock(
    'variable',
    settings.map(([name, text]) => new DraftAttribute(name, text)),
    [IDS],
  );
  const file = drafts.fileOf(last.file);
  insertAt(file, variable, file.items.indexOf(drafts.blockOf(last.file, last.block)) + 1);
  return `var.${IDS}`;
}

/** Gives the blocks of one module one map of template ids, as far as they need no more and agree. */
export function shareTemplateIds(module: Module, resources: ResourceDraft[], drafts: Drafts): void {
  const ids = new Map<string | number, Json | undefined>();
  const sharing = resources.flatMap((resource) => {
    const [text, own = []] = idsOf(resource) ?? [];
    if (!text || [...own].some(([name, id]) => ids.has(name) && ids.get(name) !== id)) return [];
    for (const [name, id] of own) ids.set(name, id);
    return [{ resource, text }];
  });
  if (!sharing[0]) return;
  const table = objectText([...ids].map(([name, id]) => [String(name), literalText(id)]));
  const reference = declareIds(module, sharing[0].resource, table, drafts);
  for (const { resource, text } of sharing) {
    replaceIn(resource.block, text, `${reference}[${tableOf(resource).selector}]`);
    tableOf(resource).columns.clear();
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
