import { relative, resolve } from 'node:path';
import { oncePer, remembered } from '../util/memo.ts';
import type { InstanceKey, ModuleStep, ResourceAddress } from './address.ts';
import type { JsonObject } from '../util/json.ts';
import type { Declaration } from './declaration.ts';
import { evaluateTyped } from './evaluate.ts';
import type { InputSources } from './input-source.ts';
import type { Module, Resource } from './module.ts';
import type { ModuleNode } from './module-tree.ts';
import { Repetition } from './repetition.ts';
import { fromArgument, fromState } from './resource-values.ts';
import { type Scope, type RootEnvironment, within } from './scope.ts';
import { constantOf, ignoredPaths } from './settings.ts';
import type { Block, Expression } from './syntax.ts';
import { applyType } from './type-constraint.ts';
import { asPartial, isNull, lazyObject, UNKNOWN, type Value, type ValueObject } from './value.ts';
import { attributeOf, attributesOf } from './walk.ts';

/** What all the modules of a configuration share. */
export interface RootContext extends RootEnvironment {
  workspace: string;
  /** The values given to the root module's variables, before their types apply. */
  inputs: ReadonlyMap<string, Value>;
  inputSources: InputSources;
  /** Names beyond Terraform's own. They stand in for Terragrunt's interpolations in the files that it generates. */
  names?: Record<string, ValueObject>;
  resourceValues?: (address: ResourceAddress) => JsonObject | undefined;
}

/** The `module` block that made an instance, and the scope of its arguments. */
interface Caller {
  block: Block;
  scope: Scope;
}

/** One instance of a module. It works out each value when that is first asked for. */
export class ModuleInstance {
  readonly module: Module;
  readonly scope: Scope & { module: ModuleInstance };
  /** The evaluator's memory of expressions that are the same for all instances of a block. */
  readonly sharedValues = new WeakMap<Expression, [value: Value, isDoubtful: boolean]>();
  readonly #names = new Map<string, Value>();
  readonly #repetitions = new Map<Declaration, Repetition>();
  readonly #children = new Map<string, ModuleInstance>();

  constructor(
    readonly root: RootContext,
    readonly node: ModuleNode,
    readonly path: ModuleStep[] = [],
    readonly caller?: Caller,
  ) {
    this.module = node.module;
    this.scope = { module: this, root, repeats: caller?.scope.repeats };
  }

  repetitionOf(declaration: Declaration): Repetition {
    return remembered(this.#repetitions, declaration, () => new Repetition(declaration.block, this.scope));
  }

  /** Nothing if there is no such call, or its module is not on disk. */
  child(step: ModuleStep): ModuleInstance | undefined {
    const [call, node] = [this.module.calls.get(step.name), this.node.children.get(step.name)];
    if (!call || !node) return undefined;
    return remembered(this.#children, `${step.name} ${JSON.stringify(step.key)}`, () => {
      const caller = { block: call.block, scope: this.repetitionOf(call).scopeOf(step.key) };
      return new ModuleInstance(this.root, node, [...this.path, step], caller);
    });
  }

  addressOf({ mode, type, name }: Resource, key: InstanceKey | undefined): ResourceAddress {
    return { modules: this.path, mode, type, name, ...(key !== undefined && { key }) };
  }

  /** What the first name of a reference stands for: `var`, `local`, a resource type. */
  resolveName(name: string): Value {
    return remembered(this.#names, name, () => asPartial(this.#namespace(name)));
  }

  #namespace(name: string): ValueObject {
    const { variables, locals, calls, resources, dir } = this.module;
    switch (name) {
      case 'var':
        return lazyObject(variables, ({ block }, variable) => this.#variable(variable, block));
      case 'local':
        return lazyObject(locals, ({ attribute }) => evaluateTyped(attribute.expression, this.scope));
      case 'module':
        return lazyObject(calls, (call, callName) =>
          this.repetitionOf(call).collect((key) => this.#outputsOf(stepOf(callName, key))),
        );
      case 'path': {
        const module = relative(this.root.files.dir, dir).replaceAll('\\', '/') || '.';
        return { module, root: '.', cwd: resolve(this.root.files.dir) };
      }
      case 'terraform':
      case 'tofu':
        return { workspace: this.root.workspace };
      case 'data': {
        const types = new Map([...resources.values()].map(({ type }) => [type, type]));
        return lazyObject(types, (type) => asPartial(this.#resources('data', type)));
      }
      default:
        return new Map(Object.entries(this.root.names ?? {})).get(name) ?? this.#resources('managed', name);
    }
  }

  #variable(name: string, block: Block): Value {
    const argument = this.caller && attributeOf(this.caller.block, name);
    let value = this.caller
      ? argument && evaluateTyped(argument.expression, this.caller.scope)
      : this.root.inputs.get(name);
    if (value === undefined || (isNull(value) && constantOf(block, 'nullable') === false)) {
      const fallback = attributeOf(block, 'default');
      value = fallback ? defaultOf(fallback.expression) : UNKNOWN;
    }
    return applyType(attributeOf(block, 'type')?.expression, value, this.scope);
  }

  #outputsOf(step: ModuleStep): Value {
    const child = this.child(step);
    if (!child) return UNKNOWN;
    return lazyObject(child.module.outputs, ({ block }) => {
      const value = attributeOf(block, 'value');
      return value ? evaluateTyped(value.expression, child.scope) : UNKNOWN;
    });
  }

  #resources(mode: Resource['mode'], type: string): ValueObject {
    const matching = [...this.module.resources.values()].filter((each) => each.mode === mode && each.type === type);
    return lazyObject(
      matching.map((resource) => [resource.name, resource]),
      (resource: Resource) => this.repetitionOf(resource).collect((key) => this.#resourceValue(resource, key)),
    );
  }

  /** Without state, a resource is known by its arguments, unless they are ignored or left to the provider. */
  #resourceValue(resource: Resource, key: InstanceKey | undefined): Value {
    const recorded = this.root.resourceValues?.(this.addressOf(resource, key));
    if (recorded) return fromState(recorded);
    const ignored = ignoredPaths(resource.block);
    const settled = attributesOf(resource.block).filter(
      ({ name }) => !ignored.some(({ path }) => (path[0] ?? name) === name),
    );
    const scope = this.repetitionOf(resource).scopeOf(key);
    const expressions = new Map(settled.map(({ name, expression }) => [name, expression]));
    const valueOf = (expression: Expression): Value =>
      within(scope, expression, () => fromArgument(evaluateTyped(expression, scope))) ?? UNKNOWN;
    return asPartial(lazyObject(expressions, valueOf));
  }
}

export function stepOf(name: string, key: InstanceKey | undefined): ModuleStep {
  return key === undefined ? { name } : { name, key };
}

const defaultOf = oncePer((written: Expression): Value => evaluateTyped(written, {}));
