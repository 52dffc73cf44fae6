import type { InstanceKey } from './address.ts';
import { InputError } from '../util/errors.ts';
import { asBoolean, asInteger, entriesOf } from './convert.ts';
import { evaluateTyped } from './evaluate.ts';
import { bind, placeOf, type Scope, within } from './scope.ts';
import type { Block, Expression } from './syntax.ts';
import { UNKNOWN, type Value } from './value.ts';
import { attributeOf, blocksOf } from './walk.ts';
import { spend } from './work.ts';

/** Past this many of one block, counting the modules and blocks around it, their number is taken as unknown. */
const MAX_REPEATS = 100_000;

/** Of all the resources and modules under one root module. */
const MAX_INSTANCES = 200_000;

const repeated = (scope: Scope, times: number): Scope => ({ ...scope, repeats: (scope.repeats ?? 1) * times });
const fits = (scope: Scope, times: number): boolean => (scope.repeats ?? 1) * times <= MAX_REPEATS;

/** The key and scope of each block that a `dynamic` block makes. Nothing if their number is unknown. */
export function iterationsOf(collection: Expression, name: string, scope: Scope): [Value, Scope][] | undefined {
  const entries = within(scope, collection, () => entriesOf(evaluateTyped(collection, scope)));
  if (!entries || !fits(scope, entries.length)) return undefined;
  const inner = repeated(scope, entries.length);
  return entries.map(([key, value]) => [key, bind(inner, name, { key, value }, { collection, scope })]);
}

type Entry = [InstanceKey | undefined, Value];

const ONE: Entry[] = [[undefined, null]];

/** The instances of a resource or module call. */
export class Repetition {
  readonly form: 'single' | 'count' | 'for_each';
  /** Each instance's key and `each.value`, in Terraform's order. Nothing if they are unknown. */
  readonly instances?: ReadonlyMap<InstanceKey | undefined, Value>;
  readonly #block: Block;
  readonly #scope: Scope;
  readonly #inner: Scope;

  constructor(block: Block, scope: Scope) {
    this.#block = block;
    this.#scope = scope;
    this.form = (['count', 'for_each'] as const).find((name) => attributeOf(block, name)) ?? 'single';
    // OpenTofu's `enabled` is in `lifecycle`.
    const [body, name] = this.form === 'single' ? [blocksOf(block, 'lifecycle')[0], 'enabled'] : [block, this.form];
    const expression = body && attributeOf(body, name)?.expression;
    const entries = expression ? within(scope, expression, () => this.#entries(evaluateTyped(expression, scope))) : ONE;
    if (entries) this.instances = new Map(entries);
    this.#inner = repeated(scope, entries?.length || 1);
    if (scope.root && (scope.root.work.instances += entries?.length ?? 1) > MAX_INSTANCES) {
      throw new InputError(
        `${placeOf(block, scope)}: this root module has more than ${MAX_INSTANCES} instances of resources and modules. Split it.`,
      );
    }
  }

  #entries(value: Value): Entry[] | undefined {
    if (this.form === 'single') return asBoolean(value) ? ONE : [];
    if (this.form === 'count') {
      const length = asInteger(value);
      if (length < 0 || !fits(this.#scope, length)) return undefined;
      spend(length);
      return Array.from({ length }, (_, index) => [index, null]);
    }
    const entries = entriesOf(value);
    const hasNames = entries.every((entry): entry is [string, Value] => typeof entry[0] === 'string');
    return hasNames && fits(this.#scope, entries.length) ? entries : undefined;
  }

  /** The scope of one instance. For a key that is not among them, or none, it knows what it can. */
  scopeOf(key: InstanceKey | undefined): Scope {
    if (this.form === 'count') return bind(this.#inner, 'count', { index: typeof key === 'number' ? key : UNKNOWN });
    const collection = attributeOf(this.#block, 'for_each')?.expression;
    if (!collection) return this.#scope;
    const value = this.instances?.get(key);
    const each: Value = { key: typeof key === 'string' ? key : UNKNOWN, value: value === undefined ? UNKNOWN : value };
    return bind(this.#inner, 'each', each, { collection, scope: this.#scope });
  }

  /** What a reference to the block gives: one instance, or a list or map of them. */
  collect(valueOf: (key: InstanceKey | undefined) => Value): Value {
    if (!this.instances) return UNKNOWN;
    spend(20 * this.instances.size);
    const keys = [...this.instances.keys()];
    if (this.form === 'single') return keys.length > 0 ? valueOf(undefined) : null;
    return this.form === 'count'
      ? keys.map(valueOf)
      : Object.fromEntries(keys.map((key) => [String(key), valueOf(key)]));
  }
}
