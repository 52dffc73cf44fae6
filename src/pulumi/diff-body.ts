import type { AttributePath } from '../util/attribute-path.ts';
import { parseExactJson } from '../util/exact-json.ts';
import { quotedLength, unquote } from '../util/go-string.ts';
import { setKey, type Json, type JsonObject } from '../util/json.ts';
import { NEW_SECRET, SECRET, UNKNOWN_OUTPUT, type Step } from './preview.ts';
import { MAX_DEPTH, parsePropertyPath } from './values.ts';

const PROPERTY = /^(\s*(?:([+~!-])\s+)?)(?:\[(\d+)\]|([^\s:[][^\s]*?)) *:(?: |$)/;
/** `hideDiffs` names a property that changes, and shows neither side. */
const HIDDEN_PROPERTY = /^\s*~ (\S+) \(hidden\)$/;
const WORD =
  /^(?:<null>|true|false|\[secret\]|\[unknown\]|output<\w+>|\[\]|\{\}|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?)(?= =>|$)/;
const NOT_SHOWN = { before: '(hidden value)', after: '(new hidden value)' };
/** A longer gap between the indexes of a list is shortened, which keeps memory in step with the text's length. */
const MAX_GAP = 64;

interface Sides {
  before?: Json;
  after?: Json;
}

/** The value that `text` starts with, and what follows it. */
function takeValue(text: string): { value: Json; rest: string } | undefined {
  const length = quotedLength(text);
  if (length > 0) return { value: unquote(text.slice(0, length)), rest: text.slice(length) };
  const word = WORD.exec(text)?.[0];
  if (word === undefined) return undefined;
  const rest = text.slice(word.length);
  if (word === '[unknown]' || word.startsWith('output<')) return { value: UNKNOWN_OUTPUT, rest };
  return { value: word === SECRET ? SECRET : word === '<null>' ? null : parseExactJson(word), rest };
}

/** Reads the properties that `pulumi preview --diff` prints for one resource. */
export class DiffBody {
  readonly inexact: AttributePath[] = [];
  readonly partial: AttributePath[] = [];
  /** The first line that was not read. */
  index = 0;

  constructor(private readonly lines: readonly string[]) {}

  read(marker: string): Pick<Step, 'before' | 'after'> {
    const { before, after } = this.readObject([], marker);
    return { before: marker === '+' ? null : before, after: marker === '-' ? null : after };
  }

  /** Reads lines up to the closing bracket. It stops early at one that it does not understand. */
  private readEntries(
    path: AttributePath,
    outer: string,
    closer: string,
    take: (step: string | number, sides: Sides) => void,
  ): void {
    if (outer === '~') this.partial.push(path);
    for (
      let line = this.lines[this.index];
      line !== undefined && path.length < MAX_DEPTH;
      line = this.lines[this.index]
    ) {
      const [title, margin = '', sign, index, key] = PROPERTY.exec(line) ?? [];
      const hidden = HIDDEN_PROPERTY.exec(line)?.[1];
      const text = line.trim();
      if (path.length > 0 && text === closer) return void this.index++;
      if (title === undefined || (index === undefined) === (closer === ']')) {
        if (hidden) this.inexact.push(parsePropertyPath(hidden));
        else if (text === '...' || text === '…') this.inexact.push(path);
        else if (text !== '') break;
        this.index++;
        continue;
      }
      this.index++;
      const marker = outer === '~' ? (sign?.replace('!', '~') ?? '') : outer;
      const step = key ?? Number(index);
      const { before, after } = this.readValue(line.slice(title.length).trim(), [...path, step], marker, margin.length);
      take(step, { before: marker === '+' ? undefined : before, after: marker === '-' ? undefined : after });
    }
    if (path.length > 0) this.inexact.push([]);
  }

  private readObject(path: AttributePath, marker: string): Record<keyof Sides, JsonObject> {
    const sides = { before: {} as JsonObject, after: {} as JsonObject };
    // A change of type is two lines with one key, so neither may clear what the other set.
    this.readEntries(path, marker, '}', (step, entry) => {
      const key = String(step);
      for (const side of ['before', 'after'] as const) {
        if (entry[side] !== undefined || !Object.hasOwn(sides[side], key))
          setKey(sides[side], key, entry[side] ?? null);
      }
    });
    return sides;
  }

  private readList(path: AttributePath, marker: string): Sides {
    const sides = { before: [] as Json[], after: [] as Json[] };
    let next = 0;
    this.readEntries(path, marker, ']', (step, { before, after }) => {
      const holdsObjects = [before, after].some((side) => typeof side === 'object' && side !== null);
      for (let index = Math.max(next, Number(step) - MAX_GAP); index < Number(step); index++) {
        sides.before.push(holdsObjects ? {} : null);
        sides.after.push(holdsObjects ? {} : null);
        if (holdsObjects) this.partial.push([...path, index]);
      }
      next = Math.max(next, Number(step) + 1);
      if (before !== undefined) sides.before.push(before);
      if (after !== undefined) sides.after.push(after);
    });
    return sides;
  }

  private readValue(text: string, path: AttributePath, marker: string, column: number): Sides {
    if (text === '{') return this.readObject(path, marker);
    if (text === '[') return this.readList(path, marker);
    const first = takeValue(text);
    const second = first?.rest.startsWith(' => ') ? takeValue(first.rest.slice(' => '.length)) : first;
    if (!first || second?.rest !== '') return this.readOpaque(text, path, marker, column);
    if (marker === '~' && first.value === second.value) this.inexact.push(path);
    return { before: first.value, after: second.value === SECRET && marker !== '' ? NEW_SECRET : second.value };
  }

  /** A diff of lines, decoded JSON or YAML, or an asset. It ends where the indentation does. */
  private readOpaque(text: string, path: AttributePath, marker: string, column: number): Sides {
    const indent = (): number => this.lines[this.index]?.search(/\S|$/) ?? -1;
    const start = this.index;
    while (indent() > column) this.index++;
    const [removed, added, ...others] = this.lines.slice(start, this.index).map((line) => line.trimStart());
    if (/[[{]$/.test(text) && indent() === column) this.index++;
    // Line breaks are not shown, so one line that is taken out and put back differs in nothing else.
    if (text === '' && removed?.startsWith('- ') && added === `+${removed.slice(1)}` && others.length === 0) {
      return { before: removed.slice(2), after: `${removed.slice(2)}\n` };
    }
    if (marker === '') return { before: NOT_SHOWN.before, after: NOT_SHOWN.before };
    this.inexact.push(path);
    return NOT_SHOWN;
  }
}
