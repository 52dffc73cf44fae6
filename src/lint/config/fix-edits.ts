import { remove, setAttribute } from '../../hcl/edit/body.ts';
import type { DraftOf } from '../../hcl/edit/draft.ts';
import { argument, literalText } from '../../hcl/edit/source-text.ts';
import { type ExpandedBlock, partsAlong } from '../../hcl/expand.ts';
import type { Attribute, Block, Expression, Item } from '../../hcl/syntax.ts';
import { argumentsWithin, childrenOf, variablesIn } from '../../hcl/walk.ts';
import type { Fix } from '../../rules/config-contract.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import { type Span, splice, textOf } from '../../util/span.ts';

/** A fix of one span of a file. Two with the same span and `result` are the same edit. */
export interface Edit extends Span {
  result: string;
  make: (draftOf: DraftOf) => void;
}

function hasReference(expression: Expression): boolean {
  return expression.kind === 'variable' || expression.kind === 'call' || childrenOf(expression).some(hasReference);
}

/** Comments are the user's own words. Inside a string, their marks only cost a fix. */
const mayHoldComment = (span: Span, text: string): boolean => /#|\/\/|\/\*/.test(textOf(span, text));

function removal(parent: Block, item: Item, text: string): Edit | undefined {
  if (argumentsWithin({ items: [item] }).some(hasReference) || mayHoldComment(item, text)) return undefined;
  return { start: item.start, end: item.end, result: '', make: (draftOf) => remove(draftOf(parent), draftOf(item)) };
}

function addition(block: Block, name: string, value: string): Edit {
  const at = block.end - 1;
  return {
    start: at,
    end: at,
    result: `${name} = ${value}`,
    make: (draftOf) => setAttribute(draftOf(block), name, value),
  };
}

/** An argument's expression, or one element of a list that is written out. */
function expressionAt({ expression }: Attribute, [index, ...deeper]: AttributePath): Expression | undefined {
  if (index === undefined) return expression;
  const isElement = expression.kind === 'tuple' && typeof index === 'number' && deeper.length === 0;
  return isElement ? expression.elements[index] : undefined;
}

function rewriting(
  attribute: Attribute,
  rest: AttributePath,
  fix: Exclude<Fix, { remove: unknown }>,
  text: string,
): Edit | undefined {
  const target = expressionAt(attribute, rest);
  if (!target || ('set' in fix && (hasReference(target) || mayHoldComment(target, text)))) return undefined;
  const rewrite = (old: string): string => ('set' in fix ? literalText(fix.to) : `${fix.in}(${argument(old)})`);
  function make(draftOf: DraftOf): void {
    const draft = draftOf(attribute);
    const part = expressionAt(draft, rest);
    if (part) draft.text = splice(draft.text, [{ ...part, text: rewrite(textOf(part, draft.text)) }]);
  }
  return { start: target.start, end: target.end, result: rewrite(''), make };
}

/** Whether the argument at a path takes its value from somewhere else. */
export function readsInput(path: AttributePath, resource: ExpandedBlock): boolean {
  const { attribute, rest } = partsAlong(resource, path);
  return attribute !== undefined && rest.length === 0 && variablesIn(attribute.expression).length > 0;
}

/** The edit of `text` that makes a fix, or nothing if the HCL there is not plain enough. */
export function editFor(fix: Fix, resource: ExpandedBlock, text: string): Edit | undefined {
  const { blocks, attribute, rest } = partsAlong(
    resource,
    'remove' in fix ? fix.remove : 'set' in fix ? fix.set : fix.wrap,
  );
  const [block, parent] = blocks.toReversed();
  // The text of a `dynamic` block serves other elements too.
  if (!block || blocks.some(({ iterator }) => iterator)) return undefined;
  if ('remove' in fix) {
    if (rest.length > 0) return undefined;
    return attribute ? removal(block.source, attribute, text) : parent && removal(parent.source, block.source, text);
  }
  if (attribute) return rewriting(attribute, rest, fix, text);
  const [name] = rest;
  const isNew = 'set' in fix && rest.length === 1 && typeof name === 'string' && !block.blocks.has(name);
  return isNew ? addition(block.source, name, literalText(fix.to)) : undefined;
}
