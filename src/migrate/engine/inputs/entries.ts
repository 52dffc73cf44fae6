// A `dynamic` block has one repetition for each entry of a list or map. A device comes and goes with its entry.
import { attributeOf, attributesOf, contentOf, iteratorOf } from '../../../hcl/edit/body.ts';
import type { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { addElement, addEntry, removeMember } from '../../../hcl/edit/entries.ts';
import { literalText } from '../../../hcl/edit/source-text.ts';
import { type Origin, originsOf } from '../../../hcl/origin.ts';
import { knownValue } from '../../../hcl/origin-operand.ts';
import { iterationsOf } from '../../../hcl/repetition.ts';
import type { Attribute, Expression, SourceFile } from '../../../hcl/syntax.ts';
import { childrenOf, itemsWithin } from '../../../hcl/walk.ts';
import { isJsonObject, isZero, type Json, type JsonObject } from '../../../util/json.ts';
import type { Splice } from '../../../util/span.ts';
import type { Site } from '../site.ts';
import type { EditedRoots } from './edited-roots.ts';
import { changedUses, usesIn } from './uses.ts';
import { spliceAll } from './write.ts';

/** A repetition of a `dynamic` block that must come or go, for one instance. */
export interface EntryWant {
  /** The block around it. */
  parent: Site;
  block: DraftBlock;
  /** The device that is to come, with the attribute that tells it from the others. Or the repetition that is to go. */
  change: { device: JsonObject; identity?: string } | { position: number };
  isMet: () => boolean;
}

type Written = Extract<Origin, { kind: 'expression' }>;
type Collection = Extract<Expression, { kind: 'tuple' | 'object' }>;

function collectionAround(inner: Expression, outer: Expression): Collection | undefined {
  const children = childrenOf(outer);
  if (children.includes(inner)) return outer.kind === 'tuple' || outer.kind === 'object' ? outer : undefined;
  return children.map((child) => collectionAround(inner, child)).find(Boolean);
}

/** An entry like `model` that gives the device's values, as far as the content reads them by name. */
function entryFor(block: DraftBlock, device: JsonObject, model: JsonObject): JsonObject {
  const reading = new RegExp(
    `^(?:try\\(|lookup\\(|coalesce\\()?${iteratorOf(block)}\\.value(?:\\.|\\["|, *")([\\w-]+)`,
  );
  const entry = { ...model };
  for (const { name, text } of attributesOf(contentOf(block))) {
    const [, key] = reading.exec(text) ?? [];
    const value = device[name];
    if (key && value !== undefined && (key in model || !isZero(value))) entry[key] = value;
  }
  return entry;
}

function splicesFor(origin: Written, { block, change }: EntryWant, isEmpty: boolean): Splice[] {
  const { text, expression: whole } = origin.attribute as DraftAttribute;
  const around = isEmpty ? origin.expression : collectionAround(origin.expression, whole);
  if (around?.kind !== 'tuple' && around?.kind !== 'object') return [];
  if ('position' in change) return [removeMember(text, around, origin.expression)];
  const model: Json | undefined = isEmpty ? {} : knownValue(origin.expression, origin.scope);
  if (!isJsonObject(model)) return [];
  const entry = literalText(entryFor(block, change.device, model));
  if (around.kind === 'tuple') return addElement(text, around, entry);
  const key = change.device[change.identity ?? ''];
  return typeof key === 'string' || typeof key === 'number' ? addEntry(text, around, String(key), entry) : [];
}

/** Edits a collection where it is written. If that reaches anything but the devices of `others`, it is taken back. */
export function changeEntry(
  edited: EditedRoots,
  file: SourceFile,
  want: EntryWant,
  others: Pick<EntryWant, 'parent' | 'isMet'>[],
): void {
  edited.open();
  const { parent, block, change } = want;
  const attribute = attributeOf(block, 'for_each');
  const keys = attribute && iterationsOf(attribute.expression, iteratorOf(block), parent.scope)?.map(([key]) => key);
  if (!attribute || !keys || parent.isSensitive(attribute.text)) return;
  const key = keys.at('position' in change ? change.position : -1);
  const path = typeof key === 'string' || typeof key === 'number' ? [key] : [];
  const origins = originsOf(attribute.expression, { file, attribute, scope: parent.scope }, null, path);
  const origin = origins.find((each): each is Written => each.kind === 'expression' && each.path.length === 0);
  if (!origin || origin.scope.module?.node.remote) return;

  const [before, open] = [usesIn(edited.roots), others.filter((each) => !each.isMet())];
  const content = new Set<unknown>(itemsWithin(contentOf(block)));
  const splices = splicesFor(origin, want, keys.length === 0);
  edited.attempt(
    () =>
      splices.length > 0 &&
      spliceAll(
        edited,
        splices.map((each): [Attribute, Splice] => [origin.attribute, each]),
      ),
    () => {
      const changed = changedUses(before, usesIn(edited.roots)).filter((use) => !content.has(use));
      const met = new Set(open.filter((each) => each.isMet()).map((each) => each.parent.id));
      return want.isMet() && changed.every((use) => use === attribute) && changed.length <= met.size;
    },
  );
}
