// The HCL of bpg's HA resource for one block of guests.
import type { InstanceKey } from '../../hcl/address.ts';
import { attributeOf, commentAbove, insertAt } from '../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../hcl/edit/draft.ts';
import { usesIterator, withLoopVariables } from '../../hcl/edit/dynamic.ts';
import { argument, listText, operand, sourceOf } from '../../hcl/edit/source-text.ts';
import { parseExpression } from '../../hcl/parse.ts';
import type { Expression } from '../../hcl/syntax.ts';

export const HA_RESOURCE = 'proxmox_haresource';

const COUNT_INDEX = /(?<![\w.])count\.index\b/g;

const isBlank = (expression: Expression): boolean => expression.kind === 'literal' && !expression.value;
const isFilled = (expression: Expression): boolean => expression.kind === 'literal' && Boolean(expression.value);

export function isNeverSet(expression: Expression | undefined): boolean {
  if (expression?.kind === 'conditional') return isNeverSet(expression.whenTrue) && isNeverSet(expression.whenFalse);
  return !expression || isBlank(expression);
}

/** When a string has a value (always, if there is no `condition`), and what it is then. */
export interface Guarded {
  condition?: string;
  value: string;
}

/** A part that stood in parentheses may need them for its line breaks. */
function partOf(text: string, part: Expression): string {
  const source = sourceOf(text, part);
  return source.includes('\n') && part.kind !== 'parentheses' ? `(${source})` : source;
}

/** Telmate takes both null and "" for none. */
export function guarded(text: string): Guarded {
  const expression = parseExpression(text);
  if (isFilled(expression)) return { value: text };
  const choice = expression.kind === 'parentheses' ? expression.inner : expression;
  if (choice.kind === 'conditional') {
    const { condition, whenTrue, whenFalse } = choice;
    if (isFilled(whenTrue) && isFilled(whenFalse)) return { value: text };
    if (isBlank(whenTrue) !== isBlank(whenFalse)) {
      const test = partOf(text, condition);
      const [outer, result] = isBlank(whenFalse) ? [test, whenTrue] : [`!${operand(test)}`, whenFalse];
      const inner = guarded(partOf(text, result));
      if (!inner.condition) return { condition: outer, value: inner.value };
      // `&&` works out both sides, and the second may be valid only where the first holds.
      const [first, second] = isBlank(whenFalse) ? [inner.condition, 'false'] : ['false', inner.condition];
      return { condition: `(${test} ? ${first} : ${second})`, value: inner.value };
    }
  }
  return { condition: `${operand(text)} != null && ${operand(text)} != ""`, value: text };
}

/** bpg refuses an empty group. `holds` is true wherever the resource exists. */
export function groupText(text: string, holds: string | undefined): string {
  const { condition, value } = guarded(text);
  if (condition === undefined || condition === holds) return value;
  if (value === text) return `${operand(text)} == "" ? null : ${operand(text)}`;
  return `${condition} ? ${operand(value)} : null`;
}

/** How the resource repeats, so that it exists for those guests for which a condition holds. */
export interface Repeat {
  meta?: DraftAttribute;
  /** What follows the guest's block in a reference to one guest. */
  index: string;
  /** Whether Terraform takes that reference in `replace_triggered_by`. */
  triggers: boolean;
  /** An expression of the guest's block, as this block must spell it. */
  spell: (text: string) => string;
  keyOf: (guestKey: InstanceKey | undefined) => InstanceKey | undefined;
}

export function repeatFor(guest: DraftBlock, condition: string | undefined): Repeat {
  const [count, forEach] = [attributeOf(guest, 'count')?.text, attributeOf(guest, 'for_each')?.text];
  const same: Repeat = { index: '', triggers: true, spell: (text) => text, keyOf: (key) => key };
  if (forEach) {
    const [key, value] = usesIterator(condition ?? '', 'key') ? ['each_key', 'each_value'] : ['key', 'value'];
    const test = condition && withLoopVariables(condition, 'each', key, value);
    const text = test ? `{ for ${key}, ${value} in ${argument(forEach)} : ${key} => ${value} if ${test} }` : forEach;
    return { ...same, meta: new DraftAttribute('for_each', text), index: '[each.key]' };
  }
  if (count && condition?.match(COUNT_INDEX)) {
    const test = condition.replace(COUNT_INDEX, 'index');
    return {
      meta: new DraftAttribute('for_each', `{ for index in range(${argument(count)}) : index => index if ${test} }`),
      ...{ index: '[each.value]', triggers: false },
      spell: (text) => text.replace(COUNT_INDEX, 'each.value'),
      keyOf: String,
    };
  }
  const times = condition ? `${condition} ? ${operand(count ?? '1')} : 0` : count;
  if (!times) return same;
  return {
    ...same,
    meta: new DraftAttribute('count', times),
    index: count ? '[count.index]' : '',
    keyOf: (key) => key ?? 0,
  };
}

export interface HaBlock {
  name: string;
  /** The guest's block under bpg: `TYPE.NAME`. */
  guest: string;
  prefix: 'vm' | 'ct';
  provider?: string;
  repeat: Repeat;
  settings: DraftAttribute[];
  /** The text of `ignore_changes`, if anything is ignored. */
  ignored?: string;
}

export function haBlock({ name, guest, prefix, provider, repeat, settings, ignored }: HaBlock): DraftBlock {
  const meta = [provider ? new DraftAttribute('provider', provider) : undefined, repeat.meta].filter((item) => !!item);
  const id = new DraftAttribute('resource_id', `"${prefix}:\${${guest}${repeat.index}.vm_id}"`);
  if (meta.length > 0) id.above.push({ text: '' });
  const block = new DraftBlock('resource', [...meta, id, ...settings], [HA_RESOURCE, name]);
  const lifecycle = new DraftBlock('lifecycle', ignored ? [new DraftAttribute('ignore_changes', ignored)] : []);
  if (repeat.triggers) {
    const trigger = new DraftAttribute('replace_triggered_by', listText([`${guest}${repeat.index}.id`]));
    commentAbove(trigger, 'Proxmox drops the entry when its guest is destroyed.');
    lifecycle.items.push(trigger);
  }
  if (lifecycle.items.length > 0) insertAt(block, lifecycle, block.items.length);
  return block;
}
