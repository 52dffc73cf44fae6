import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../util/json.ts';
import { evaluateArgument } from './evaluate.ts';
import type { Scope } from './scope.ts';
import type { Expression } from './syntax.ts';
import { toJson } from './value.ts';

type Node<Kind> = Extract<Expression, { kind: Kind }>;

/** A part of an expression, and the value that it must have. */
type Operand = [Expression, Json];

export const knownValue = (expression: Expression, scope: Scope): Json | undefined =>
  toJson(evaluateArgument(expression, scope));

/** Functions that give back what they get, if it is already as they would make it. */
const TRANSPARENT = new Set('tostring tonumber tobool trimspace chomp lower upper compact sort floor ceil'.split(' '));
const SEPARATOR = /[,;=/\s]/g;

/** The one expression among fixed texts that accounts for all of the difference. */
function inText(pieces: (string | Expression)[], scope: Scope, wanted: Json): Operand[] {
  const values = pieces.map((piece) => (typeof piece === 'string' ? piece : knownValue(piece, scope)));
  if (typeof wanted !== 'string' || values.includes(undefined)) return [];
  const texts = values.map((value) => (typeof value === 'object' ? '' : String(value)));
  const found = pieces.flatMap((piece, at): Operand[] => {
    const [before, after] = [texts.slice(0, at).join(''), texts.slice(at + 1).join('')];
    const middle = wanted.slice(before.length, wanted.length - after.length);
    if (typeof piece === 'string' || before + middle + after !== wanted) return [];
    // `ip=${address}` must not get a gateway into its address.
    const isAlike = !texts[at] || isDeepStrictEqual(middle.match(SEPARATOR), texts[at].match(SEPARATOR));
    return isAlike ? [[piece, middle]] : [];
  });
  return found.length === 1 ? found : [];
}

function inFormat([format, ...values]: Expression[], scope: Scope, wanted: Json): Operand[] {
  const text = format && knownValue(format, scope);
  const fixed = typeof text === 'string' ? text.split(/%[sdv]/) : [];
  if (fixed.length !== values.length + 1 || fixed.some((piece) => piece.includes('%'))) return [];
  const pieces = fixed.flatMap((piece, at) => [piece, ...values.slice(at, at + 1)]);
  return inText(pieces, scope, wanted);
}

function inCall({ name, arguments: all }: Node<'call'>, scope: Scope, wanted: Json): Operand[] {
  const [first, second] = all;
  if (!first) return [];
  if (TRANSPARENT.has(name)) return [[first, wanted]];
  if (name === 'format') return inFormat(all, scope, wanted);
  if (name === 'max' || name === 'min')
    return all.filter(({ kind }) => kind !== 'literal').map((argument) => [argument, wanted]);
  const [left, right] = all.map((argument) => knownValue(argument, scope));
  if (second && typeof left === 'string' && name === 'join' && (typeof wanted === 'string' || wanted === null))
    return [[second, wanted ? wanted.split(left) : []]];
  if (second && typeof left === 'string' && name === 'split' && Array.isArray(wanted))
    return [[second, wanted.map(String).join(left)]];
  if (typeof left !== 'string' || typeof right !== 'string' || typeof wanted === 'object') return [];
  if (name === 'trimsuffix') return [[first, `${wanted}${left.endsWith(right) ? right : ''}`]];
  return name === 'trimprefix' ? [[first, `${left.startsWith(right) ? right : ''}${wanted}`]] : [];
}

/** Only against a number that is written there: of two inputs, either could be meant. */
function inBinary({ operator, left, right }: Node<'binary'>, wanted: Json): Operand[] {
  const [input, fixed] = left.kind === 'literal' ? [right, left] : [left, right];
  if (fixed.kind !== 'literal' || typeof fixed.value !== 'number') return [];
  if (operator === '==') return fixed.value === 1 && typeof wanted === 'boolean' ? [[input, Number(wanted)]] : [];
  if (typeof wanted === 'object') return [];
  const [result, other] = [Number(wanted), fixed.value];
  const solutions: Partial<Record<typeof operator, number>> = {
    '*': result / other,
    '+': result - other,
    ...(input === left && { '/': result * other, '-': result + other }),
  };
  const solution = solutions[operator];
  return solution !== undefined && Number.isInteger(solution) ? [[input, solution]] : [];
}

/** The way back through one operation: which operand must change, and to what, for `expression` to give `wanted`. */
export function operandsFor(expression: Expression, scope: Scope, wanted: Json): Operand[] {
  switch (expression.kind) {
    case 'template': {
      const pieces = expression.parts.map((part) =>
        part.kind === 'text' ? part.value : part.kind === 'interpolation' ? part.expression : undefined,
      );
      return pieces.every((piece) => piece !== undefined) ? inText(pieces, scope, wanted) : [];
    }
    case 'call':
      return inCall(expression, scope, wanted);
    case 'binary':
      return inBinary(expression, wanted);
    case 'unary':
      return expression.operator === '!' && typeof wanted === 'boolean' ? [[expression.operand, !wanted]] : [];
    default:
      return [];
  }
}
