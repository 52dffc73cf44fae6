import { remembered } from '../util/memo.ts';
import { declaredTypeOf, isCollection, isPartial, Loose, mapElements, Special, typed, TypedNull } from './value.ts';
import { type Collection, UNKNOWN, type Value } from './value.ts';
import { spend } from './work.ts';

interface Settled {
  value: Value;
  /** With a shared part counted each time, as whoever walks the value meets it. */
  size: number;
}

function settler(settleLoose: (loose: Loose) => Value): (value: Value) => Value {
  const settled = new WeakMap<Collection, Settled>();

  function visit(value: Value): Settled {
    if (value instanceof Loose) return { value: settleLoose(value), size: 1 };
    if (value instanceof Special) return { value: value instanceof TypedNull ? null : UNKNOWN, size: 1 };
    if (typeof value === 'string') return { value, size: 1 + value.length / 64 };
    if (!isCollection(value) || isPartial(value)) return { value: value === 0 ? 0 : value, size: 1 };
    return remembered(settled, value, () => {
      let size = 1;
      const elements = mapElements(value, (element) => {
        const inner = visit(element);
        size += inner.size;
        return inner.value;
      });
      return { value: typed(elements, declaredTypeOf(value)), size };
    });
  }

  return (value) => {
    const result = visit(value);
    spend(result.size);
    return result.value;
  };
}

/** A value in JSON's terms, with `UNKNOWN` for what cannot be said in them. */
export const settle = settler(() => UNKNOWN);

/** The same for an argument, which the provider converts to its own type: there 1 and "1" are alike. */
export const settleArgument = settler(({ value }) => value);
