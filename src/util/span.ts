/** A stretch of a text, in UTF-16 offsets. */
export interface Span {
  start: number;
  end: number;
}

/** Puts `text` in place of a span. */
export type Splice = Span & { text: string };

export function textOf({ start, end }: Span, source: string): string {
  return source.slice(start, end);
}

/** `source`, or the part of it that is `within`, with the splices made. All other characters stay. */
export function splice(source: string, splices: readonly Splice[], within?: Span): string {
  let [result, offset] = ['', within?.start ?? 0];
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < offset) throw new Error('Two edits of a text overlap.');
    result += source.slice(offset, start) + text;
    offset = end;
  }
  return result + source.slice(offset, within?.end);
}
