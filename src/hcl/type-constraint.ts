import { oncePer } from '../util/memo.ts';
import { asString } from './convert.ts';
import { evaluateTyped } from './evaluate.ts';
import { UNKNOWABLE } from './failure.ts';
import { type Scope, within } from './scope.ts';
import type { Expression } from './syntax.ts';
import { convert } from './type-conversion.ts';
import { ANY, BOOL, collectionType, NUMBER, objectType, STRING, tupleType, type Type } from './types.ts';
import { type Collection, isCollection, isNull, isObject, isPartial, mapElements, UNKNOWN } from './value.ts';
import { nullOf, type Value } from './value.ts';

interface Constraint {
  type: Type;
  /** Adds the `optional()` attributes that a value lacks, at any depth. */
  fill?: (value: Collection) => Value;
}

/** `list` for `list(string)`, and also for the bare and quoted spellings of Terraform 0.11. */
export function typeNameOf(type: Expression | undefined): string {
  if (type?.kind === 'parentheses') return typeNameOf(type.inner);
  if (type?.kind === 'variable' || type?.kind === 'call') return type.name;
  return type?.kind === 'literal' ? String(type.value) : 'any';
}

const SIMPLE_TYPES = new Map([STRING, NUMBER, BOOL, ANY].map((type): [string, Type] => [type.kind, type]));

function filled({ fill }: Constraint, value: Value): Value {
  return fill && isCollection(value) ? fill(value) : value;
}

function container(type: Type, inner: Constraint[]): Constraint {
  if (!inner.some(({ fill }) => fill)) return { type };
  const fillElement = (element: Value, key: string | number): Value =>
    filled(inner[type.kind === 'tuple' ? Number(key) : 0] ?? { type }, element);
  return { type, fill: (value) => (isPartial(value) ? value : mapElements(value, fillElement)) };
}

function objectConstraint({ entries }: Extract<Expression, { kind: 'object' }>): Constraint {
  const attributes = entries.map(({ key, value }): { name: string; constraint: Constraint; fallback?: Value } => {
    const isOptional = value.kind === 'call' && value.name === 'optional';
    const [declared, given] = isOptional ? value.arguments : [value];
    const constraint = constraintOf(declared);
    const fallback = given ? evaluateTyped(given, {}) : isOptional ? null : undefined;
    return { name: asString(evaluateTyped(key, {})), constraint, fallback };
  });
  const type = objectType(attributes.map(({ name, constraint }) => [name, constraint.type]));
  if (attributes.every(({ constraint, fallback }) => !constraint.fill && fallback === undefined)) return { type };
  const fill = (object: Collection): Value => {
    if (!isObject(object)) return object;
    const entries = attributes.flatMap(({ name, constraint, fallback }): [string, Value][] => {
      const given = Object.hasOwn(object, name) ? object[name] : isPartial(object) ? UNKNOWN : undefined;
      const isMissing = given === undefined || (isNull(given) && fallback !== null);
      if (!isMissing || fallback === undefined) return given === undefined ? [] : [[name, filled(constraint, given)]];
      const { type } = constraint;
      return [[name, fallback === null ? nullOf(type) : convert(filled(constraint, fallback), type)]];
    });
    return Object.fromEntries(entries);
  };
  return { type, fill };
}

function constraintOf(written: Expression | undefined): Constraint {
  if (written?.kind === 'parentheses') return constraintOf(written.inner);
  const [name, inner] = [typeNameOf(written), written?.kind === 'call' ? written.arguments[0] : undefined];
  if (name === 'list' || name === 'set' || name === 'map') {
    const element = constraintOf(inner);
    return container(collectionType(name, element.type), [element]);
  }
  if (name === 'tuple' && inner?.kind === 'tuple') {
    const elements = inner.elements.map(constraintOf);
    return container(tupleType(elements.map(({ type }) => type)), elements);
  }
  if (name === 'object' && inner?.kind === 'object') return objectConstraint(inner);
  const type = SIMPLE_TYPES.get(name);
  if (!type) throw UNKNOWABLE;
  return { type };
}

/** Every instance of a module may be handed the same large map. */
const converterFor = oncePer((written: Expression) => {
  const constraint = constraintOf(written);
  const forCollection = oncePer((value: Collection) => convert(filled(constraint, value), constraint.type));
  return (value: Value): Value => (isCollection(value) ? forCollection(value) : convert(value, constraint.type));
});

/** A variable's value as its `type` makes it, with `optional()` defaults filled in. One that does not fit is unknown. */
export function applyType(type: Expression | undefined, value: Value, scope: Scope): Value {
  const converted = type ? within(scope, type, () => converterFor(type)(value)) : value;
  return converted === undefined ? UNKNOWN : converted;
}
