import { parseExpression } from '../parse.ts';
import type { Attribute, Block, Expression, Item, SourceFile } from '../syntax.ts';
import { itemsWithin } from '../walk.ts';
import { dedentRest } from './indentation.ts';

/**
 * A draft is HCL that can be changed freely and printed again. What was not changed keeps its bytes.
 * It has the shape of parsed HCL, so it can be evaluated as it stands.
 */
export type DraftItem = DraftAttribute | DraftBlock;

/** A blank line or a comment between items. */
export interface GapLine {
  text: string;
  /** The indent of the items that it stood among. It is printed as it was unless that changes. */
  level?: string;
}

export interface DraftBody {
  items: DraftItem[];
  /** What follows the last item. */
  closing: GapLine[];
}

export interface DraftFile extends DraftBody {
  source: SourceFile;
  original: DraftItem[];
}

/** How an item was written, to tell whether it still is. */
interface Origin {
  indent: string;
  /** What stood before it on its first line: the indent, and any inline comment. */
  prefix: string;
  /** An attribute's name and `=` with their padding, or a block's line up to its `{`. */
  head: string;
  text: string;
}

abstract class Drafted {
  /** What stands between the item before and this one. */
  above: GapLine[] = [];
  /** The rest of its last line: a comment, or nothing. */
  after = '';
  /** Offsets in the source file. A new item has none of its own and takes -1. */
  start = -1;
  end = -1;
}

export class DraftAttribute extends Drafted implements Attribute {
  readonly kind = 'attribute';
  origin?: Origin & { name: string; value: string };
  #parsed?: { text: string; expression: Expression };

  /** `text` is the expression's source, indented as if the attribute stood in the first column. */
  constructor(
    public name: string,
    public text: string,
  ) {
    super();
  }

  /** Its spans count from the start of `text`. */
  get expression(): Expression {
    if (this.#parsed?.text !== this.text) this.#parsed = { text: this.text, expression: parseExpression(this.text) };
    return this.#parsed.expression;
  }
}

export class DraftBlock extends Drafted implements Block, DraftBody {
  readonly kind = 'block';
  origin?: Origin & { type: string; labels: string[]; items: DraftItem[]; oneLine: boolean };
  /** The rest of the line after `{`. */
  opening = '';
  closing: GapLine[] = [];
  bodyStart = -1;

  constructor(
    public type: string,
    public items: DraftItem[] = [],
    public labels: string[] = [],
  ) {
    super();
  }
}

/** Splits the text between two items at line ends, but not inside a block comment. */
function splitGap(gap: string): string[] {
  const lines = [''];
  for (const [token] of gap.matchAll(/\/\*[^]*?\*\/|(?:#|\/\/)[^\n]*|[^]/g)) {
    if (token === '\n') lines.push('');
    else lines[lines.length - 1] += token;
  }
  return lines;
}

function draftItem(item: Item, source: string, prefix: string): DraftItem {
  const indent = /^[ \t]*/.exec(prefix)?.[0] ?? '';
  const text = source.slice(item.start, item.end);
  if (item.kind === 'attribute') {
    const value = dedentRest(source.slice(item.expression.start, item.end), indent);
    const origin = {
      indent,
      prefix,
      text,
      value,
      name: item.name,
      head: source.slice(item.start, item.expression.start),
    };
    return Object.assign(new DraftAttribute(item.name, value), { origin, start: item.start, end: item.end });
  }
  const { opening, items, closing, last } = draftItems(item.items, source, item.bodyStart, item.end - 1, true);
  const oneLine = opening === undefined;
  const { type, labels, start, end, bodyStart } = item;
  const origin = {
    indent,
    prefix,
    text,
    type,
    labels,
    oneLine,
    items: [...items],
    head: source.slice(start, bodyStart),
  };
  if (last.trim()) closing.push({ text: last.trim() });
  return Object.assign(new DraftBlock(type, items, [...labels]), {
    origin,
    start,
    end,
    bodyStart,
    closing,
    opening: opening ?? '',
  });
}

/** `opening` is the rest of the first line of a block, if the block has several. `last` is what stands on the last line. */
function draftItems(
  parsed: Item[],
  source: string,
  start: number,
  end: number,
  inBlock: boolean,
): DraftBody & { opening?: string; last: string } {
  const items: DraftItem[] = [];
  let opening: string | undefined;
  const linesUpTo = (offset: number): { lines: string[]; last: string } => {
    const previous = items.at(-1);
    const lines = splitGap(source.slice(previous?.end ?? start, offset));
    const last = lines.pop() ?? '';
    if (previous) previous.after = lines.shift() ?? '';
    else if (inBlock) opening = lines.shift();
    return { lines, last };
  };
  for (const item of parsed) {
    const { lines, last } = linesUpTo(item.start);
    const draft = draftItem(item, source, last);
    draft.above = lines.map((text) => ({ text, level: draft.origin?.indent }));
    items.push(draft);
  }
  const { lines, last } = linesUpTo(end);
  const level = items[0]?.origin?.indent;
  return { opening, items, closing: lines.map((text) => ({ text, level })), last };
}

export function draftFile(source: SourceFile): DraftFile {
  // With a line end added, the last line is like any other. Printing takes it off again.
  const text = `${source.text}\n`;
  const { items, closing } = draftItems(source.body.items, text, 0, text.length, false);
  return { source, items, closing, original: [...items] };
}

/** The draft of an item that the file had when it was parsed. */
export type DraftOf = <Parsed extends Item>(item: Parsed) => Extract<DraftItem, Pick<Parsed, 'kind'>>;

/** Call it before the draft is changed. */
export function draftsIn(file: DraftFile): DraftOf {
  const byStart = new Map(itemsWithin(file).map((item) => [item.start, item]));
  return (({ start }: Item) => byStart.get(start)) as DraftOf;
}
