import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../util/errors.ts';
import { objectIn, isJsonObject, type Json, type JsonObject, objectsIn, stringIn, stringsIn } from '../util/json.ts';
import type { Location } from '../util/location.ts';
import { SECRET, type Preview, type Step } from './preview.ts';
import { typeOfUrn } from './urn.ts';
import { cleanObject, NewState, parsePropertyPath } from './values.ts';

type Sides = Pick<Step, 'before' | 'after' | 'inexact' | 'replacePaths'>;

function locationOf({ sourcePosition }: JsonObject): Location | undefined {
  const [, file, line, column] = /^project:\/\/\/([^#]+)#(\d+)(?:,(\d+))?$/.exec(stringIn(sourcePosition) ?? '') ?? [];
  if (!file || file.includes('node_modules/')) return undefined;
  const unescaped = file.replace(/(?:%[\da-f]{2})+/gi, (bytes) =>
    Buffer.from(bytes.replaceAll('%', ''), 'hex').toString(),
  );
  return { file: unescaped, line: Number(line), column: Number(column ?? 1) };
}

/** With no detailed diff, Pulumi compares the old inputs with the new. */
function sidesByInputs(step: JsonObject, old: JsonObject, inputs: JsonObject): Sides {
  const oldInputs = cleanObject(old.inputs);
  const named = stringsIn(step.diffReasons ?? step.diffs);
  const keys = named.length > 0 ? named : Object.keys({ ...oldInputs, ...inputs });
  const side = (values: JsonObject): JsonObject => ({
    ...cleanObject(old.outputs),
    ...Object.fromEntries(keys.map((key) => [key, values[key] ?? null])),
  });
  return {
    before: side(oldInputs),
    after: side(inputs),
    // A secret inside may have changed as well.
    inexact: keys.filter((key) => mayDifferUnseen(oldInputs[key], inputs[key], named.length > 0)).map((key) => [key]),
    replacePaths: stringsIn(step.replaceReasons ?? step.keys).map((key) => [key]),
  };
}

function mayDifferUnseen(old: Json | undefined, next: Json | undefined, isNamed: boolean): boolean {
  return (isNamed && isDeepStrictEqual(old, next)) || JSON.stringify(next ?? null).includes(`"${SECRET}"`);
}

function sidesOf(step: JsonObject, old: Json | undefined, next: Json | undefined): Sides {
  const inputs = cleanObject(objectIn(next).inputs);
  if (!isJsonObject(old)) return { before: null, after: inputs, inexact: [], replacePaths: [] };
  const before = { ...cleanObject(old.inputs), ...cleanObject(old.outputs) };
  if (!isJsonObject(next)) return { before, after: null, inexact: [], replacePaths: [] };

  const differences = Object.entries(objectIn(step.detailedDiff)).map(([text, entry]) => {
    const { kind, diffKind } = objectIn(entry);
    return { path: parsePropertyPath(text), kind: stringIn(kind ?? diffKind) ?? '' };
  });
  if (differences.length === 0) return sidesByInputs(step, old, inputs);
  const state = new NewState(before, inputs);
  for (const { path, kind } of differences) state.apply({ path, removed: kind.startsWith('delete') });
  const forcing = differences.filter(({ kind }) => kind.endsWith('-replace')).map(({ path }) => path);
  const replacePaths = forcing.length > 0 ? forcing : stringsIn(step.replaceReasons ?? step.keys).map((key) => [key]);
  return { before, after: state.finish(), inexact: state.inexact, replacePaths };
}

/** A step of the digest, or the metadata of an event. They differ only in the names of some keys. */
function readStep(step: JsonObject, name: string): Step {
  const { op, urn } = step;
  const type = typeof urn === 'string' ? typeOfUrn(urn) : undefined;
  const [old, next] = [step.oldState ?? step.old, step.newState ?? step.new];
  const lacksSide = op === 'update' && !(isJsonObject(old) && isJsonObject(next));
  if (typeof op !== 'string' || typeof urn !== 'string' || !type || lacksSide) {
    throw new InputError(`${name} has a step that is damaged. Make it again with: pulumi preview --json`);
  }
  const [oldState, newState] = [objectIn(old), objectIn(next)];
  const inputs = objectIn(newState.inputs);
  const defaulted = stringsIn(inputs.__defaults);
  return {
    urn,
    type,
    op,
    id: stringIn(oldState.id) || undefined,
    provider: stringIn(step.provider),
    ...sidesOf(step, old, next),
    createsFirst: oldState.delete === true,
    retained: oldState.retainOnDelete === true,
    partial: [],
    inputs: { defaulted, written: Object.keys(inputs).filter((key) => !defaulted.includes(key)) },
    location: locationOf(isJsonObject(next) ? next : oldState),
  };
}

function countsIn(summary: Json | undefined): Map<string, number> {
  return new Map(Object.entries(objectIn(summary)).map(([op, count]) => [op, Number(count)]));
}

const isError = ({ severity }: JsonObject): boolean => severity === 'error';

export function isDigest(document: JsonObject): boolean {
  return (
    'changeSummary' in document ||
    objectsIn(document.steps).some((step) => 'urn' in step) ||
    (objectsIn(document.diagnostics).some(isError) && 'duration' in document)
  );
}

/** Reads `pulumi preview --json`. */
export function readDigest(digest: JsonObject, name: string): Preview {
  return {
    steps: (Array.isArray(digest.steps) ? digest.steps : []).map((step) => readStep(objectIn(step), name)),
    counts: isJsonObject(digest.changeSummary) ? countsIn(digest.changeSummary) : undefined,
    errored: objectsIn(digest.diagnostics).some(isError),
  };
}

export function isEvent(document: JsonObject): boolean {
  return 'sequence' in document && Object.keys(document).some((key) => key.endsWith('Event'));
}

/** Reads the engine's events, of one run or of several. A summary is the last word on a run. */
export function readEvents(events: readonly JsonObject[], name: string): Preview[] {
  const runs: JsonObject[][] = [];
  let hasEnded = true;
  for (const event of events) {
    const isFirst: boolean = runs.length === 0 || event.sequence === 0 || (hasEnded && 'resourcePreEvent' in event);
    if (isFirst) runs.push([]);
    runs.at(-1)?.push(event);
    hasEnded = (hasEnded && !isFirst) || 'summaryEvent' in event;
  }
  return runs.map((run) => readRun(run, name));
}

/** No diagnostic's message is kept: those of debug level hold secrets in clear. */
function readRun(events: readonly JsonObject[], name: string): Preview {
  const payloads = (kind: string): JsonObject[] => objectsIn(events.map((event) => event[kind] ?? null));
  const summary = payloads('summaryEvent').at(-1);
  return {
    steps: payloads('resourcePreEvent').map(({ metadata }) => readStep(objectIn(metadata), name)),
    counts: summary && countsIn(summary.resourceChanges),
    errored: summary?.result === 'failed' || payloads('diagnosticEvent').some(isError),
  };
}
