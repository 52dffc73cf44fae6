import { join, relative } from 'node:path';
import { insert } from '../../../hcl/edit/body.ts';
import { DraftAttribute, type DraftBody } from '../../../hcl/edit/draft.ts';
import { addEntry, indentAt } from '../../../hcl/edit/entries.ts';
import { indentRest } from '../../../hcl/edit/indentation.ts';
import { literalText } from '../../../hcl/edit/source-text.ts';
import { isDataFile } from '../../../hcl/file-names.ts';
import { locate } from '../../../hcl/locate.ts';
import type { Origin } from '../../../hcl/origin.ts';
import { knownValue } from '../../../hcl/origin-operand.ts';
import type { Attribute } from '../../../hcl/syntax.ts';
import { withValueAt } from '../../../util/attribute-path.ts';
import type { Json } from '../../../util/json.ts';
import { remembered } from '../../../util/memo.ts';
import { type Span, splice, type Splice } from '../../../util/span.ts';
import { nodeAt, withDataValue } from './data-file.ts';
import type { EditedRoots } from './edited-roots.ts';

/** The origins that stand for one edit of one file. */
export type Writable = Exclude<Origin, { kind: 'call' | 'given' }>;

/** `"2048"` stays a string and `2048` a number, whichever the provider takes. */
function likeOld(value: Json, old: Json | undefined): Json {
  if (typeof old === 'string' && typeof value !== 'object') return String(value);
  return typeof old === 'number' && typeof value === 'string' && String(Number(value)) === value
    ? Number(value)
    : value;
}

/** Puts a value in the place of an expression. A list stays on one line, so that the lines around it stay aligned. */
export function replacing({ text }: DraftAttribute, { start, end }: Span, value: Json): Splice {
  const isInline = Array.isArray(value) && !text.slice(start, end).includes('\n');
  const written = isInline ? `[${value.map(literalText).join(', ')}]` : literalText(value);
  return { start, end, text: indentRest(written, indentAt(text, start)) };
}

/** Makes edits inside attributes, each once. False if two of them disagree. */
export function spliceAll(edited: EditedRoots, edits: [Attribute, Splice][]): boolean {
  const byAttribute = new Map<DraftAttribute, Map<string, Splice>>();
  for (const [attribute, edit] of edits) {
    const key = JSON.stringify([edit.start, edit.end, edit.text]);
    remembered(byAttribute, attribute as DraftAttribute, () => new Map()).set(key, edit);
  }
  for (const [attribute, distinct] of byAttribute) {
    const sorted = [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end);
    if (sorted.some(({ start }, at) => start < (sorted[at - 1]?.end ?? 0))) return false;
    edited.willEdit(attribute);
    attribute.text = splice(attribute.text, sorted);
  }
  return true;
}

/** Puts an argument after the last one of a module call or a tfvars file, or changes the one that is there. */
export function setArgument(edited: EditedRoots, body: DraftBody, name: string, text: string): void {
  const settings = body.items.filter((item) => item.kind === 'attribute');
  const present = settings.find((attribute) => attribute.name === name);
  edited.willEdit(present ?? body);
  const anchor = settings.findLast(
    (other) => !/^(depends_on|providers)$/.test(other.name) && !other.text.includes('\n'),
  );
  if (present) present.text = text;
  else insert(body, new DraftAttribute(name, text), anchor);
}

/** A data file's path, spelled as those of the root module's own files are. */
function dataPath({ file, scope }: Extract<Origin, { kind: 'data' }>): string {
  const dir = scope.root?.files.dir ?? '.';
  return join(dir, relative(dir, file));
}

function writeData(edited: EditedRoots, origin: Extract<Origin, { kind: 'data' }>): boolean {
  const { file, scope, path, value } = origin;
  const files = scope.root?.files;
  // Nothing shows who else reads a data file outside the root module.
  if (!files || !isDataFile(file) || (relative(files.dir, file).startsWith('..') && !file.endsWith('.tfvars.json')))
    return false;
  const before = edited.dataText(file) ?? files.sources.read(file);
  const after = before && withDataValue(before, !/\.ya?ml$/.test(file), path, value);
  if (before && after) edited.editData({ path: dataPath(origin), before, after });
  return Boolean(after);
}

function splicesFor(origin: Extract<Origin, { kind: 'expression' | 'key' }>): Splice[] {
  const { text } = origin.attribute as DraftAttribute;
  const [name, ...rest] = origin.path;
  if (origin.kind === 'key')
    return addEntry(text, origin.object, String(name), literalText(withValueAt(null, rest, origin.value)));
  const value = likeOld(origin.value, knownValue(origin.expression, origin.scope));
  return [replacing(origin.attribute as DraftAttribute, origin.expression, value)];
}

/** Makes each origin say its value. False if one cannot. */
export function writeAt(edited: EditedRoots, origins: Writable[]): boolean {
  const splices: [Attribute, Splice][] = [];
  for (const origin of origins) {
    const [name, ...rest] = origin.path;
    if (origin.kind === 'data') {
      if (!writeData(edited, origin)) return false;
    } else if (origin.kind === 'argument')
      setArgument(edited, origin.body as DraftBody, String(name), literalText(withValueAt(null, rest, origin.value)));
    else splices.push(...splicesFor(origin).map((edit): [Attribute, Splice] => [origin.attribute, edit]));
  }
  return spliceAll(edited, splices);
}

/** For a message: the file, and the line where it is known. */
export function placeOf(origin: Writable): string {
  if (origin.kind === 'data') {
    const text = origin.scope.root?.files.sources.read(origin.file) ?? '';
    const offset = nodeAt(text, origin.path).node?.range?.[0] ?? 0;
    return `${dataPath(origin)}:${locate({ path: origin.file, text }, offset).line}`;
  }
  const { file } = origin;
  if (origin.kind === 'argument' || origin.attribute.start < 0) return file.path;
  const { start } = origin.kind === 'key' ? origin.object : origin.expression;
  const below = (origin.attribute as DraftAttribute).text.slice(0, start).split('\n').length - 1;
  return `${file.path}:${locate(file, origin.attribute.start).line + below}`;
}
