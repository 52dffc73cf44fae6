import { visit } from 'jsonc-parser';
import { InputError } from '../../util/errors.ts';

/** Terraform's numbers have any precision. A double holds every decimal of fifteen digits. */
const MAY_BE_ROUNDED = /\d(?:[\d.]{15}|[eE][-+]?\d+\s*[,\]}])/;

/**
 * Gives back the digits that `JSON.parse` took from the numbers in `text`, so that they survive an edit wherever it
 * moves them. Two numbers that became one cannot be told apart: writing that value is refused.
 */
export function exactNumbersIn(text: string, owner: () => string): ((value: number) => string | undefined) | undefined {
  if (!MAY_BE_ROUNDED.test(text)) return undefined;
  const spellings = new Map<number, Set<string>>();
  visit(text, {
    onLiteralValue(value: unknown, offset, length) {
      if (typeof value !== 'number') return;
      spellings.set(value, (spellings.get(value) ?? new Set<string>()).add(text.slice(offset, offset + length)));
    },
  });
  return (value) => {
    const [spelling, other] = spellings.get(value) ?? [];
    if (other === undefined) return spelling;
    throw new InputError(`${owner()} holds numbers too close for tfpx to tell apart. Migrate that resource by hand.`);
  };
}
