import { bpgTypeOf } from '../providers/pulumi/tokens.ts';
import { parseUrn } from '../pulumi/urn.ts';
import { isJsonObject, jsonIn, objectsIn, stringIn, type JsonObject } from '../util/json.ts';
import {
  MAX_MESSAGE,
  MAX_MESSAGE_LINES,
  oneLine,
  type LoggedError,
  type Operation,
  type Stage,
} from './logged-error.ts';

const SIGNS = /urn:pulumi:|pulumi:pulumi:Stack|\bproxmoxve:[\w/]{1,80}:\w|sdk-v2\/provider2\.go|"diagnosticEvent"/;

const TOKEN = String.raw`[\w-]{1,60}:[\w/.-]{0,100}:[\w.-]{1,100}`;
/** Under `Diagnostics:`, each resource has a heading. */
const HEADING = new RegExp(String.raw`^\s*(${TOKEN}) \((.{1,300})\):\s*$`);
/** Without a terminal, each step is a line, which may end in the start of an error. */
const STEP = new RegExp(String.raw`^[\s+~<>=│├└─-]{0,40}(${TOKEN}) +(\S{1,300}) +\**(\w*)`);
const HEAD = /(?:^|\s)(error|panic): +(.*)/;
const BANNER = /^\s*(Previewing|Updating|Destroying|Refreshing)(?: \w+)? \(/;
const SECTION = /^\s*(?:Diagnostics:|Resources:|Outputs:|Duration:|warning: |goroutine \d|@ |```)/;
const URN = /(?:(creating|updating|deleting|refreshing|reading) )?(urn:pulumi:\S{1,600}?):?(?: |$)/;

/** What the engine and the bridge put around the provider's own words. */
const WRAPPING = [
  /(?:\* )?\d+ errors? occurred: /g,
  /(?:\* )?(?:creating|updating|deleting|refreshing|reading) urn:pulumi:\S{1,600}: /g,
  /sdk-v2\/provider2\.go:\d+: sdk\.helper_schema: /g,
  /: provider=\w{1,40}@\S{1,40}/g,
  /^\* /g,
];
const ECHO = /^(?:update|preview|refresh|destroy) failed\.?$/;
const CRASH = /^(?:panic: |Bridged provider panic)/;
const AFTERMATH = /^(?:error reading from server: EOF|Detected that .{1,500} exited prematurely|transport is closing)/;

const STAGES: Record<string, Stage> = { Previewing: 'plan', Refreshing: 'plan', Destroying: 'destroy' };
const OPERATIONS: Record<string, Operation> = {
  creating: 'create',
  updating: 'update',
  deleting: 'delete',
  refreshing: 'read',
  reading: 'read',
};

interface Subject {
  token?: string;
  name?: string;
  verb?: string;
}

interface Draft extends Subject {
  stage?: Stage;
  lines: string[];
}

export const isPulumiLog = (lines: readonly string[]): boolean => lines.some((line) => SIGNS.test(line));

function subjectOfUrn(text: string | undefined): Subject {
  const urn = parseUrn(text ?? '');
  return urn ? { token: urn.types.at(-1), name: urn.name } : {};
}

function errorOf(draft: Draft): LoggedError {
  const text = oneLine(draft.lines);
  const [, verb = draft.verb, urn] = URN.exec(text) ?? [];
  const { token, name } = { ...draft, ...subjectOfUrn(urn) };
  const resource = token?.startsWith('pulumi:') ? undefined : token;
  const operation = OPERATIONS[verb ?? ''];
  return {
    tool: 'pulumi',
    form: 'error',
    summary: WRAPPING.reduce((rest, wrapping) => rest.replace(wrapping, ''), `${text} `).trim(),
    detail: '',
    address: resource && `${resource.replace(/:([\w.-]+)\/[\w.-]+:/, ':$1:')} (${name})`,
    type: resource && (bpgTypeOf(resource) ?? resource),
    stage: draft.stage ?? (operation && operation !== 'read' ? 'apply' : undefined),
    operation,
  };
}

/** An engine event, or the whole output of `--json`. */
function draftsInDocument(document: unknown): Draft[] {
  if (!isJsonObject(document)) return [];
  const event = document.diagnosticEvent;
  const diagnostics: JsonObject[] = isJsonObject(event) ? [event] : objectsIn(document.diagnostics);
  return diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ urn, message }) => ({
      ...subjectOfUrn(stringIn(urn)),
      stage: 'steps' in document ? 'plan' : undefined,
      lines: [(stringIn(message) ?? '').replace(/<\{%[\w ]{1,20}%\}>/g, '').replace(/^error: /, '')],
    }));
}

function draftsInLines(lines: readonly string[]): Draft[] {
  const drafts: Draft[] = [];
  const verbs = new Map<string | undefined, string>();
  let [subject, stage, open]: [Subject, Stage | undefined, Draft | undefined] = [{}, undefined, undefined];
  for (const written of lines) {
    if (written.startsWith('{')) {
      for (const draft of draftsInDocument(jsonIn(written))) drafts.push(draft);
      continue;
    }
    const line = written.slice(0, MAX_MESSAGE);
    const [heading, banner] = [HEADING.exec(line), BANNER.exec(line)?.[1]];
    const step = heading ? null : STEP.exec(line);
    if (heading || step || banner || SECTION.test(line)) open = undefined;
    if (banner) stage = STAGES[banner] ?? 'apply';
    const [, token, name, verb] = heading ?? step ?? [];
    if (verb && Object.hasOwn(OPERATIONS, verb)) verbs.set(name, verb);
    if (token) subject = { token, name, verb: verbs.get(name) };
    const [, kind, message = ''] = HEAD.exec(line) ?? [];
    if (kind && (step || !open || line.trimStart().startsWith(kind))) {
      open = { ...subject, stage, lines: [kind === 'panic' ? `panic: ${message}` : message] };
      drafts.push(open);
    } else if (open && open.lines.length < MAX_MESSAGE_LINES) open.lines.push(line);
  }
  return drafts;
}

export function pulumiErrors(lines: readonly string[]): LoggedError[] {
  const document = lines[0] === '{' ? jsonIn(lines.join('\n')) : undefined;
  const all = (document ? draftsInDocument(document) : draftsInLines(lines)).map(errorOf);
  const crash = all.find(({ summary }) => CRASH.test(summary));
  const own = all.filter(({ summary }) => summary && !ECHO.test(summary) && !(crash && AFTERMATH.test(summary)));
  const stage = all.some(({ summary }) => summary.startsWith('preview failed')) ? 'plan' : undefined;
  return (own.length > 0 ? own : all.filter(({ summary }) => summary)).map((error) => ({
    ...error,
    stage: error.stage ?? stage,
  }));
}
