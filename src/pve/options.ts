import type { Options } from './guest.ts';

/** A value as a provider holds it. Null, undefined and '' all mean that it is not set. */
export type Scalar = string | number | boolean | null | undefined;
export type RawOptions = Readonly<Record<string, Scalar>>;

/** Reads `virtio=AA:BB,bridge=vmbr0`. A part with no `=` is the option named `unnamed`. */
export function parseOptions(text: string, unnamed = ''): Options {
  const options: Record<string, string> = {};
  for (const untrimmed of text.split(',')) {
    const part = untrimmed.trim();
    const equals = part.indexOf('=');
    if (part) options[equals < 0 ? unnamed : part.slice(0, equals)] = part.slice(equals + 1);
  }
  return options;
}

/** Spells options in one order, so that equal sets give equal text. */
export function formatOptions(options: Options): string {
  return Object.keys(options)
    .sort()
    .map((name) => `${name}=${options[name]}`)
    .join(',');
}

export function textOf(value: Scalar): string {
  return typeof value === 'boolean' ? String(Number(value)) : String(value ?? '');
}

const FLAG_WORDS = new Map([
  ...['on', 'yes', 'true'].map((word) => [word, '1'] as const),
  ...['off', 'no', 'false'].map((word) => [word, '0'] as const),
]);

/** Spells a flag or a number in one way, if that is what the default shows it to be: `on` is `1`, `2.50` is `2.5`. */
export function spellLike(fallback: string | undefined, text: string): string {
  if (fallback === undefined || text.length < 2 || !/^\d+$/.test(fallback)) return text;
  return FLAG_WORDS.get(text.toLowerCase()) ?? (/^\d+\.\d+$/.test(text) ? String(Number(text)) : text);
}

/** The options that are set and differ from their defaults. */
export function withoutDefaults(options: RawOptions, defaults: Readonly<Options> = {}): Options {
  const kept: Options = {};
  for (const name in options) {
    const value = options[name];
    if (value === undefined || value === null || value === '') continue;
    const fallback = Object.hasOwn(defaults, name) ? defaults[name] : undefined;
    const text = typeof value === 'string' ? spellLike(fallback, value) : textOf(value);
    if (text !== fallback) kept[name] = text;
  }
  return kept;
}

/** Undoes `%0A` and its like. As in PVE, a `%` that starts no code stays. */
export function decodePercents(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text.replace(/(%[\da-f]{2})+/gi, (codes) => Buffer.from(codes.replaceAll('%', ''), 'hex').toString());
  }
}
