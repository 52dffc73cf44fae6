import type { Options } from '../guest.ts';

/** Reads `virtio=AA:BB,bridge=vmbr0`. A part with no `=` is the option named `unnamed`. */
export function parseOptions(text: string, unnamed = ''): Options {
  const pairs = text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean)
    .map((part): [string, string] => {
      const equals = part.indexOf('=');
      return equals < 0 ? [unnamed, part] : [part.slice(0, equals), part.slice(equals + 1)];
    });
  return Object.fromEntries(pairs);
}

/** Spells options in one order, so that equal sets give equal text. */
export function formatOptions(options: Options): string {
  return Object.keys(options)
    .sort()
    .map((name) => `${name}=${options[name]}`)
    .join(',');
}
