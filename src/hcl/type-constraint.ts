import { oncePer } from '../util/memo.ts';
import { asBoolean, asList, asNumber, asObject, asString, INVALID, orUnknown, unify, unifyObject } from './convert.ts';
import { evaluate } from './evaluate.ts';
import type { Expression } from './syntax.ts';
import { isPartial, setOf, UNKNOWN, type Value, type ValueObject } from './value.ts';
import { childrenOf } from './walk.ts';

/** `list` for `list(string)`, and also for the bare and quoted spellings of Terraform 0.11. */
export function typeNameOf(type: Expression | undefined): string {
  if (type?.kind === 'parentheses') return typeNameOf(type.inner);
  if (type?.kind === 'variable' || type?.kind === 'call') return type.name;
  return type?.kind === 'literal' ? String(type.value) : 'any';
}

function mentionsAny(type: Expression | undefined): boolean {
  return type === undefined || (type.kind === 'variable' ? type.name === 'any' : childrenOf(type).some(mentionsAny));
}

function convertObject(value: Value, shape: Expression | undefined): Value {
  if (shape?.kind !== 'object') return UNKNOWN;
  const object = isPartial(value) ? (value as ValueObject) : asObject(value);
  const entries = shape.entries.map(({ key, value: declared }): [string, Value] => {
    const name = asString(evaluate(key, {}));
    const given = Object.hasOwn(object, name) ? object[name] : isPartial(value) ? UNKNOWN : undefined;
    if (declared.kind === 'call' && declared.name === 'optional') {
      const [type, fallback] = declared.arguments;
      return [name, convertTo(type, given ?? (fallback ? evaluate(fallback, {}) : null))];
    }
    if (given === undefined) throw INVALID;
    return [name, convertTo(declared, given)];
  });
  return Object.fromEntries(entries);
}

function convert(type: Expression, value: Value): Value {
  if (type.kind === 'parentheses') return convert(type.inner, value);
  const [inner] = type.kind === 'call' ? type.arguments : [];
  const elements = (): Value[] => {
    const converted = asList(value).map((element) => convertTo(inner, element));
    return mentionsAny(inner) ? unify(converted) : converted;
  };
  switch (typeNameOf(type)) {
    case 'string':
      return asString(value);
    case 'number':
      return asNumber(value);
    case 'bool':
      return asBoolean(value);
    case 'list':
      return elements();
    case 'set':
      return setOf(elements());
    case 'map': {
      const map = Object.fromEntries<Value>(
        Object.entries(asObject(value)).map(([key, e]) => [key, convertTo(inner, e)]),
      );
      return mentionsAny(inner) ? unifyObject(map) : map;
    }
    case 'object':
      return convertObject(value, inner);
    case 'tuple':
      return asList(value).map((element, index) => convertTo(inner && childrenOf(inner)[index], element));
    default:
      return value;
  }
}

function convertTo(type: Expression | undefined, value: Value): Value {
  return !type || value === null || value === UNKNOWN ? value : orUnknown(() => convert(type, value));
}

/** Every instance of a module may be handed the same large map. */
const converterFor = oncePer((type: Expression) => oncePer((value: Value[] | ValueObject) => convertTo(type, value)));

/** A variable's value as its `type` makes it, with `optional()` defaults filled in. What does not fit is unknown. */
export function applyType(type: Expression | undefined, value: Value): Value {
  return type && typeof value === 'object' && value !== null ? converterFor(type)(value) : convertTo(type, value);
}
