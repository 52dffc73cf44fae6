import type { ModuleInstance } from './module-instance.ts';
import type { Expression } from './syntax.ts';
import type { Value } from './value.ts';

/** A name that `count`, `for_each`, `dynamic` or `for` brings in. */
export interface Binding {
  name: string;
  value: Value;
  /** For `each` and an iterator: the `for_each` that they come from. */
  origin?: { collection: Expression; scope: Scope };
  outer?: Binding;
}

/** What the names in an expression stand for. With no module, references are unknown. */
export interface Scope {
  module?: ModuleInstance;
  binding?: Binding;
}

export function bind(scope: Scope, name: string, value: Value, origin?: Binding['origin']): Scope {
  return { module: scope.module, binding: { name, value, origin, outer: scope.binding } };
}

export function bindingOf(scope: Scope, name: string): Binding | undefined {
  let binding = scope.binding;
  while (binding && binding.name !== name) binding = binding.outer;
  return binding;
}
