import { compareStrings, goJsonString } from '../../util/go-string.ts';
import type { Json } from '../../util/json.ts';

export interface PrintOptions {
  /** Terraform sorts the keys in `attributes`, but writes its own fields in a fixed order. */
  isAttributes?: boolean;
  /** The spelling of numbers that JavaScript cannot hold. */
  exactNumber?: (value: number) => string | undefined;
}

interface Member {
  key: string;
  /** Its place among the object's own keys. */
  position: number;
  lead: string;
  /** The value that it last had, and the entry that was printed for that. */
  value: Json | undefined;
  text: string;
}

interface Shape {
  keys: string[];
  members: Member[];
}

function printNumber(value: number): string {
  if (!Number.isFinite(value)) throw new RangeError(`A state cannot hold ${value}.`);
  const text = String(value);
  return text.includes('e')
    ? value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 })
    : text;
}

/** Spells JSON as Terraform would, in the layout of one state. What it has printed must not be changed afterwards. */
export class Printer {
  /** Both are empty where the state is one line, as OpenTofu writes it. */
  readonly #newline: string;
  readonly #indent: string;
  /** Objects of one schema have the same keys, so each set is sorted and spelt once. */
  readonly #shapes = new Map<string, Shape>();

  constructor(stateText: string) {
    const [, newline = '', indent = ''] = /^\s*\{[ \t]*(\r?\n)([ \t]*)/.exec(stateText) ?? [];
    this.#newline = newline;
    this.#indent = indent;
  }

  /** What comes before an entry that has `depth` lists and objects around it. */
  lead(depth: number, key?: string): string {
    const start = this.#newline + this.#indent.repeat(depth);
    return key === undefined ? start : `${start}${goJsonString(key)}${this.#newline ? ': ' : ':'}`;
  }

  print(value: Json, depth: number, options: PrintOptions = {}): string {
    if (typeof value === 'string') return goJsonString(value);
    if (typeof value === 'number') return options.exactNumber?.(value) ?? printNumber(value);
    if (typeof value === 'boolean' || value === null) return String(value);
    let text = '';
    if (Array.isArray(value)) {
      for (const item of value) text += (text && ',') + this.lead(depth + 1) + this.print(item, depth + 1, options);
      return text ? `[${text}${this.lead(depth)}]` : '[]';
    }
    const entries: string[] = [];
    const values = Object.values(value);
    for (const member of this.#shapeOf(Object.keys(value), depth + 1, options.isAttributes ?? false)) {
      const held = values[member.position];
      if (held === undefined) continue;
      if (held !== member.value || options.exactNumber) {
        const inner = member.key === 'attributes' ? { ...options, isAttributes: true } : options;
        member.text = member.lead + this.print(held, depth + 1, inner);
        // An exact spelling holds for one resource only.
        member.value = options.exactNumber ? undefined : held;
      }
      entries.push(member.text);
    }
    return entries.length > 0 ? `{${entries.join(',')}${this.lead(depth)}}` : '{}';
  }

  #shapeOf(keys: string[], depth: number, sorted: boolean): Shape['members'] {
    const place = `${depth} ${sorted} ${keys.length} ${keys[0]}`;
    let shape = this.#shapes.get(place);
    if (!shape?.keys.every((key, at) => key === keys[at])) {
      const members = keys.map((key, position): Member => ({
        key,
        position,
        lead: this.lead(depth, key),
        value: undefined,
        text: '',
      }));
      if (sorted) members.sort((one, other) => compareStrings(one.key, other.key));
      shape = { keys, members };
      this.#shapes.set(place, shape);
    }
    return shape.members;
  }
}
