// Prints HCL. A body is a plain object: an object in it is a block, a list of objects is a repeated block, and undefined is left out.

class Expression {
  constructor(text) {
    this.text = text;
  }
}

export const raw = (text) => new Expression(text);
export const isBody = (value) => value?.constructor === Object;
export const isBlock = (value) => isBody(value) || (Array.isArray(value) && value.some(isBody));
export const defined = (object) => Object.entries(object).filter(([, value]) => value !== undefined);
const indent = (text) => text.replace(/^(?=.)/gm, '  ');

/** A value as an expression. Here an object is a map. */
export function literal(value) {
  if (value instanceof Expression) return value.text;
  if (isBody(value))
    return `{\n${indent(
      defined(value)
        .map(([key, item]) => `${key} = ${literal(item)}\n`)
        .join(''),
    )}}`;
  if (isBlock(value)) return `[\n${indent(value.map((item) => `${literal(item)},\n`).join(''))}]`;
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  return JSON.stringify(value ?? null);
}

/** The type that fits all of `values`. */
export function typeOf(values) {
  const known = values.filter((value) => value !== undefined);
  if (known.some(Array.isArray)) return `list(${typeOf(known.flat())})`;
  if (!known.some(isBody))
    return known.length && known.every((value) => typeof value === typeof known[0])
      ? (typeof known[0]).replace('boolean', 'bool')
      : 'string';
  const fields = keysOf(known).map((key) => {
    const column = known.map((item) => item[key]);
    return [key, raw(column.includes(undefined) ? `optional(${typeOf(column)})` : typeOf(column))];
  });
  return `object(${literal(Object.fromEntries(fields))})`;
}

export const keysOf = (bodies) => [...new Set(bodies.flatMap((body) => defined(body).map(([key]) => key)))];

/** Blocks of the same name may repeat, so a key may end in `#n`, which is not printed. */
export function print(body) {
  const entries = defined(body).filter(([, value]) => !Array.isArray(value) || value.length);
  const attributes = entries.filter(([, value]) => !isBlock(value));
  const width = Math.max(0, ...attributes.map(([key]) => key.length));
  const value = (item) =>
    typeof item === 'string' && item.endsWith('\n') ? `<<-EOT\n${indent(item)}EOT` : literal(item);
  const blocks = entries
    .filter(([, item]) => isBlock(item))
    .flatMap(([key, items]) =>
      [items].flat().map((item) => `${key.replace(/#\d+$/, '')} {\n${indent(print(item))}}\n`),
    );
  return [attributes.map(([key, item]) => `${key.padEnd(width)} = ${value(item)}\n`).join(''), ...blocks]
    .filter(Boolean)
    .join('\n');
}

export const requirement = (source, version) => ({
  terraform: { required_providers: { proxmox: raw(literal({ source, version })) } },
});

/** The block, unless nothing in it is set. */
export const ifAny = (body) => (defined(body).length ? body : undefined);
