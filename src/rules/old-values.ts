// The one wording for "write what the guest has": the values themselves, as HCL that can be pasted.
import { quote } from '../hcl/escapes.ts';
import { PROVIDERS } from '../providers/index.ts';
import { nearestRecorded } from '../providers/schema-fit.ts';
import { type BlockSchema, loadSchema, withAttributesAsBlocks } from '../providers/schema.ts';
import { GIBIBYTE } from '../pve/size.ts';
import type { Line } from '../terraform/changed-line.ts';
import { type AttributePath, dottedPath, formatPath, valueAt, withValueAt } from '../util/attribute-path.ts';
import { groupBy } from '../util/group.ts';
import { blocksIn, isJsonObject, isZero, type Json, type JsonObject, objectIn } from '../util/json.ts';
import { type Change, isPredicted, type ProviderChange } from './change.ts';
import type { ConfiguredResource } from './config-contract.ts';
import { pathOf } from './lines.ts';
import type { Phrase } from './phrase.ts';
import type { Advice } from './rule.ts';
import { listOf } from './wording.ts';

export interface OldValues {
  /** What follows "write": short values themselves, or else a pointer to `hcl`. */
  words: string;
  hcl?: string;
}

/** One argument or block to write. What a report may not show has no `text`, and is only described. */
type Piece = { place: AttributePath; text: string[] } | { described: string };

/** Some values of a resource, and whether a report may show the one at a path. */
interface Source {
  values: JsonObject;
  shows: (path: AttributePath, value: Json) => boolean;
}

const MOST_INLINE = 2;
/** They name one guest's volume. Written down, they would make a new guest attach it. */
const VOLUME_NAMES = ['file', 'path_in_datastore', 'volume'];
/** A disk is not recognised without these, even where they have their default. */
const ALWAYS_WRITTEN = ['datastore_id', 'size'];

/** Telmate's `key` of a mount point has a secret's name, and repeats its `slot`. */
const isMountKey = (change: Change, path: AttributePath, value: Json): boolean =>
  dottedPath(path) === 'mountpoint.key' && value === change.show('before', [...path.slice(0, -1), 'slot']);

const stateOf = (change: Change): Source => ({
  values: change.before,
  shows: (path, value) => change.show('before', path) === JSON.stringify(value) || isMountKey(change, path, value),
});

function literalAt(source: Source, path: AttributePath): string | undefined {
  const value = valueAt(source.values, path) ?? null;
  if (isJsonObject(value)) return undefined;
  if (Array.isArray(value)) {
    // In plan text, null stands for an element that is not shown.
    const items = value.map((item, at) => (item === null ? undefined : literalAt(source, [...path, at])));
    return items.includes(undefined) ? undefined : `[${items.join(', ')}]`;
  }
  if (!source.shows(path, value)) return undefined;
  return typeof value === 'string' ? quote(value) : String(value);
}

const nameOf = (step: string | number | undefined): string =>
  /^[A-Za-z_][\w-]*$/.test(String(step)) ? String(step) : quote(String(step));

const resourceSchemaOf = ({ release, type }: ProviderChange): BlockSchema | undefined =>
  loadSchema(nearestRecorded(release)).resources.get(type);

function schemaAt(change: ProviderChange, path: AttributePath): BlockSchema | undefined {
  const resource = resourceSchemaOf(change);
  return dottedPath(path)
    .split('.')
    .reduce((outer, type) => outer?.blocks.get(type), resource && withAttributesAsBlocks(resource));
}

/** A block with only the arguments that a user would write. */
function blockText(change: ProviderChange, source: Source, path: AttributePath): string[] {
  const schema = schemaAt(change, path);
  const isWritten = (name: string, value: Json): boolean => {
    const { required, optional } = schema?.attributes.get(name) ?? {};
    if (required || !optional || value === null || VOLUME_NAMES.includes(name)) return required === true;
    const usual = change.prediction.edit.fields.at(dottedPath([...path, name]))?.default;
    if (isZero(value) || value === -1) return value !== '' && !isZero(usual) && value !== usual;
    return value !== usual || ALWAYS_WRITTEN.includes(name);
  };
  const entries = Object.entries(objectIn(valueAt(source.values, path))).sort(([a], [b]) => (a < b ? -1 : 1));
  const written = entries.flatMap(([name, value = null]) =>
    isWritten(name, value) ? argumentText(source, [...path, name]) : [],
  );
  const nested = entries.flatMap(([name, value]) =>
    schema?.blocks.has(name) ? blocksIn(value).flatMap((_, at) => blockText(change, source, [...path, name, at])) : [],
  );
  const [name, body] = [nameOf(path.at(-2)), [...written, ...nested]];
  return body.length > 0 ? [`${name} {`, ...body.map((line) => `  ${line}`), '}'] : [`${name} {}`];
}

function argumentText(source: Source, path: AttributePath): string {
  const [name, literal] = [nameOf(path.at(-1)), literalAt(source, path)];
  return literal ? `${name} = ${literal}` : `# ${name} exactly as state has it`;
}

/** The outermost block around a path that `values` lack. */
function blockMissingFrom(values: JsonObject, other: JsonObject, path: AttributePath): AttributePath | undefined {
  return path
    .map((_, at) => path.slice(0, at + 1))
    .find(
      (block) =>
        typeof block.at(-1) === 'number' && valueAt(values, block) === undefined && isJsonObject(valueAt(other, block)),
    );
}

function blockPiece(change: ProviderChange, source: Source, path: AttributePath): Piece {
  // A new block goes at the end of its list, so only the blocks around that list can be missing too.
  const missing = blockMissingFrom(change.after, source.values, path.slice(0, -2));
  if (!missing) return { place: path.slice(0, -2), text: blockText(change, source, path) };
  const around = dottedPath(path.slice(missing.length - 2, -2)).split('.');
  const text = around.reduceRight(
    (inner, name) => [`${name} {`, ...inner.map((line) => `  ${line}`), '}'],
    blockText(change, source, path),
  );
  return { place: missing.slice(0, -2), text };
}

function describe(change: Change, line: Line): Piece {
  const { before, after } = line;
  const isPadded = typeof after === 'string' && after.trim() === before;
  return { described: `${pathOf(change, line)} ${isPadded ? 'inside trimspace()' : 'exactly as state has it'}` };
}

function pieceOf(change: Change, line: Line): Piece {
  const { before, after } = change;
  const added = blockMissingFrom(before, after, line.path);
  if (added) return { described: `no ${placeOf(change, added)} block` };
  const removed = line.unknown ? undefined : blockMissingFrom(after, before, line.path);
  if (removed) {
    // Where earlier blocks of the list change too, the one that seems to go may only have moved up.
    const mayHaveMoved = change
      .linesAt(...removed.slice(0, -1))
      .some(({ path }) => valueAt(after, path.slice(0, removed.length)) !== undefined);
    return isPredicted(change) && !mayHaveMoved
      ? blockPiece(change, stateOf(change), removed)
      : { described: `the deleted ${dottedPath(removed)} block again, in its old place` };
  }
  const path = typeof line.path.at(-1) === 'number' ? line.path.slice(0, -1) : line.path;
  if (line.inexact || typeof path.at(-1) === 'number' || !literalAt(stateOf(change), path))
    return describe(change, line);
  return { place: path.slice(0, -1), text: [argumentText(stateOf(change), path)] };
}

/** A path without the index of a block that stands alone. */
function placeOf({ after }: Change, place: AttributePath): string {
  const isAlone = (at: number): boolean => blocksIn(valueAt(after, place.slice(0, at))).length === 1;
  return formatPath(place.filter((step, at) => step !== 0 || !isAlone(at)));
}

function worded(change: Change, all: Piece[]): OldValues {
  const pieces = [...new Map(all.map((piece) => [JSON.stringify(piece), piece])).values()];
  const described = pieces.flatMap((piece) => ('described' in piece ? piece.described : []));
  const shown = pieces.flatMap((piece) => ('text' in piece ? piece : []));
  const places = [...groupBy(shown, ({ place }) => placeOf(change, place))];
  if (shown.length <= MOST_INLINE && shown.every(({ text }) => text.length === 1)) {
    const inline = places.flatMap(([place, own]) => own.map(({ text }) => text.join() + (place && ` in ${place}`)));
    return { words: listOf([...inline, ...described]) };
  }
  const groups = places
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([place, own]) => [...(place ? [`# In ${place}:`] : []), ...own.flatMap(({ text }) => text)]);
  return { words: listOf(['the HCL below', ...described]), hcl: groups.flat().join('\n') };
}

/** Only a Pulumi preview spells paths in its own way, and its languages assign in many. */
function forPulumi(change: Change, lines: readonly Line[]): OldValues {
  const values = lines.map((line) => {
    const value = change.show('before', line.path);
    return `${pathOf(change, line)} ${value === JSON.stringify(line.before) ? `as ${value}` : 'exactly as state has it'}`;
  });
  return { words: listOf(values) };
}

/** What to write so that some lines go away. A value that a report may not show is only named. */
export function oldValues(change: Change, lines: readonly Line[]): OldValues {
  if (change.resource.spellPath) return forPulumi(change, lines);
  return worded(
    change,
    lines.map((line) => pieceOf(change, line)),
  );
}

/** Advice that holds old values. `sentence` gets what follows "write". */
export function advise({ words, hcl }: OldValues, sentence: (values: string) => Phrase): Advice {
  return { help: sentence(words), hcl };
}

const AS_IT_IS: OldValues = { words: 'its block as the guest has it' };

/** The block that state has at `path`, for a rule that knows which block of a list is gone. */
export function oldBlock(change: ProviderChange, path: AttributePath | undefined): OldValues {
  const { spellPath, hidden } = change.resource;
  // Plan text leaves out what a block shares with the one that takes its place.
  const isWhole = path && !(hidden && valueAt(change.after, path));
  if (spellPath || !isWhole || typeof path.at(-1) !== 'number') return AS_IT_IS;
  return worded(change, [blockPiece(change, stateOf(change), path)]);
}

/** The block for a drive that only the guest facts show: one of the guest itself, or of its template. */
export function blockForDrive(change: ProviderChange, slot: string, facts = change.facts): OldValues {
  const { release, after, resource } = change;
  const schema = resourceSchemaOf(change);
  if (facts?.kind !== 'vm' || !schema || resource.spellPath || resource.hidden) return AS_IT_IS;
  const identity = release.provider === 'bpg' ? 'interface' : 'slot';
  const isListed = release.provider === 'bpg' || blocksIn(after.disk).some((disk) => typeof disk.slot === 'string');
  const prior = isListed ? { disk: [{ [identity]: slot }] } : {};
  const values = PROVIDERS[release.provider].stored({ release, schema, guest: facts, prior });
  const path = isListed
    ? ['disk', blocksIn(values.disk).findIndex((disk) => disk[identity] === slot)]
    : ['disks', 0, slot.replace(/\d+$/, ''), 0, slot, 0];
  if (!isJsonObject(valueAt(values, path))) return AS_IT_IS;
  // A release that takes whole GiB reads a size rounded down, and would swap the disk for a smaller one.
  const [size, bytes = 0] = [[...path, 'disk', 0, 'size'], facts.drives.get(slot)?.bytes];
  const isWhole = typeof valueAt(values, size) === 'number';
  const safe = isWhole ? objectIn(withValueAt(values, size, Math.ceil(bytes / GIBIBYTE))) : values;
  return worded(change, [blockPiece(change, { values: safe, shows: () => true }, path)]);
}

/** An argument in the spelling `to`. Nothing if its value is a secret, which no masking would know in that spelling. */
export function respelledAs(resource: ConfiguredResource, name: string, to: string | string[]): string | undefined {
  const source: Source = {
    values: resource.values,
    shows: (path, value) => resource.show(...path) === JSON.stringify(value),
  };
  const written = resource.isUnknown(name) ? undefined : literalAt(source, [name]);
  // An input that is only named like a secret is masked later, by its text. So every word must stay as it is written.
  const words = String(to).match(/\w+/g) ?? [];
  if (!written || !words.every((word) => written.includes(word))) return undefined;
  return `${name} = ${typeof to === 'string' ? quote(to) : `[${to.map(quote).join(', ')}]`}`;
}
