import { textOf } from '../../util/span.ts';
import type { Expression } from '../syntax.ts';
import type { StringMode } from './language.ts';
import { fixedTextOf, templateOf } from './strings.ts';
import { container, insertMember, type JsonNode, member, removeMember, scalar } from './tree.ts';

/** An expression, with the text that its spans count in. */
export interface Written {
  expression: Expression;
  text: string;
}

const JSON_SCALAR = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)$/;

export const sourceIn = ({ expression, text }: Written): string => textOf(expression, text);

function stringFor({ expression, text }: Written, mode: StringMode): string {
  if (mode === 'template') return templateOf(expression, text);
  const fixed = fixedTextOf(expression);
  if (fixed !== undefined) return fixed;
  if (mode === 'source') return textOf(expression.kind === 'parentheses' ? expression.inner : expression, text);
  throw new Error('JSON syntax takes only a literal here.');
}

/** The elements of a tuple, or the entries of an object under their JSON keys. */
function partsOf({ expression, text }: Written, mode: StringMode): { key?: string; value: Written }[] {
  if (expression.kind === 'tuple') return expression.elements.map((each) => ({ value: { expression: each, text } }));
  return (expression.kind === 'object' ? expression.entries : []).map(({ key, value }) => {
    const inner = key.kind === 'parentheses' ? key.inner : key;
    const isNumber = inner.kind === 'literal' && typeof inner.value === 'number';
    return {
      key: isNumber ? textOf(inner, text) : stringFor({ expression: inner, text }, mode),
      value: { expression: value, text },
    };
  });
}

function kindOf(written: Written): JsonNode['kind'] {
  const { kind } = written.expression;
  return kind === 'tuple' ? 'array' : kind === 'object' ? 'object' : 'scalar';
}

export function jsonOf(written: Written, mode: StringMode): JsonNode {
  const [kind, source] = [kindOf(written), sourceIn(written)];
  if (kind === 'scalar') return scalar(JSON_SCALAR.test(source) ? source : JSON.stringify(stringFor(written, mode)));
  return container(
    kind,
    partsOf(written, mode).map(({ key, value }) => member(key, jsonOf(value, mode))),
  );
}

/** `node`, which was read as `old`, made to say `edited`. The members that did not change stay as they are. */
export function mergedValue(node: JsonNode, old: Written, edited: Written, mode: StringMode): JsonNode {
  if (sourceIn(old) === sourceIn(edited)) return node;
  if (node.kind === 'scalar' || node.kind !== kindOf(edited)) return jsonOf(edited, mode);
  const members = [...node.members];
  const left = partsOf(old, mode).flatMap((part, at) => (members[at] ? [{ ...part, member: members[at] }] : []));
  let next = 0;
  for (const { key, value } of partsOf(edited, mode)) {
    const at = left.findIndex((part) => part.key === key);
    const [kept] = at < 0 ? [] : left.splice(at, 1);
    if (kept) {
      kept.member.value = mergedValue(kept.member.value, kept.value, value, mode);
      next = node.members.indexOf(kept.member) + 1;
    } else insertMember(node, member(key, jsonOf(value, mode)), next++);
  }
  for (const gone of left) removeMember(node, gone.member);
  return node;
}
