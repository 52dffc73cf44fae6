import { evaluate } from '../../hcl/evaluate.ts';
import { fromJson } from '../../hcl/functions/decoding.ts';
import type { InputPlace, UnitInputs } from '../../hcl/inputs.ts';
import { Sources } from '../../hcl/sources.ts';
import type { Expression, SourceFile } from '../../hcl/syntax.ts';
import { isCollection, isObject, mapElements, UNKNOWN, type Value } from '../../hcl/value.ts';
import { attributeOf } from '../../hcl/walk.ts';
import { remembered } from '../../util/memo.ts';
import { textOf } from '../../util/span.ts';
import type { Rendered } from './render.ts';
import { followed, keyOf, nodesIn, parsedFile, referenceOf } from './written.ts';

/** Shorter mocks, such as `1` or `a`, turn up in values by chance. */
const SHORTEST_TELLING_MOCK = 3;

/** Puts each local that is used once in the place of its use. */
function withLocals(written: Expression, file: SourceFile): Expression {
  const expression = followed(written, file);
  if (expression.kind !== 'object') return expression;
  return { ...expression, entries: expression.entries.map((it) => ({ ...it, value: withLocals(it.value, file) })) };
}

/** The objects that a file's `inputs` end in. What stands before an argument of `merge` that is no object may be hidden by it. */
function inputObjects(file: SourceFile): Expression[] {
  const written = attributeOf(file.body, 'inputs')?.expression;
  const whole = written && followed(written, file);
  const isMerge = whole?.kind === 'call' && whole.name === 'merge' && !whole.expandsLast;
  const parts = (isMerge ? whole.arguments : whole ? [whole] : []).map((part) => withLocals(part, file));
  const isPlain = (part: Expression): boolean => part.kind === 'object' && part.entries.every(keyOf);
  return parts.slice(parts.findLastIndex((part) => !isPlain(part)) + 1);
}

/** An object's entries or a tuple's elements. */
function partsOf(expression: Expression): Map<string | number | undefined, Expression> | undefined {
  if (expression.kind === 'tuple') return new Map(expression.elements.entries());
  if (expression.kind !== 'object' || !expression.entries.every(keyOf)) return undefined;
  return new Map(expression.entries.map((entry) => [keyOf(entry), entry.value]));
}

function placesIn(file: SourceFile | undefined): Map<string, InputPlace> {
  if (!file) return new Map();
  const entries = inputObjects(file).flatMap((object) => [...(partsOf(object) ?? [])]);
  return new Map(entries.map(([name, expression]) => [String(name), { file, expression }]));
}

const partOf = (value: Value, key: string | number | undefined): Value | undefined =>
  isCollection(value) && key !== undefined
    ? Object.entries(value).find(([name]) => name === String(key))?.[1]
    : undefined;

/** A deep merge with an include joins lists and objects, which are then not written in any one place. */
function linesUp(value: Value | undefined, expression: Expression): boolean {
  const parts = partsOf(expression);
  if (value === undefined || !parts) return value !== undefined;
  if (!isCollection(value) || Object.keys(value).length !== parts.size) return false;
  return [...parts].every(([key, part]) => linesUp(partOf(value, key), part));
}

/** The rendered value, with what an edit has changed in its expression. */
function edited(value: Value | undefined, before: InputPlace | undefined, after: InputPlace): Value {
  const [oldParts, newParts] = [before && partsOf(before.expression), partsOf(after.expression)];
  if (!before || value === undefined) return evaluate(after.expression, {});
  if (!oldParts || !newParts || before.expression.kind !== after.expression.kind) {
    const isSame = textOf(before.expression, before.file.text) === textOf(after.expression, after.file.text);
    return isSame ? value : evaluate(after.expression, {});
  }
  const entries = [...newParts].map(([key, expression]) => {
    const old = oldParts.get(key);
    const part = edited(partOf(value, key), old && { ...before, expression: old }, { ...after, expression });
    return [String(key), part] as const;
  });
  return isObject(value) ? Object.fromEntries(entries) : entries.map(([, part]) => part);
}

const leavesOf = (value: Value): string[] =>
  isCollection(value)
    ? Object.values(value).flatMap(leavesOf)
    : typeof value === 'string' || typeof value === 'number'
      ? [String(value)]
      : [];

/** A mock is no fact. It is known by the dependency that an expression names, or else by its text. */
export function withoutMocks(value: Value, expression: Expression | undefined, rendered: Rendered): Value {
  if (rendered.mocks.length === 0) return value;
  const parts = expression && partsOf(expression);
  const references = expression && !parts ? nodesIn(expression).flatMap((node) => referenceOf(node) ?? []) : undefined;
  if (rendered.mocked.some((name) => references?.includes(`dependency.${name}`))) return UNKNOWN;
  if (references?.length === 0) return value;
  if (isCollection(value)) return mapElements(value, (part, key) => withoutMocks(part, parts?.get(key), rendered));
  const mocks = leavesOf(rendered.mocks as Value).filter(({ length }) => length >= SHORTEST_TELLING_MOCK);
  return leavesOf(value).some((text) => mocks.some((mock) => text.includes(mock))) ? UNKNOWN : value;
}

/** A unit's inputs as they are once the files in `sources` are edited. `unitFile` is its `terragrunt.hcl`. */
export function inputsOf(unitFile: string, rendered: Rendered, sources: Sources): UnitInputs {
  const read = (from: Sources): ((path: string | undefined) => Map<string, InputPlace>) => {
    const places = new Map<string | undefined, Map<string, InputPlace>>();
    return (path) => remembered(places, path, () => placesIn(parsedFile(path, from)));
  };
  const [asRendered, asEdited] = [read(new Sources()), read(sources)];
  const values = new Map<string, { value: Value; place?: InputPlace }>();
  for (const [name, found] of rendered.inputs) {
    const value = fromJson(found.value as Value);
    const [before, place] = [asRendered(found.file).get(name), asEdited(found.file).get(name)];
    const isPlaced = before && place && linesUp(value, before.expression);
    values.set(name, isPlaced ? { value: edited(value, before, place), place } : { value });
  }
  for (const [name, place] of asEdited(unitFile)) {
    if (!asRendered(unitFile).has(name)) values.set(name, { value: evaluate(place.expression, {}), place });
  }
  const file = parsedFile(unitFile, sources);
  const expression = file && inputObjects(file).at(-1);
  return { values, addTo: expression && { file, expression } };
}
