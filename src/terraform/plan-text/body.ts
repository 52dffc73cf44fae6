import { parseExactJson } from '../../util/exact-json.ts';
import type { Container, Entry, Marker, Printed } from './diff.ts';
import { quotedLength, unquote } from '../../util/go-string.ts';
import { startsSection } from './header.ts';
import { readHeredoc } from './heredoc.ts';
import type { LineReader } from './line-reader.ts';

const MAX_DEPTH = 100;

/** Atlantis and tfcmt write `!` for `~`, so that it is coloured as a diff. */
const MARKER = /^\s*(?:([+~!-])\s+)?/;
const NAME = /^[\p{L}_][\p{L}\p{N}\p{M}_-]*/u;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?/i;
const KEYWORD = /^(?:true|false|null)\b/;
const KNOWN_AFTER_APPLY = /^\(known after apply\)/;
const SENSITIVE = /^\((?:sensitive(?: value)?|write-only attribute(?:, sensitive)?|ephemeral value)\)/;
const FORCES = /^# (?:forces|whitespace changes force) replacement/;
const HIDDEN = /^# \((\d+) unchanged (attribute|block|element)s? hidden\)$/;
const REMARKED = /^# Warning: this (?:attribute value|block) will (no longer )?be marked as sensitive/;
/** People point at a line that they paste. Terraform prints no such arrow. */
const POINTER = /^(?:(?:#|\/\/)\s*)?(?:<[-=]+|←)(?!.*forces? replacement).*/;
const ELISION = /^(?:#\s*)?[[(<]?\s?(?:\.{3,}|…|snip(?:ped)?|truncated|redacted)\s?[\])>]?/i;

function isElision(text: string): boolean {
  return ELISION.exec(text)?.[0] === text;
}

/** A comment by whoever pasted the lines, such as a heading for the next ones. */
function isOwnComment(text: string): boolean {
  return /^#(?! (?:\(|Warning: |At least one |so its |.*this change))/.test(text);
}

/** Parses the lines between a resource's braces. It goes by brackets, not by columns, which pasting may have lost. */
export class BodyParser {
  /** Whether lines were left out, or the text ended inside the resource. */
  damaged = false;
  /** What is still unread of the current line. */
  private rest = '';
  private depth = 0;

  /** `lacksStart`: the line that opens the resource is missing, so no brace need end it. */
  constructor(
    private readonly reader: LineReader,
    private readonly lacksStart = false,
  ) {}

  readResource(): Container {
    const body = this.readContainer('object');
    if (this.rest !== '') throw this.notUnderstood();
    return body;
  }

  private notUnderstood(): Error {
    return this.reader.error('is inside a resource, but is not as Terraform prints it');
  }

  private take(token: RegExp | string): string | undefined {
    const isText = typeof token === 'string';
    const found = isText ? (this.rest.startsWith(token) ? token : undefined) : token.exec(this.rest)?.[0];
    if (found !== undefined) this.rest = this.rest.slice(found.length).trimStart();
    return found;
  }

  private takeString(): string | undefined {
    const quoted = this.rest.slice(0, quotedLength(this.rest));
    return quoted && this.take(quoted) ? unquote(quoted) : undefined;
  }

  /** Moves to the next line of the resource, if it has one. */
  private nextLine(): { marker: Marker; column: number } | undefined {
    const line = this.reader.peek();
    this.rest = '';
    if (line === undefined || startsSection(line)) {
      this.damaged = true;
      return undefined;
    }
    this.reader.next();
    const [margin = '', marker = ''] = MARKER.exec(line) ?? [];
    this.rest = line.slice(margin.length).trimEnd();
    return { marker: (marker === '!' ? '~' : marker) as Marker, column: margin.length };
  }

  private readContainer(kind: Container['kind']): Container {
    const container: Container = { kind, entries: [] };
    let remarked: Entry['remarked'];
    for (let line = this.nextLine(); line; line = this.nextLine()) {
      if (this.take(kind === 'list' ? ']' : '}')) return container;
      if (isElision(this.rest)) {
        this.damaged = true;
        container.opaque = 'elided';
      } else if (this.lacksStart && this.depth === 0 && isOwnComment(this.rest)) {
        this.rest = '';
        break;
      } else if (this.rest.startsWith('#')) {
        remarked = this.readComment(container, remarked);
      } else {
        const entry = this.readEntry(line.marker, line.column, kind === 'object');
        if (remarked) entry.remarked = remarked;
        container.entries.push(entry);
        remarked = undefined;
      }
    }
    // Terraform prints the count of hidden blocks last, so only the brace is missing after it.
    if (!container.hidesBlocks) container.opaque ??= 'cut';
    return container;
  }

  /** Gives the warning that holds for the next entry. */
  private readComment(container: Container, remarked: Entry['remarked']): Entry['remarked'] {
    const [, count, what] = HIDDEN.exec(this.rest) ?? [];
    const warning = REMARKED.exec(this.rest);
    if (warning) return { sensitive: !warning[1], valueUnchanged: false };
    if (remarked && this.rest.includes('this change')) {
      return { ...remarked, valueUnchanged: this.rest.endsWith('The value is unchanged.') };
    }
    if (what === 'block') container.hidesBlocks = true;
    else if (what && container.kind === 'list') container.entries.push(Number(count));
    else if (what) container.hidesAttributes = true;
    else if (/^# (?:At least one attribute in this block|so its contents will not)/.test(this.rest)) {
      container.opaque = 'sensitive';
    } else this.expectEnd();
    return undefined;
  }

  /** Only the very last line may be malformed: the text was cut there. */
  private expectEnd(): void {
    const error = this.notUnderstood();
    if (this.reader.peek() !== undefined) throw error;
    this.damaged = true;
    this.rest = '';
  }

  private readEntry(marker: Marker, column: number, keyed: boolean): Entry {
    if (++this.depth > MAX_DEPTH) throw this.reader.error(`is nested deeper than the limit of ${MAX_DEPTH} levels`);
    const entry: Entry = { marker, value: { kind: 'elided' }, forcesReplacement: false };
    if (keyed) {
      entry.key = this.takeString() ?? this.take(NAME);
      if (!this.take('=')) entry.block = { label: this.takeString() };
    }
    if (keyed && (entry.key === undefined || (entry.block && !/^[{(]/.test(this.rest)))) this.expectEnd();
    else entry.value = this.readValue(entry, column);
    this.takeForces(entry);
    if (this.take('->')) entry.target = this.readValue(entry, column);
    this.takeForces(entry);
    this.take(',');
    this.takeForces(entry);
    if (this.rest !== '' && !this.take(POINTER)) this.expectEnd();
    this.depth--;
    return entry;
  }

  private takeForces(entry: Entry): void {
    if (this.rest !== '' && this.take(FORCES)) entry.forcesReplacement = true;
  }

  private readValue(entry: Entry, column: number): Printed {
    const text = this.takeString();
    if (text !== undefined) return { kind: 'scalar', value: text };
    if (this.take('{')) return this.readBracketed('object', entry);
    if (this.take('[')) return this.readBracketed('list', entry);
    if (this.take(KNOWN_AFTER_APPLY)) return { kind: 'unknown' };
    const number = this.take(NUMBER);
    if (number) return { kind: 'scalar', value: parseExactJson(number) };
    const keyword = this.take(KEYWORD);
    if (keyword) return { kind: 'scalar', value: keyword === 'null' ? null : keyword === 'true' };
    if (this.take(SENSITIVE)) return { kind: 'sensitive' };
    if (this.take('jsonencode(')) return this.readJson(entry);
    if (this.take(/^<<[-~]EOT/)) return this.readText(entry, column);
    // CI systems put stars in place of the secrets that they know.
    if (!this.take('***') && !this.take(ELISION)) this.expectEnd();
    return { kind: 'elided' };
  }

  private readBracketed(kind: Container['kind'], entry: Entry): Container {
    const closer = kind === 'list' ? ']' : '}';
    const elided = this.take(ELISION);
    if (this.take(closer)) return { kind, entries: [], opaque: elided ? 'elided' : undefined };
    this.takeForces(entry);
    if (this.rest !== '' || elided) this.expectEnd();
    return this.readContainer(kind);
  }

  private readText(entry: Entry, column: number): Printed {
    this.takeForces(entry);
    if (this.rest !== '') this.expectEnd();
    const { heredoc, tail } = readHeredoc(this.reader, column);
    this.rest = tail?.trim() ?? '';
    return tail === undefined ? { kind: 'elided' } : heredoc;
  }

  private readJson(outer: Entry): Printed {
    const takeRespelled = (): boolean => {
      const respelled = this.rest.startsWith('# whitespace changes');
      this.takeForces(outer);
      this.take('# whitespace changes');
      return respelled;
    };
    let respelled = takeRespelled();
    let entry: Entry;
    if (this.rest === '') {
      const line = this.nextLine();
      if (!line) return { kind: 'elided' };
      entry = this.readEntry(line.marker, line.column, false);
      if (!this.nextLine()) return { kind: 'elided' };
    } else {
      // Only empty collections are printed on one line.
      const empty = (): Printed => {
        const brackets = this.take(/^(?:\{\}|\[\])/);
        if (!brackets) this.expectEnd();
        return { kind: brackets === '[]' ? 'list' : 'object', entries: [] };
      };
      entry = { marker: '', value: empty(), target: this.take('->') ? empty() : undefined, forcesReplacement: false };
    }
    if (!this.take(')')) this.expectEnd();
    respelled = takeRespelled() || respelled;
    outer.forcesReplacement ||= entry.forcesReplacement;
    return { kind: 'json', entry, respelled };
  }
}
