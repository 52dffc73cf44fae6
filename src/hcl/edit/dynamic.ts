import { parseExpression } from '../parse.ts';
import { attributeOf, contentOf, isDynamic, iteratorOf } from './body.ts';
import { DraftAttribute, DraftBlock } from './draft.ts';
import { printItems } from './print.ts';
import { argument, operand } from './source-text.ts';

const usesOf = (iterator: string): RegExp => new RegExp(`(?<![\\w.])${iterator}\\.(key|value)\\b`, 'g');

/** Spells `disk.key` and `disk.value` as the variables of a `for`. */
export function withLoopVariables(text: string, iterator: string, key: string, value: string): string {
  return text.replace(usesOf(iterator), (_, part) => (part === 'key' ? key : value));
}

export function usesIterator(text: string, iterator: string, part?: 'key' | 'value'): boolean {
  return [...text.matchAll(usesOf(iterator))].some(([, used]) => used === (part ?? used));
}

/** Makes a plain block a dynamic one in place. Its settings are then in `contentOf(block)`. */
export function makeDynamic(block: DraftBlock, forEach: string, iterator = block.type): void {
  const content = Object.assign(new DraftBlock('content', block.items), { closing: block.closing });
  const named = iterator === block.type ? [] : [new DraftAttribute('iterator', iterator)];
  const items = [new DraftAttribute('for_each', forEach), ...named, content];
  Object.assign(block, { type: 'dynamic', labels: [block.type], items, closing: [] });
}

/** Keeps a block, or each repetition of a dynamic one, only where a condition holds. */
export function keepWhere(block: DraftBlock, condition: string): void {
  const forEach = isDynamic(block) ? attributeOf(block, 'for_each') : undefined;
  if (!forEach) {
    const test = parseExpression(condition).kind === 'conditional' ? operand(condition) : condition;
    return makeDynamic(block, `${test} ? [1] : []`);
  }
  const name = iteratorOf(block);
  const [collection, test] = [argument(forEach.text), withLoopVariables(condition, name, 'key', name)];
  forEach.text = usesIterator(condition + printItems([contentOf(block)]), name, 'key')
    ? `{ for key, ${name} in ${collection} : key => ${name} if ${test} }`
    : `[for ${name} in ${collection} : ${name} if ${test}]`;
}
