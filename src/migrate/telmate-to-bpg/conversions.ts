import { optionPiecesOf, piecesOf, sourceOf, templateText } from '../../hcl/edit/source-text.ts';
import { lookup } from '../../hcl/functions/table.ts';
import { parseExpression } from '../../hcl/parse.ts';
import { wholeGibibytes } from '../../providers/bpg/stored-drives.ts';
import { parseOptions } from '../../pve/options.ts';
import { parseSize } from '../../pve/size.ts';
import type { Site } from '../engine/site.ts';
import { FLAG_TO_BOOL, placeholderToNull, sourceFor, type Conversion } from '../engine/values/convert.ts';
import { stringToList } from '../engine/values/lists.ts';
import type { Move } from './moves.ts';

export const BLANK_TO_NULL: Conversion = { ...placeholderToNull(''), onlyIfNeeded: true };
export const ZERO_TO_NULL: Conversion = { ...placeholderToNull(0), onlyIfNeeded: true };

export const numberToFlag = (to: string): Move => ({ to, convert: FLAG_TO_BOOL, read: (on) => `(${on} ? 1 : 0)` });

/** bpg counts whole GiB, and rounds down what it reads. */
export const SIZE_TO_GIBIBYTES: Conversion = {
  value(size) {
    const bytes = typeof size === 'string' || typeof size === 'number' ? parseSize(size, 'G') : undefined;
    return bytes === undefined ? size : wholeGibibytes(bytes);
  },
  expressions({ argument: size }) {
    const [amount, unit, ...rest] = piecesOf(size);
    if (typeof amount === 'object' && unit === 'G' && rest.length === 0) return [amount.expression];
    const factor = `lookup({ K = 1 / 1048576, M = 1 / 1024, T = 1024 }, substr(${size}, -1, 1), 1)`;
    return [size, `tonumber(trimsuffix(${size}, "G"))`, `floor(tonumber(trim(${size}, "KMGT")) * ${factor})`];
  },
};

export const KEYS_TO_LIST = stringToList(/\r?\n/, (keys) => [
  `split("\\n", trimspace(${keys}))`,
  `compact(split("\\n", trimspace(${keys})))`,
]);

export const TAGS: Move = {
  to: 'tags',
  convert: stringToList(/[\s,;]+/, (tags) => [`split(";", ${tags})`, `regexall("[^;, ]+", ${tags})`]),
  read: (tags) => `join(";", sort(${tags}))`,
};

/** The older form, `cdn`, has no counterpart. PVE keeps it while bpg is told no order. */
export const BOOT_TO_ORDER: Conversion = {
  value: (boot) => (typeof boot === 'string' ? (parseOptions(boot).order?.split(';') ?? null) : null),
  expressions({ argument: boot }) {
    const order = optionPiecesOf(boot)?.get('order');
    const written = order
      ? stringToList(/;/, () => [])
          .expressions(sourceFor(templateText(order)))
          .slice(0, 1)
      : [];
    return [
      ...written,
      `split(";", trimprefix(${boot}, "order="))`,
      `try(split(";", regex("order=([^,]+)", ${boot})[0]), null)`,
    ];
  },
};

/** One option's expression, where the string is written out, or is one of two that are. */
function writtenOption(text: string, key: string): string | undefined {
  const expression = parseExpression(text);
  if (expression.kind !== 'conditional') {
    const options = text === 'null' ? new Map<string, never>() : optionPiecesOf(text);
    return options && (options.has(key) ? templateText(options.get(key) ?? []) : 'null');
  }
  const [yes, no] = [expression.whenTrue, expression.whenFalse].map((part) => writtenOption(sourceOf(text, part), key));
  if (yes === undefined || no === undefined) return undefined;
  return yes === no ? yes : `${sourceOf(text, expression.condition)} ? ${yes} : ${no}`;
}

/** An expression for one option of a string such as `ip=…,gw=…`. Nothing if the string is written without it. */
export function optionText(text: string, key: string, sites: Site[]): string | undefined {
  const written = writtenOption(text, key);
  // An interpolation may hold further options.
  const isRight = (site: Site): boolean => {
    const [whole, part] = [site.evaluate(text), site.evaluate(written ?? 'null')];
    return typeof whole !== 'string' || typeof part === 'number' || (parseOptions(whole)[key] ?? null) === part;
  };
  if (written !== undefined && sites.every(isRight)) return written === 'null' ? undefined : written;
  return `try(regex("${key}=([^,]+)", ${sourceFor(text).argument})[0], null)`;
}
