import { attributeOf, blocksOf, contentOf, insertAt, isDynamic, iteratorOf, take } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock, type GapLine } from '../../../hcl/edit/draft.ts';
import { usesIterator, withLoopVariables } from '../../../hcl/edit/dynamic.ts';
import { printItems } from '../../../hcl/edit/print.ts';
import { argument, listText, sourceOf } from '../../../hcl/edit/source-text.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { Formula } from '../formula.ts';
import { lengthOf, placeOf } from '../paths.ts';
import { type Holder, type RecipeStep, Refusal } from '../recipe.ts';

/** A body that has only arguments is an object too, so its comments stay. */
function objectOf(block: DraftBlock): string {
  const { items, opening, closing } = contentOf(block);
  return printItems([Object.assign(new DraftBlock('x', items), { opening, closing })]).slice('x '.length);
}

/** The comments of a block that its object does not hold. */
function commentsAround(block: DraftBlock): GapLine[] {
  const inner = block.items.flatMap(({ above, after }) => [...above, { text: after }]);
  const ofDynamic = isDynamic(block) ? [{ text: block.opening }, ...inner, ...block.closing] : [];
  return [...ofDynamic, { text: block.after }].filter(({ text }) => text.trim()).map(({ text }) => ({ text }));
}

/** The list of objects that a block stands for. */
function listOf(block: DraftBlock): string {
  const [object, collection] = [objectOf(block), isDynamic(block) && attributeOf(block, 'for_each')?.text];
  if (!collection) return listText([object]);
  const item = iteratorOf(block);
  const names = usesIterator(object, item, 'key') ? `${item}_key, ${item}` : item;
  return `[for ${names} in ${argument(collection)} : ${withLoopVariables(object, item, `${item}_key`, item)}]`;
}

/** Blocks become one argument: an object if there is at most one block, or a list of objects. */
export function toAttributeStep(path: string[], isSingle: boolean): RecipeStep {
  const { parent, name, dotted } = placeOf(path);
  const several = {
    message: `There are several ${dotted} blocks, and an object holds one.`,
    help: 'Give the step "as": "list".',
  };

  /** JSON may write one block with or without a list around it. */
  function inJson(attribute: DraftAttribute, holder: Holder): void {
    const { expression, text } = attribute;
    if (!isSingle && expression.kind === 'object') attribute.text = listText([text]);
    if (!isSingle || expression.kind !== 'tuple') return;
    const [first, second] = expression.elements;
    if (second) holder.refuse(attribute, several);
    else attribute.text = first ? sourceOf(text, first) : 'null';
  }

  function inHcl(holder: Holder): void {
    const { body } = holder;
    const [attribute, blocks] = [attributeOf(body, name), blocksOf(body, name)];
    const [first] = blocks;
    if (!first) return attribute && holder.isJson ? inJson(attribute, holder) : undefined;
    const plain = blocks.filter((block) => !isDynamic(block));
    const [nested] = blocks.flatMap((block) => blocksOf(contentOf(block)));
    if (attribute)
      return holder.refuse(attribute, {
        message: `${dotted} is set both as a value and as blocks.`,
        help: 'Write it in one way, and migrate again.',
      });
    if (nested) {
      const help = 'Put a toAttribute step for the inner block before this one.';
      return holder.refuse(nested, { message: `${dotted} holds a block, and an object cannot.`, help });
    }
    if (isSingle && plain[1]) return holder.refuse(plain[1], several);

    const list = blocks.length > 1 ? `concat(${blocks.map(listOf).join(', ')})` : listOf(first);
    const ofPlain = isSingle ? objectOf(first) : listText(blocks.map(objectOf));
    const made = new DraftAttribute(name, plain.length === blocks.length ? ofPlain : isSingle ? `one(${list})` : list);
    const at = body.items.indexOf(first);
    for (const block of blocks) made.above.push(...take(body, block).above, ...commentsAround(block));
    insertAt(body, made, at);
  }

  return {
    id: 'recipe/to-attribute',
    path,
    parent,
    inState(holder) {
      const blocks = valueAt(holder, [name]);
      if (!isSingle || !Array.isArray(blocks)) return holder;
      if (blocks.length > 1) throw new Refusal(several.message, several.help);
      return { ...holder, [name]: blocks[0] ?? null };
    },
    inHcl,
    move(at) {
      const end = isSingle ? lengthOf(path, at) : undefined;
      return end !== undefined && typeof at[end] === 'number' ? at.toSpliced(end, 1) : at;
    },
    reading: isSingle ? { wholeBack: new Formula('value[*]'), losesIndex: true } : undefined,
  };
}
