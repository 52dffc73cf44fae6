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
    const text = `,${this.#printer.lead(depth + 1, key)}${this.#printer.print(value, depth + 1)}`;
    this.#splices.push({ start: end, end, text });
  }

  /** Takes a member out, with its comma. The object has others. */
  remove({ children }: Span, key: string): void {
    const at = children.findIndex((child) => child.key === key);
    const [previous, member, next] = [children[at - 1], children[at], children[at + 1]];
    if (member && previous) this.#splices.push({ start: previous.end, end: member.end, text: '' });
    else if (member && next) this.#splices.push({ start: member.entryStart, end: next.entryStart, text: '' });
  }

  toString(): string {
    return splice(this.#text, this.#splices);
  }
}
