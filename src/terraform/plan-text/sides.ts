import { isDeepStrictEqual } from 'node:util';
import type { AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, setKey, type Json, type JsonObject } from '../../util/json.ts';
import { mirrorOf } from '../marks.ts';
import type { HiddenParts, ResourceChange } from '../plan.ts';
import type { Container, Entry, Heredoc, Printed } from './diff.ts';

/** Stand-ins for values that are not shown. They differ, so that no comparison takes the two sides for equal. */
const CONCEALED = { before: '(hidden value)', after: '(new hidden value)' };
/** A longer run of hidden elements is shortened, which keeps memory in step with the text's length. */
const MAX_HIDDEN_RUN = 64;
/** Terraform prints these even when they are unchanged. */
const ALWAYS_SHOWN = new Set(['id', 'name', 'tags']);

/** A side is `undefined` where the value is absent or unknown. */
interface Sides {
  before?: Json;
  after?: Json;
}

/** An element's index differs between the sides once elements before it were added or removed. */
interface Place {
  before: AttributePath;
  after: AttributePath;
  marker: Entry['marker'];
}

type Values = Pick<
  ResourceChange,
  'before' | 'after' | 'afterUnknown' | 'beforeSensitive' | 'afterSensitive' | 'replacePaths' | 'hidden' | 'trimmed'
>;

const isNull = (printed?: Printed): boolean => printed?.kind === 'scalar' && printed.value === null;
const hasBefore = (entry: Entry): boolean => entry.marker !== '+';
const hasAfter = (entry: Entry): boolean => entry.marker !== '-' || (!!entry.target && !isNull(entry.target));

function inside(place: Place, entry: Pick<Entry, 'marker'>, before: string | number, after = before): Place {
  const marker = place.marker === '+' || place.marker === '-' ? place.marker : entry.marker;
  const path = [...place.before, before];
  return {
    before: path,
    after: place.before === place.after && before === after ? path : [...place.after, after],
    marker,
  };
}

function note(paths: AttributePath[], { before, after, marker }: Place): void {
  if (marker !== '+') paths.push(before);
  if (marker === '+' || (marker !== '-' && after !== before)) paths.push(after);
}

/** Turns a printed diff into the values before and after, and notes all that the text does not tell. */
class SideBuilder {
  readonly hidden: HiddenParts = { attributesOf: [], blocksOf: [], elementsOf: [], inexact: [] };
  readonly unknown: AttributePath[] = [];
  readonly sensitive = { before: [] as AttributePath[], after: [] as AttributePath[] };
  readonly replacePaths: AttributePath[] = [];
  trimmed?: Values['trimmed'];

  /** In a JSON document, a key that is absent differs from one that is null. */
  constructor(private readonly absent: null | undefined) {}

  private get differencesNoted(): number {
    return (
      this.unknown.length + this.hidden.inexact.length + this.sensitive.before.length + this.sensitive.after.length
    );
  }

  entry(entry: Entry, place: Place): Sides {
    const noted = this.differencesNoted;
    if (entry.forcesReplacement) this.replacePaths.push(place.marker === '-' ? place.before : place.after);
    const first = this.value(entry.value, entry, entry.target ? { ...place, marker: '-' } : place);
    const after = entry.target ? this.value(entry.target, entry, { ...place, marker: '+' }).after : first.after;
    const sides = { before: first.before, after };
    // Old releases mark a block as changed for a difference between "" and null.
    const looksEqual = entry.marker === '~' && !entry.block && noted === this.differencesNoted;
    if (looksEqual && isDeepStrictEqual(sides.before, sides.after)) note(this.hidden.inexact, place);
    return sides;
  }

  private value(printed: Printed, entry: Entry, place: Place): Sides {
    switch (printed.kind) {
      case 'scalar':
        return { before: printed.value, after: printed.value };
      case 'unknown':
        this.unknown.push(place.after);
        return { before: null };
      case 'sensitive':
        this.markSensitive(entry, place);
        return entry.remarked?.valueUnchanged ? this.concealed({ ...place, marker: '' }) : this.concealed(place);
      case 'elided':
        return this.concealed(place);
      case 'heredoc':
        return this.heredoc(printed, place);
      case 'json':
        return this.json(printed.entry, printed.respelled, place);
      default:
        if (printed.opaque === 'sensitive') this.markSensitive(entry, place);
        return this.container(printed, place, entry.block !== undefined);
    }
  }

  private markSensitive({ remarked }: Entry, place: Place): void {
    if (place.marker !== '+' && !remarked?.sensitive) this.sensitive.before.push(place.before);
    if (place.marker !== '-' && remarked?.sensitive !== false) this.sensitive.after.push(place.after);
  }

  private concealed(place: Place): Sides {
    if (place.marker === '') return { before: CONCEALED.before, after: CONCEALED.before };
    note(this.hidden.inexact, place);
    return CONCEALED;
  }

  /** Terraform trims a heredoc, and prints one only for a string that holds a line break. */
  private heredoc({ lines, ambiguous }: Heredoc, place: Place): Sides {
    const without = (other: string): string =>
      lines.flatMap(({ marker, text }) => (marker === other ? [] : text)).join('\n');
    const [before, after] = [without('+'), without('-')];
    const isMarked = lines.some(({ marker }) => marker !== '');
    if (ambiguous && place.marker !== '') note(this.hidden.inexact, place);
    if (place.marker !== '~') return { before: `${before}\n`, after: `${after}\n` };
    return { before, after: isMarked ? after : `${after}\n` };
  }

  private json(entry: Entry, respelled: boolean, place: Place): Sides {
    const inner = new SideBuilder(undefined);
    const { before, after } = inner.entry(entry, { before: [], after: [], marker: entry.marker });
    const isPartial = Object.values(inner.hidden).some((paths: AttributePath[]) => paths.length > 0);
    if (isPartial && !respelled && place.marker !== '') note(this.hidden.inexact, place);
    return { before: JSON.stringify(before ?? null), after: JSON.stringify(after ?? null) + (respelled ? '\n' : '') };
  }

  container(container: Container, place: Place, isBlock: boolean): Sides {
    const { kind, opaque, hidesAttributes, hidesBlocks } = container;
    // The lines that a trimmed block does show are whole, and can be judged.
    const isTrimmed = opaque && opaque !== 'sensitive' && isBlock && place.marker === '~' && showsChange(container);
    if (isTrimmed && this.trimmed !== 'elided') this.trimmed = opaque;
    if (opaque && !isTrimmed) note(this.hidden.inexact, place);
    if (kind === 'list') return this.list(container, place);
    // All that a new or removed object hides is its empty strings.
    if (opaque || (hidesAttributes && place.marker !== '+' && place.marker !== '-'))
      note(this.hidden.attributesOf, place);
    if (opaque || hidesBlocks) note(this.hidden.blocksOf, place);

    const sides = { before: {} as JsonObject, after: {} as JsonObject };
    const blockTypes = new Map<string, Entry[]>();
    for (const entry of container.entries) {
      if (typeof entry === 'number' || entry.key === undefined) continue;
      const { key } = entry;
      if (isBlock && hidesAttributes && place.marker === '~' && lostItsMarker(entry)) {
        note(this.hidden.inexact, { ...inside(place, entry, key), marker: '~' });
      }
      if (isBlock && place.marker === '~' && mayBeEmptyToNull(entry)) entry.marker = '~';
      if (entry.block) {
        const blocks = blockTypes.get(key) ?? [];
        blockTypes.set(key, blocks);
        blocks.push(entry);
      } else {
        const { before, after } = this.entry(entry, inside(place, entry, key));
        setSides(sides, key, hasBefore(entry) ? before : this.absent, hasAfter(entry) ? after : this.absent);
      }
    }
    for (const [key, blocks] of blockTypes) {
      const { before, after } = this.blocks(blocks, key, place);
      setSides(sides, key, before, after);
    }
    return sides;
  }

  private blocks(all: Entry[], key: string, parent: Place): Sides {
    const typePlace = inside(parent, { marker: '~' }, key);
    const entries = all.filter((entry) => !isUnknownBlock(entry));
    const sides = entries.some(({ block }) => block?.label !== undefined)
      ? this.container({ kind: 'object', entries: entries.map(labelled) }, typePlace, false)
      : this.list({ kind: 'list', entries }, typePlace);
    if (entries.length === all.length) return sides;
    this.unknown.push(typePlace.after);
    if (all.some((entry) => isUnknownBlock(entry) && entry.forcesReplacement)) {
      this.replacePaths.push(typePlace.after);
    }
    return { before: sides.before };
  }

  private list({ entries }: Container, place: Place): Sides {
    const [before, after]: [Json[], Json[]] = [[], []];
    const holdsObjects = entries.some((entry) => typeof entry !== 'number' && entry.value.kind === 'object');
    if (entries.some((entry) => typeof entry === 'number')) note(this.hidden.elementsOf, place);
    for (const item of entries) {
      for (const entry of typeof item === 'number' ? standIns(item, holdsObjects) : [item]) {
        const sides = this.entry(entry, inside(place, entry, before.length, after.length));
        if (hasBefore(entry)) before.push(sides.before ?? null);
        if (hasAfter(entry)) after.push(sides.after ?? null);
      }
    }
    return { before, after };
  }
}

const showsChange = ({ entries }: Container): boolean =>
  entries.some((entry) => typeof entry !== 'number' && entry.marker !== '');

/** Where unchanged attributes are hidden, one that is shown unmarked was a `+` that Markdown took for a bullet. */
function lostItsMarker({ marker, key = '', target, forcesReplacement }: Entry): boolean {
  return marker === '' && !target && !forcesReplacement && !ALWAYS_SHOWN.has(key);
}

/** Some Terraform releases fill an unknown block with the attributes of its parent, which mean nothing there. */
function isUnknownBlock({ value, target }: Entry): boolean {
  return (target ?? value).kind === 'unknown';
}

/** Old releases print a sensitive "" that becomes null just like a secret that is removed. Newer ones add an arrow. */
function mayBeEmptyToNull({ marker, value, target }: Entry): boolean {
  return marker === '-' && value.kind === 'sensitive' && !target;
}

function labelled({ block, ...entry }: Entry): Entry {
  return { ...entry, key: block?.label };
}

function standIns(count: number, areObjects: boolean): Entry[] {
  const value: Printed = areObjects
    ? { kind: 'object', entries: [], hidesAttributes: true }
    : { kind: 'scalar', value: null };
  return Array<Entry>(Math.min(count, MAX_HIDDEN_RUN)).fill({ marker: '', value, forcesReplacement: false });
}

function setSides(sides: Record<keyof Sides, JsonObject>, key: string, before?: Json, after?: Json): void {
  if (before !== undefined) setKey(sides.before, key, before);
  if (after !== undefined) setKey(sides.after, key, after);
}

export function valuesOf(body: Container, marker: Entry['marker']): Values {
  const builder = new SideBuilder(null);
  const root: AttributePath = [];
  const { before, after } = builder.container(body, { before: root, after: root, marker }, true);
  return {
    before: marker !== '+' && isJsonObject(before) ? before : null,
    after: marker !== '-' && isJsonObject(after) ? after : null,
    afterUnknown: mirrorOf(builder.unknown),
    beforeSensitive: mirrorOf(builder.sensitive.before),
    afterSensitive: mirrorOf(builder.sensitive.after),
    replacePaths: builder.replacePaths,
    hidden: builder.hidden,
    trimmed: builder.trimmed,
  };
}
