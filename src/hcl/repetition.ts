import type { InstanceKey } from '../terraform/address.ts';
import { asBoolean, asInteger, entriesOf, orUnknown } from './convert.ts';
import { evaluate } from './evaluate.ts';
import { bind, type Scope } from './scope.ts';
import type { Block } from './syntax.ts';
import { UNKNOWN, type Value } from './value.ts';
import { attributeOf, blocksOf } from './walk.ts';

/** A larger `count` is taken as unknown. */
const MAX_COUNT = 100_000;

/** The instances of a resource or module call. */
export class Repetition {
  readonly form: 'single' | 'count' | 'for_each';
  /** Each instance's key and `each.value`, in Terraform's order. Nothing if they are unknown. */
  readonly instances?: ReadonlyMap<InstanceKey | undefined, Value>;
  readonly #block: Block;
  readonly #scope: Scope;

  constructor(block: Block, scope: Scope) {
    this.#block = block;
    this.#scope = scope;
    this.form = (['count', 'for_each'] as const).find((name) => attributeOf(block, name)) ?? 'single';
    const entries = orUnknown(() => this.#entries());
    if (Array.isArray(entries)) {
      this.instances = new Map((entries as [InstanceKey | null, Value][]).map(([key, e]) => [key ?? undefined, e]));
    }
  }

  #entries(): Value {
    // OpenTofu's `enabled` is in `lifecycle`.
    const [body, name] =
      this.form === 'single' ? [blocksOf(this.#block, 'lifecycle')[0], 'enabled'] : [this.#block, this.form];
    const attribute = body && attributeOf(body, name);
    const value = attribute ? evaluate(attribute.expression, this.#scope) : true;
    if (this.form === 'single') return asBoolean(value) ? [[null, null]] : [];
    if (this.form === 'count') {
      const length = asInteger(value);
      return length < 0 || length > MAX_COUNT ? UNKNOWN : Array.from({ length }, (_, index) => [index, null]);
    }
    const entries = entriesOf(value);
    return entries.every(([key]) => typeof key === 'string') ? entries : UNKNOWN;
  }

  /** The scope of one instance. For a key that is not among them, or none, it knows what it can. */
  scopeOf(key: InstanceKey | undefined): Scope {
    if (this.form === 'count') return bind(this.#scope, 'count', { index: typeof key === 'number' ? key : UNKNOWN });
    const collection = attributeOf(this.#block, 'for_each')?.expression;
    if (!collection) return this.#scope;
    const value = this.instances?.get(key);
    const each: Value = { key: typeof key === 'string' ? key : UNKNOWN, value: value === undefined ? UNKNOWN : value };
    return bind(this.#scope, 'each', each, { collection, scope: this.#scope });
  }

  /** What a reference to the block gives: one instance, or a list or map of them. */
  collect(valueOf: (key: InstanceKey | undefined) => Value): Value {
    if (!this.instances) return UNKNOWN;
    const keys = [...this.instances.keys()];
    if (this.form === 'single') return keys.length > 0 ? valueOf(undefined) : null;
    return this.form === 'count'
      ? keys.map(valueOf)
      : Object.fromEntries(keys.map((key) => [String(key), valueOf(key)]));
  }
}
