import { dirname, resolve } from 'node:path';
import type { DraftAttribute } from '../../../hcl/edit/draft.ts';
import { unwrapped } from '../../../hcl/evaluate.ts';
import type { InputSource } from '../../../hcl/input-source.ts';
import { nodesOf, type ModuleNode } from '../../../hcl/module-tree.ts';
import { entryOf, forEachOf } from '../../../hcl/origin.ts';
import { bindingOf, type RootEnvironment, type Scope } from '../../../hcl/scope.ts';
import type { Attribute, Block, Expression } from '../../../hcl/syntax.ts';
import { attributeOf } from '../../../hcl/walk.ts';
import type { EditedRoots } from './edited-roots.ts';

type Node<Kind> = Extract<Expression, { kind: Kind }>;

/** Stands for every element of a collection. */
const ANY = Symbol('any');
type Path = (string | typeof ANY)[];

interface Written<Part = Expression> {
  attribute: DraftAttribute;
  expression: Part;
}

/** All that can ever reach an expression, whether an instance reads it today or not. */
export interface Flows {
  values: Written<Node<'literal'>>[];
  /** The type that each variable on the way gives it. */
  types: Written[];
  /** Object types that have no place for it. */
  lacking: { attribute: DraftAttribute; object: Node<'object'> }[];
  /** The references that hand the value itself on. */
  references: Set<Expression>;
  /** Whether some of it is worked out, or comes from out of view. */
  isOpen: boolean;
}

/** Where an expression stands. `names` gives the way on from `each`, an iterator or the variable of a `for`. */
export interface ExpressionContext {
  node: ModuleNode;
  attribute: Attribute;
  names: ReadonlyMap<string, (path: Path) => void>;
}

const MAX_STEPS = 2_000_000;
const MAX_DEPTH = 100;
const SAME_SHAPE = new Set(['tomap', 'tolist', 'merge', 'concat', 'try', 'coalesce']);

/** One place in the tree of calls for each folder. */
export const modulesOf = ({ roots }: EditedRoots): ModuleNode[] => [
  ...new Map(roots.flatMap(({ node }) => nodesOf(node)).map((node) => [node.module, node])).values(),
];

/** Whether a tfvars file is the root module's own, and has no other beside it, not even an example. */
const isOnlyVarFile = ({ files: { dir, sources } }: RootEnvironment, source: InputSource | undefined): boolean =>
  source?.kind === 'tfvars' &&
  resolve(dirname(source.file.path)) === resolve(dir) &&
  sources.list(dir).filter((name) => name.includes('tfvars')).length === 1;

export class Tracer {
  readonly flows: Flows = { values: [], types: [], lacking: [], references: new Set(), isOpen: false };
  /** Whether it gave up on a cycle, or on too many ways. */
  isCutShort = false;
  #steps = 0;
  #depth = 0;

  constructor(private readonly edited: EditedRoots) {}

  #open(): void {
    this.flows.isOpen = true;
  }

  /** The names inside a block that repeats, in which `name.value` is an element of its `for_each`. */
  namesInside(
    outer: Omit<ExpressionContext, 'attribute'>,
    name: string,
    forEach: Attribute | undefined,
  ): ExpressionContext['names'] {
    if (!forEach) return outer.names;
    const way = ([field, ...rest]: Path): void =>
      field === 'value'
        ? this.follow(forEach.expression, [ANY, ...rest], { ...outer, attribute: forEach })
        : this.#open();
    return new Map(outer.names).set(name, way);
  }

  #type(written: Expression | undefined, path: Path, at: ExpressionContext): void {
    const type = written && unwrapped(written);
    const [step, ...rest] = path;
    const attribute = at.attribute as DraftAttribute;
    if (!type || (type.kind === 'variable' && type.name === 'any')) return;
    const [inner, fallback] = type.kind === 'call' ? type.arguments : [];
    const name = type.kind === 'call' ? type.name : undefined;
    if (name === 'optional') {
      if (fallback) this.follow(fallback, path, at);
      this.#type(inner, path, at);
    } else if (step === undefined) this.flows.types.push({ attribute, expression: type });
    else if (name === 'map' || name === 'list') this.#type(inner, rest, at);
    else if (name !== 'object' || inner?.kind !== 'object' || step === ANY) this.#open();
    else if (entryOf(inner, step, {})) this.#type(entryOf(inner, step, {}), rest, at);
    else if (rest.length === 0) this.flows.lacking.push({ attribute, object: inner });
  }

  #variable(node: ModuleNode, name: string, path: Path): void {
    const variable = node.module.variables.get(name);
    if (!variable) return this.#open();
    const at = (attribute: Attribute, owner = node): ExpressionContext => ({
      node: owner,
      attribute,
      names: new Map(),
    });
    const [type, fallback] = ['type', 'default'].map((setting) => attributeOf(variable.block, setting));
    if (type) this.#type(type.expression, path, at(type));
    if (fallback) this.follow(fallback.expression, path, at(fallback));
    if (node.remote || variable.written.length > 1) this.#open();

    for (const { root } of this.edited.roots.filter((each) => each.module === node.module)) {
      const source = root.inputSources.byName.get(name);
      const given = source?.kind === 'tfvars' ? attributeOf(source.file.body, name) : undefined;
      if (given) this.follow(given.expression, path, at(given));
      // A single value is what scripts pass with -var, and another file may hold the same variable.
      if (!given || path.length === 0 || !isOnlyVarFile(root, source)) this.#open();
    }
    for (const parent of modulesOf(this.edited)) {
      for (const [call, child] of parent.children) {
        const block = child.module === node.module ? (parent.module.calls.get(call)?.block as Block) : undefined;
        const given = block && attributeOf(block, name);
        if (!given) continue;
        const names = this.namesInside(at(given, parent), 'each', attributeOf(block, 'for_each'));
        this.follow(given.expression, path, { ...at(given, parent), names });
      }
    }
  }

  #name(name: string, path: Path, at: ExpressionContext): void {
    const [field, ...rest] = path;
    const bound = at.names.get(name);
    const local = name === 'local' && typeof field === 'string' && at.node.module.locals.get(field)?.attribute;
    if (bound) bound(path);
    else if (local) this.follow(local.expression, rest, { node: at.node, attribute: local, names: new Map() });
    else if (name === 'var' && typeof field === 'string') this.#variable(at.node, field, rest);
    else this.#open();
  }

  /** The context inside a `for`. */
  inLoop({ keyName, valueName, collection }: Node<'for'>, at: ExpressionContext): ExpressionContext {
    const names = new Map(at.names).set(valueName, (path) => this.follow(collection, [ANY, ...path], at));
    return { ...at, names: keyName === undefined ? names : names.set(keyName, () => this.#open()) };
  }

  #call({ name, arguments: all, expandsLast }: Node<'call'>, path: Path, at: ExpressionContext): void {
    const [first, key, fallback] = all;
    const isMoved = name === 'concat' || name === 'values';
    if (expandsLast || !first) this.#open();
    else if (name === 'lookup' && key) {
      this.follow(first, [key.kind === 'literal' ? String(key.value) : ANY, ...path], at);
      if (fallback) this.follow(fallback, path, at);
    } else if (isMoved && path.length > 0) for (const each of all) this.follow(each, [ANY, ...path.slice(1)], at);
    else if (SAME_SHAPE.has(name)) for (const each of all) this.follow(each, path, at);
    else this.#open();
  }

  follow(expression: Expression, path: Path, at: ExpressionContext): void {
    this.isCutShort ||= ++this.#steps > MAX_STEPS || this.#depth > MAX_DEPTH;
    if (this.isCutShort) return this.#open();
    this.#depth++;
    this.#follow(unwrapped(expression), path, at);
    this.#depth--;
  }

  #follow(expression: Expression, path: Path, at: ExpressionContext): void {
    const [step, ...rest] = path;
    if (step === undefined && expression.kind !== 'literal') this.flows.references.add(expression);
    switch (expression.kind) {
      case 'literal':
        if (step === undefined) this.flows.values.push({ attribute: at.attribute as DraftAttribute, expression });
        return;
      case 'variable':
        return this.#name(expression.name, path, at);
      case 'traversal': {
        if (expression.steps.some(({ kind }) => kind === 'splat')) return this.#open();
        const steps = expression.steps.map((each) => {
          if (each.kind === 'attribute') return each.name;
          return each.kind === 'index' && each.key.kind === 'literal' ? String(each.key.value) : ANY;
        });
        return this.follow(expression.source, [...steps, ...path], at);
      }
      case 'object':
        if (step === undefined) return this.#open();
        for (const { key, value } of expression.entries) {
          if (step === ANY || (key.kind === 'literal' && String(key.value) === step)) this.follow(value, rest, at);
          else if (key.kind !== 'literal') this.#open();
        }
        return;
      case 'tuple':
        if (step === undefined) return this.#open();
        return expression.elements.forEach((element, index) => {
          if (step === ANY || step === String(index)) this.follow(element, rest, at);
        });
      case 'for':
        if (step === undefined || expression.groups) return this.#open();
        return this.follow(expression.value, rest, this.inLoop(expression, at));
      case 'conditional':
        this.follow(expression.whenTrue, path, at);
        return this.follow(expression.whenFalse, path, at);
      case 'call':
        return this.#call(expression, path, at);
      default:
        this.#open();
    }
  }
}

/** What can reach an attribute that stands in the block that `scope` is of. */
export function flowsInto(edited: EditedRoots, attribute: Attribute, scope: Scope): Flows {
  const tracer = new Tracer(edited);
  const owner = scope.module;
  if (!owner) return { ...tracer.flows, isOpen: true };
  const names: string[] = [];
  for (let binding = scope.binding; binding; binding = binding.outer) names.unshift(binding.name);
  const at = names.reduce<ExpressionContext>(
    (outer, name) => {
      const collection = bindingOf(scope, name)?.origin?.collection;
      return {
        ...outer,
        names: tracer.namesInside(outer, name, collection && forEachOf(collection, scope)?.attribute),
      };
    },
    { node: owner.node, attribute, names: new Map() },
  );
  tracer.follow(attribute.expression, [], at);
  return tracer.flows;
}
