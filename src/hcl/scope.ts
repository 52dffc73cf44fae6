import { locate } from './locate.ts';
import type { ModuleInstance } from './module-instance.ts';
import type { Sources } from './sources.ts';
import type { Block, Expression } from './syntax.ts';
import type { Value } from './value.ts';
import { argumentsWithin, itemsWithin } from './walk.ts';
import { bounded, type Work } from './work.ts';

/** A name that `count`, `for_each`, `dynamic` or `for` brings in. */
export interface Binding {
  name: string;
  value: Value;
  /** For `each` and an iterator: the `for_each` that they come from. */
  origin?: { collection: Expression; scope: Scope };
  outer?: Binding;
}

/** What every expression of a root module may use, in its templates too. */
export interface RootEnvironment {
  /** Paths are relative to `dir`, the root module's folder. */
  files: { dir: string; sources: Sources };
  work: Work;
}

/** What the names in an expression stand for. With no module, references are unknown. */
export interface Scope {
  module?: ModuleInstance;
  binding?: Binding;
  root?: RootEnvironment;
  /** The sizes of every `count` and `for_each` around it, multiplied. */
  repeats?: number;
}

export function bind(scope: Scope, name: string, value: Value, origin?: Binding['origin']): Scope {
  const { module, root, repeats } = scope;
  return { module, root, repeats, binding: { name, value, origin, outer: scope.binding } };
}

export function bindingOf(scope: Scope, name: string): Binding | undefined {
  let binding = scope.binding;
  while (binding && binding.name !== name) binding = binding.outer;
  return binding;
}

/** For a message: the file and line of a block or an argument's expression, or else the module's folder. */
export function placeOf(part: Block | Expression, { module, root }: Scope): string {
  const file = module?.module.files.find(({ body }) => [...itemsWithin(body), ...argumentsWithin(body)].includes(part));
  return file ? `${file.path}:${locate(file, part.start).line}` : (module?.module.dir ?? root?.files.dir ?? '.');
}

/** Works out something from one expression. Nothing if that fails, or is past the limit of work. */
export function within<Result>(scope: Scope, expression: Expression, compute: () => Result): Result | undefined {
  return bounded(expression, compute, { work: scope.root?.work, place: () => placeOf(expression, scope) });
}
