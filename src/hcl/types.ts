import { spend } from './work.ts';

export type CollectionKind = 'list' | 'set' | 'map';

/** One of Terraform's types. Each is made once, so equal types are the same object. */
export interface Type {
  readonly id: number;
  readonly kind: 'string' | 'number' | 'bool' | 'any' | 'unsure' | 'tuple' | 'object' | CollectionKind;
  /** A collection's one element type, a tuple's elements, or an object's attributes in the order of `names`. */
  readonly parts: readonly Type[];
  readonly names: readonly string[];
  readonly hasAny: boolean;
  readonly hasUnsure: boolean;
}

/** An object's type has its keys, so a process that lints many projects must not keep them all. */
const made = new Map<string, WeakRef<Type>>();
const collected = new FinalizationRegistry((key: string) => made.get(key)?.deref() ?? made.delete(key));
let count = 0;

function make(kind: Type['kind'], parts: readonly Type[] = [], names: readonly string[] = []): Type {
  const key = `${kind} ${parts.map(({ id }) => id).join()} ${JSON.stringify(names)}`;
  const known = made.get(key)?.deref();
  if (known) return known;
  const hasAny = kind === 'any' || parts.some((part) => part.hasAny);
  const hasUnsure = kind === 'unsure' || parts.some((part) => part.hasUnsure);
  const type = { id: count++, kind, parts, names, hasAny, hasUnsure };
  made.set(key, new WeakRef(type));
  collected.register(type, key);
  return type;
}

export const STRING = make('string');
export const NUMBER = make('number');
export const BOOL = make('bool');
/** Terraform's own `any`, which is also the type of a bare `null`. */
export const ANY = make('any');
/** Terraform knows the type and tfpx does not, as of what a provider computes. */
export const UNSURE = make('unsure');

export const collectionType = (kind: CollectionKind, element: Type): Type => make(kind, [element]);
export const tupleType = (elements: readonly Type[]): Type => make('tuple', elements);

export function objectType(attributes: [string, Type][]): Type {
  const sorted = [...new Map(attributes)].sort(([a], [b]) => (a < b ? -1 : 1));
  return make(
    'object',
    sorted.map(([, type]) => type),
    sorted.map(([name]) => name),
  );
}

export const elementType = ({ parts }: Type): Type => parts[0] ?? UNSURE;
export const attributeType = ({ parts, names }: Type, name: string): Type | undefined => parts[names.indexOf(name)];
const isPrimitive = (type: Type): boolean => type === STRING || type === NUMBER || type === BOOL;

/** The element type that a tuple or an object gets as a collection of `wanted`. */
export function elementTypeFor(from: Type, wanted: Type): Type | undefined {
  if (wanted !== ANY || from.parts.length === 0) return wanted;
  const unified = unify(from.parts);
  return unified === ANY && from.kind === 'tuple' && from.parts.some((part) => part !== ANY) ? undefined : unified;
}

/** Whether some values of one type convert to the other. */
export function converts(from: Type, to: Type): boolean {
  spend(1 + from.parts.length);
  if (from === to || [from, to].some((type) => type === ANY || type === UNSURE)) return true;
  if (isPrimitive(to)) return isPrimitive(from) && (from === STRING || to === STRING);
  if (to.kind === 'tuple') {
    const isAlike = from.kind === 'tuple' && from.parts.length === to.parts.length;
    return isAlike && from.parts.every((part, at) => converts(part, to.parts[at] ?? ANY));
  }
  if (to.kind === 'object') {
    if (from.kind === 'map') return to.parts.every((part) => converts(elementType(from), part));
    const given = new Map(from.names.map((name, at) => [name, from.parts[at]]));
    const fits = (part: Type, at: number, type = given.get(to.names[at] ?? '')): boolean =>
      type !== undefined && converts(type, part);
    return from.kind === 'object' && to.parts.every((part, at) => fits(part, at));
  }
  if (!(to.kind === 'map' ? ['map', 'object'] : ['list', 'set', 'tuple']).includes(from.kind)) return false;
  const element = elementTypeFor(from, elementType(to));
  return element !== undefined && from.parts.every((part) => converts(part, element));
}

function unifyAsCollection(kind: CollectionKind, types: Type[]): Type | undefined {
  const element = unify(types.flatMap(({ parts }) => parts));
  const unified = element && collectionType(kind, element);
  return unified && types.every((type) => converts(type, unified)) ? unified : undefined;
}

/** Tuples or objects of one shape are unified part by part. Others become a list or a map. */
function unifyShapes(first: Type, types: Type[]): Type | undefined {
  const isAlike = ({ parts, names }: Type): boolean =>
    parts.length === first.parts.length && names.every((name, at) => name === first.names[at]);
  if (types.every(isAlike)) {
    const parts = first.parts.map((_, at) => unify(types.flatMap((type) => type.parts[at] ?? [])));
    if (!parts.every((part) => part !== undefined)) return undefined;
    const unified = make(first.kind, parts, first.names);
    if (types.every((type) => converts(type, unified))) return unified;
  }
  return unifyAsCollection(first.kind === 'tuple' ? 'list' : 'map', types);
}

/** Of mixed kinds, Terraform takes the first type in this order that all the others convert to. */
const PREFERRED: Type['kind'][] = ['string', 'number', 'bool', 'list', 'tuple', 'set', 'map', 'object', 'any'];

/** The one type that the results of a conditional or the elements of a list get. Nothing if there is none. */
export function unify(all: readonly Type[]): Type | undefined {
  spend(all.length);
  const types = [...new Set(all)];
  const [first] = types;
  if (!first || types.length === 1) return first;
  if (types.includes(UNSURE)) return types.includes(STRING) ? STRING : UNSURE;

  const ofKind = (kind: Type['kind']): Type[] => types.filter((type) => type.kind === kind);
  const areAll = (...kinds: Type['kind'][]): boolean =>
    types.every((type) => type === ANY || kinds.includes(type.kind));
  for (const kind of ['list', 'set', 'map', 'tuple', 'object'] as const) {
    if (!areAll(kind)) continue;
    if (types.includes(ANY)) return ANY;
    return kind === 'tuple' || kind === 'object' ? unifyShapes(first, types) : unifyAsCollection(kind, types);
  }
  for (const [kind, shape] of [['list', 'tuple'] as const, ['map', 'object'] as const]) {
    const collected = areAll(kind, shape) ? unifyAsCollection(kind, ofKind(shape)) : undefined;
    const unified = collected && unify([collected, ...types.filter((type) => type.kind !== shape)]);
    if (unified?.kind === kind) return unified;
  }
  if (ofKind('tuple').length > 0 && ofKind('object').length > 0) return undefined;
  for (const kind of PREFERRED) {
    const [fitting, ...others] = ofKind(kind).filter((wanted) => types.every((type) => converts(type, wanted)));
    if (fitting) return others.length > 0 ? UNSURE : fitting;
  }
  return undefined;
}
