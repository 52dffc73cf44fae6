import { attributeOf, dynamicBlock, insertAt, take } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { indentAt } from '../../../hcl/edit/entries.ts';
import { dedentRest } from '../../../hcl/edit/indentation.ts';
import { operand } from '../../../hcl/edit/source-text.ts';
import type { Expression } from '../../../hcl/syntax.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { isJsonObject } from '../../../util/json.ts';
import { splice } from '../../../util/span.ts';
import { Formula } from '../formula.ts';
import { entriesOf } from '../holders.ts';
import { lengthOf, placeOf } from '../paths.ts';
import type { Holder, RecipeStep } from '../recipe.ts';

const COMMENT = /(?:#|\/\/).*|\/\*[^]*?\*\//g;

/** Nothing unless the object is written out. */
function blockOf(type: string, text: string, object: Expression): DraftBlock | undefined {
  const items = object.kind === 'object' ? entriesOf(text, object) : undefined;
  if (object.kind !== 'object' || !items) return undefined;
  const block = new DraftBlock(type, items);
  const ends = [object.start, ...object.entries.map(({ value }) => value.end)];
  ends.forEach((start, at) => {
    const [entry, item, previous] = [object.entries[at], items[at], items[at - 1]];
    if (entry && item) item.text = dedentRest(item.text, indentAt(text, entry.key.start));
    const gap = text.slice(start, entry?.key.start ?? object.end);
    for (const { 0: comment, index } of gap.matchAll(COMMENT)) {
      if (previous && !gap.slice(0, index).includes('\n')) previous.after += ` ${comment}`;
      else (item?.above ?? block.closing).push({ text: comment });
    }
  });
  return block;
}

/** An object, or a list of them, becomes blocks. `attributes` are those of a block that an expression fills. */
export function toBlockStep(path: string[], isSingle: boolean, attributes: string[] | undefined): RecipeStep {
  const { parent, name, dotted } = placeOf(path);

  function repeatedBlock(text: string): DraftBlock[] | undefined {
    const content = attributes?.map((key) => new DraftAttribute(key, `try(${name}.value.${key}, null)`));
    const each = isSingle ? `${operand(text)}[*]` : `${operand(text)} == null ? [] : ${operand(text)}`;
    return content && [dynamicBlock(name, each, content)];
  }

  function inHcl(holder: Holder): void {
    const { body } = holder;
    const attribute = attributeOf(body, name);
    if (!attribute) return;
    const { expression, text } = attribute;
    const objects = text === 'null' ? [] : expression.kind === 'tuple' ? expression.elements : [expression];
    const written = objects.flatMap((object) => blockOf(name, text, object) ?? []);
    const isWritten = written.length === objects.length;
    if (isWritten && holder.isJson) return;
    if (holder.isObject) {
      const help = 'Put a toBlock step for the outer attribute before this one.';
      return holder.refuse(attribute, { message: `${dotted} lies in an object, which cannot hold a block.`, help });
    }
    const blocks = isWritten ? written : repeatedBlock(text);
    if (!blocks) {
      const help = 'List the arguments of the block in the step, as "attributes". Or write each object out here.';
      return holder.refuse(attribute, { message: `${dotted} is set by an expression.`, help });
    }
    const at = body.items.indexOf(attribute);
    const between = isWritten
      ? splice(
          text,
          objects.map((object) => ({ ...object, text: '' })),
        )
      : '';
    const comments = `${between}\n${attribute.after}`.match(COMMENT) ?? [];
    const above = [...take(body, attribute).above, ...comments.map((comment) => ({ text: comment }))];
    (blocks[0]?.above ?? body.items[at]?.above ?? body.closing).push(...above);
    blocks.forEach((block, offset) => insertAt(body, block, at + offset));
  }

  return {
    id: 'recipe/to-block',
    path,
    parent,
    inState(holder) {
      const value = valueAt(holder, [name]);
      return value === null || isJsonObject(value) ? { ...holder, [name]: value ? [value] : [] } : holder;
    },
    inHcl,
    move(at) {
      const end = isSingle ? lengthOf(path, at) : undefined;
      return end !== undefined && typeof at[end] === 'string' ? at.toSpliced(end, 0, 0) : at;
    },
    reading: isSingle ? { back: new Formula('one(value)') } : undefined,
  };
}
