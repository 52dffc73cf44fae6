import type { Json } from '../../util/json.ts';
import { splice, type Splice } from '../../util/span.ts';
import { memberOf, type Span } from './outline.ts';
import { Printer, type PrintOptions } from './print.ts';

/** Collects changes to a JSON text by offset. Every byte that no change covers stays. */
export class Splicer {
  readonly #text: string;
  readonly #printer: Printer;
  readonly #splices: Splice[] = [];

  constructor(text: string) {
    this.#text = text;
    this.#printer = new Printer(text);
  }

  get changed(): boolean {
    return this.#splices.length > 0;
  }

  textOf(span: Span): string {
    return this.#text.slice(span.start, span.end);
  }

  valueOf(span: Span | undefined): Json | undefined {
    return span && (JSON.parse(this.textOf(span)) as Json);
  }

  /** `depth` counts the lists and objects around `span`. */
  replace(span: Span, value: Json, depth: number, options?: PrintOptions): void {
    const text = this.#printer.print(value, depth, options);
    if (text !== this.textOf(span)) this.#splices.push({ start: span.start, end: span.end, text });
  }

  /** Sets a member of `object`, which is at `depth`. A new one follows the last member that `after` names. */
  set(object: Span, depth: number, key: string, value: Json, after: readonly string[]): void {
    const member = memberOf(object, key);
    if (member) return this.replace(member, value, depth + 1);
    const end = object.children.findLast((child) => after.includes(child.key ?? ''))?.end;
    if (end === undefined) throw new Error(`There is no member for "${key}" to follow.`);
    this.#insert(end, depth + 1, value, key);
  }

  /** Takes entries out of a list or an object, with their commas, and adds `items` at the end of a list. */
  rearrange(parent: Span, depth: number, isRemoved: (entry: Span) => boolean, items: Json[] = []): void {
    const entries = parent.children;
    const firstKept = entries.find((entry) => !isRemoved(entry));
    if (!firstKept) {
      if (entries.length + items.length > 0) this.replace(parent, items, depth);
      return;
    }
    entries.forEach((entry, index) => {
      if (!isRemoved(entry)) return;
      const [start = 0, end = 0] =
        entry.start < firstKept.start
          ? [entry.entryStart, entries[index + 1]?.entryStart]
          : [entries[index - 1]?.end, entry.end];
      this.#splices.push({ start, end, text: '' });
    });
    const { end } = entries.at(-1) ?? firstKept;
    for (const item of items) this.#insert(end, depth + 1, item);
  }

  #insert(offset: number, depth: number, value: Json, key?: string): void {
    const text = `,${this.#printer.lead(depth, key)}${this.#printer.print(value, depth)}`;
    this.#splices.push({ start: offset, end: offset, text });
  }

  toString(): string {
    return splice(this.#text, this.#splices);
  }
}
