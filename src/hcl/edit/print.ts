import type { DraftAttribute, DraftBlock, DraftBody, DraftFile, DraftItem, GapLine } from './draft.ts';
import { endsInHeredoc, indentRest, spansLines } from './indentation.ts';
import { quote } from './source-text.ts';

interface Layout {
  indent: string;
  /** One level of indentation. */
  unit: string;
}

const isRewritten = (attribute: DraftAttribute): boolean =>
  attribute.name !== attribute.origin?.name || attribute.text !== attribute.origin.value;

export function isUntouched(item: DraftItem): boolean {
  if (item.kind === 'attribute') return !isRewritten(item);
  const { origin, items } = item;
  if (origin?.type !== item.type || origin.labels.join() !== item.labels.join()) return false;
  return (
    items.length === origin.items.length && items.every((child, at) => child === origin.items[at] && isUntouched(child))
  );
}

/** The runs of attributes whose `=` signs `terraform fmt` lines up. */
function alignedRuns(items: DraftItem[]): DraftAttribute[][] {
  const runs: DraftAttribute[][] = [];
  let open = false;
  for (const item of items) {
    const aligns = item.kind === 'attribute' && !spansLines(item.text);
    if (item.kind === 'attribute') {
      if (open && aligns && item.above.length === 0) runs.at(-1)?.push(item);
      else runs.push([item]);
    }
    open = aligns;
  }
  return runs;
}

/** Whether these attributes stood together, under these names, in the source. Their padding then stays as it was. */
function keepsAlignment(run: DraftAttribute[], original: DraftItem[], positions: Map<DraftItem, number>): boolean {
  const first = positions.get(run[0] as DraftItem) ?? -Infinity;
  const lost = (neighbour: DraftItem | undefined): boolean =>
    neighbour?.kind === 'attribute' && !positions.has(neighbour);
  if (lost(original[first - 1]) || lost(original[first + run.length])) return false;
  return run.every((attribute, at) => original[first + at] === attribute && attribute.name === attribute.origin?.name);
}

function printRun(run: DraftAttribute[], keepPadding: boolean, { indent }: Layout): string[] {
  const width = Math.max(...run.map(({ name }) => name.length));
  const lines = run.map((attribute) => {
    const { origin, name, text } = attribute;
    const head = keepPadding && origin ? origin.head : `${name.padEnd(width)} = `;
    const inPlace = origin?.indent === indent && text === origin.value;
    return head + (inPlace ? origin.text.slice(origin.head.length) : indentRest(text, indent));
  });
  if (keepPadding && !run.some(isRewritten)) return lines.map((line, at) => line + (run[at]?.after ?? ''));
  // Comments on neighbouring lines are lined up too.
  const hasComment = (at: number): boolean => Boolean(run[at]?.after.trim()) && !lines[at]?.includes('\n');
  return lines.map((line, at) => {
    const { after, text } = run[at] as DraftAttribute;
    if (!after.trim()) return line + after;
    if (endsInHeredoc(text)) return `${line}\n${indent}${after.trimStart()}`;
    let [first, last] = [at, at];
    while (hasComment(first - 1)) first--;
    while (hasComment(last + 1)) last++;
    const column = hasComment(at) ? Math.max(...lines.slice(first, last + 1).map((other) => other.length)) : 0;
    return `${line.padEnd(column)} ${after.trimStart()}`;
  });
}

function printGap(lines: GapLine[], indent: string): string[] {
  return lines.map(({ text, level }) => (level === indent ? text : text.trim() && indent + text.trimStart()));
}

function printBlock(block: DraftBlock, layout: Layout): string {
  const { origin, type, labels, items, opening, closing } = block;
  const inPlace = origin?.indent === layout.indent;
  if (origin && isUntouched(block) && (inPlace || origin.oneLine)) return origin.text + block.after;
  const sameHead = origin?.type === type && origin.labels.join() === labels.join();
  const head = sameHead ? origin.head : `${[type, ...labels.map(quote)].join(' ')} {`;
  if (items.length === 0 && closing.length === 0 && !opening.trim()) return `${head}}${block.after}`;

  // The user's own indentation goes on, be it tabs or four spaces.
  const original = origin?.oneLine === false ? origin.items : [];
  const indent = (inPlace ? original[0]?.origin?.indent : undefined) ?? layout.indent + layout.unit;
  const unit = indent.slice(layout.indent.length) || layout.unit;
  const body = printBody(block, original, inPlace, { indent, unit });
  return [head + opening, ...body, `${layout.indent}}${block.after}`].join('\n');
}

function printBody({ items, closing }: DraftBody, original: DraftItem[], inPlace: boolean, layout: Layout): string[] {
  const present = new Set(items);
  const positions = new Map<DraftItem, number>();
  original.forEach((item, at) => present.has(item) && positions.set(item, at));
  const attributes = new Map<DraftItem, string | undefined>();
  for (const run of alignedRuns(items)) {
    const lines = printRun(run, keepsAlignment(run, original, positions), layout);
    run.forEach((attribute, at) => attributes.set(attribute, lines[at]));
  }
  const lines: string[] = [];
  for (const item of items) {
    // An item that has not moved keeps its indent, even an odd one.
    const stays = inPlace && positions.has(item) ? item.origin : undefined;
    const indent = stays?.indent ?? layout.indent;
    const prefix = stays?.prefix ?? indent + (item.origin?.prefix.trimStart() ?? '');
    const text = item.kind === 'block' ? printBlock(item, { indent, unit: layout.unit }) : attributes.get(item);
    lines.push(...printGap(item.above, indent), `${prefix}${text}`);
  }
  return lines.concat(printGap(closing, layout.indent));
}

const FIRST_COLUMN: Layout = { indent: '', unit: '  ' };

/** Items on their own, as they would stand at the top of a file. */
export function printItems(items: DraftItem[]): string {
  return printBody({ items, closing: [] }, [], false, FIRST_COLUMN).join('\n');
}

export function printFile(file: DraftFile): string {
  const text = printBody(file, file.original, true, FIRST_COLUMN).join('\n');
  return withLineEndsOf(file.source.text, text);
}

/** Gives new lines the line ends of a file that has only CRLF. */
export function withLineEndsOf(original: string, text: string): string {
  const bareLineFeed = /(?<!\r)\n/g;
  return original.includes('\r\n') && original.search(bareLineFeed) < 0 ? text.replace(bareLineFeed, '\r\n') : text;
}
