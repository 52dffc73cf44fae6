import { type Splice, textOf } from '../../util/span.ts';
import type { Expression } from '../syntax.ts';
import { indentRest } from './indentation.ts';
import { objectKey } from './source-text.ts';

type WrittenObject = Extract<Expression, { kind: 'object' }>;
type WrittenList = Extract<Expression, { kind: 'tuple' }>;

const lineStart = (text: string, offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;

/** The white space at the start of the line that an offset is in. */
export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';

/** Adds an entry to an object that is written in `text`, in the layout that `terraform fmt` would give it. */
export function addEntry(text: string, object: WrittenObject, name: string, value: string): Splice[] {
  const key = objectKey(name);
  const { entries } = object;
  const hasOwnLine = (entry: (typeof entries)[number]): boolean =>
    !text.slice(lineStart(text, entry.key.start), entry.key.start).trim() &&
    /^[^\n]*$/.test(text.slice(entry.key.start, entry.value.end)) &&
    /^,?[ \t]*((#|\/\/).*)?\r?\n/.test(text.slice(entry.value.end, object.end));
  const last = entries.findLastIndex(hasOwnLine);
  const anchor = entries[last];
  if (!anchor) {
    const [first, final] = [entries[0], entries.at(-1)];
    const indent = indentAt(text, first?.key.start ?? object.start);
    const entry = `${key} = ${indentRest(value, indent)}`;
    const at = (offset: number, added: string): Splice[] => [{ start: offset, end: offset, text: added }];
    if (first && text.slice(object.start, first.key.start).includes('\n'))
      return at(first.key.start, `${entry}\n${indent}`);
    if (final) return at(final.value.end, `, ${entry}`);
    return /^\{\s*\}$/.test(textOf(object, text))
      ? [{ start: object.start, end: object.end, text: `{ ${entry} }` }]
      : at(lineStart(text, object.end), `${indent}  ${entry}\n`);
  }

  const run = [anchor];
  for (const entry of entries.slice(0, last).reverse()) {
    const gap = text.slice(entry.value.end, run.at(-1)?.key.start);
    if (!hasOwnLine(entry) || gap.split('\n').length > 2) break;
    run.push(entry);
  }
  const isAligned = !value.includes('\n');
  const width = Math.max(key.length, ...run.map((entry) => entry.key.end - entry.key.start));
  const paddings = (isAligned ? run : []).flatMap(({ key: { start, end } }): Splice[] => {
    const [spaces] = /^ *(?==)/.exec(text.slice(end, object.end)) ?? [];
    return spaces ? [{ start: end, end: end + spaces.length, text: ' '.repeat(width - (end - start) + 1) }] : [];
  });
  const [indent, next] = [indentAt(text, anchor.key.start), text.indexOf('\n', anchor.value.end) + 1];
  const comma = text[anchor.value.end] === ',' ? ',' : '';
  const line = `${indent}${key.padEnd(isAligned ? width : 0)} = ${indentRest(value, indent)}${comma}\n`;
  return [...paddings, { start: next, end: next, text: line }];
}

/** Adds an element at the end of a list that is written in `text`: on a line of its own, if the last one has one. */
export function addElement(text: string, list: WrittenList, value: string): Splice[] {
  const last = list.elements.at(-1);
  const at = (offset: number, added: string): Splice => ({ start: offset, end: offset, text: added });
  if (!last) return [at(list.start + 1, indentRest(value, indentAt(text, list.start)))];
  const indent = indentAt(text, last.start);
  const [rest] = /^,?[ \t]*((#|\/\/).*)?\r?\n/.exec(text.slice(last.end, list.end)) ?? [];
  if (rest === undefined) return [at(last.end, `, ${indentRest(value, indent)}`)];
  const line = at(last.end + rest.length, `${indent}${indentRest(value, indent)},\n`);
  return rest.startsWith(',') ? [line] : [at(last.end, ','), line];
}

/** Takes an element out of a list, or the entry that has `value` out of an object. A comment beside it stays. */
export function removeMember(text: string, collection: WrittenList | WrittenObject, value: Expression): Splice {
  const entry = collection.kind === 'object' ? collection.entries.find((each) => each.value === value) : undefined;
  const { start } = entry?.key ?? value;
  const end = value.end + (/^[ \t]*,[ \t]*|^[ \t]*(?=\r?\n)/.exec(text.slice(value.end))?.[0].length ?? 0);
  const [lineEnd] = /^\r?\n/.exec(text.slice(end)) ?? [];
  if (lineEnd && !text.slice(lineStart(text, start), start).trim())
    return { start: lineStart(text, start), end: end + lineEnd.length, text: '' };
  const [comma = ''] = (end === value.end && /,[ \t]*$/.exec(text.slice(0, start))) || [];
  return { start: start - comma.length, end, text: '' };
}
