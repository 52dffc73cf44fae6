import { optionPiecesOf, piecesOf, templateText } from '../../hcl/edit/source-text.ts';
import { wholeGibibytes } from '../../providers/bpg/stored-drives.ts';
import { parseOptions } from '../../pve/options.ts';
import { parseSize } from '../../pve/size.ts';
import {
  FLAG_TO_BOOL,
  inChosenResult,
  orNull,
  placeholderToNull,
  sourceFor,
  type Conversion,
} from '../engine/values/convert.ts';
import { stringToList } from '../engine/values/lists.ts';
import type { Move } from './moves.ts';

export const BLANK_TO_NULL: Conversion = { ...placeholderToNull(''), onlyIfNeeded: true };
export const ZERO_TO_NULL: Conversion = { ...placeholderToNull(0), onlyIfNeeded: true };

export const numberToFlag = (to: string): Move => ({ to, convert: FLAG_TO_BOOL, read: (on) => `(${on} ? 1 : 0)` });

/** bpg counts whole GiB, and rounds down what it reads. */
export const SIZE_TO_GIBIBYTES = inChosenResult({
  local: (input) => `${input}_gb`,
  value(size) {
    const bytes = typeof size === 'string' || typeof size === 'number' ? parseSize(size, 'G') : undefined;
    return bytes === undefined ? size : wholeGibibytes(bytes);
  },
  expressions(old) {
    const size = old.argument;
    const [amount, unit, ...rest] = piecesOf(size);
    if (typeof amount === 'object' && unit === 'G' && rest.length === 0) return [amount.expression];
    const factor = `lookup({ K = 1 / 1048576, M = 1 / 1024, T = 1024 }, substr(${size}, -1, 1), 1)`;
    return [
      size,
      ...orNull(old, [`tonumber(trimsuffix(${size}, "G"))`, `floor(tonumber(trim(${size}, "KMGT")) * ${factor})`]),
    ];
  },
});

export const KEYS_TO_LIST: Conversion = {
  local: () => 'ssh_keys',
  ...stringToList(/\r?\n/, (keys) => [`split("\\n", trimspace(${keys}))`, `compact(split("\\n", trimspace(${keys})))`]),
};

export const TAGS: Move = {
  to: 'tags',
  convert: stringToList(/[\s,;]+/, (tags) => [`split(";", ${tags})`, `regexall("[^;, ]+", ${tags})`]),
  read: (tags) => `join(";", sort(${tags}))`,
};

/** The older form, `cdn`, has no counterpart. PVE keeps it while bpg is told no order. */
export const BOOT_TO_ORDER: Conversion = {
  value: (boot) => (typeof boot === 'string' ? (parseOptions(boot).order?.split(';') ?? null) : null),
  expressions(old) {
    const boot = old.argument;
    const order = optionPiecesOf(boot)?.get('order');
    if (order) return stringToList(/;/, (text) => [`split(";", ${text})`]).expressions(sourceFor(templateText(order)));
    return [
      ...orNull(old, [`split(";", trimprefix(${boot}, "order="))`]),
      `try(split(";", regex("order=([^,]+)", ${boot})[0]), null)`,
    ];
  },
};
