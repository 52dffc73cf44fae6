import { UNNAMED, type Plan, type ResourceChange } from '../plan.ts';
import { unquote } from '../../util/go-string.ts';
import { BodyParser } from './body.ts';
import type { Container, Marker } from './diff.ts';
import { addRemark, parseHeader, parseOpening, parseSummary, parseUnknownHeader, type Header } from './header.ts';
import { LineReader, markRead, type Output } from './line-reader.ts';
import { valuesOf } from './sides.ts';

const DRIFT = /^\W*Note: Objects have changed outside of /;
const ACTIONS = /^\W*(?:Terraform|OpenTofu) (?:will perform the following actions|(planned) the following actions)/;
/** Whole sentences, since people also write "No changes." */
export const NO_CHANGES =
  /No changes\. +(?:Your infrastructure (?:still )?matches the configuration|Infrastructure is up-to-date|No objects need to be destroyed)\./;
const NO_ACTIONS = new RegExp(
  String.raw`^\W*(?:${NO_CHANGES.source}|This is a refresh-only plan, so \w+ will not|You can apply this plan to save these new output)`,
);
const DEFERRED = /^\W*(?:Note: This is a partial plan|No current changes\. This plan requires)/;
const TARGETED = /^\W*(?:Warning: Resource targeting is in effect|Note: You used the -target option)/;
const ACTION_BLOCK = /^\s*action "([^"]+)" "([^"]+)" \{/;
const ACTION_COMMENT = /^\s*# (?:Actions to be invoked|\S.{0,2000} will be invoked)/;
const INVOKED = /Actions: (\d+) to invoke/;
const UNKNOWN_MARKER = /^\s*\S{1,3}\s+(?=resource ")/;
const BODY_LINE = /^\s*(?:[+~!-]\s+(?:[\w-]+|"[^"]*")\s+[={]|[\]}]|# \(\d+ unchanged)/;

/** A line that no program but Terraform prints, unlike the `+ name = value` of a shell's trace. */
const CHANGED_LINE = /^\s*(?:[~!]\s+[\w-]+\s+[={]|[+-]\s+[\w-]+\s+(?:\{$|=.*(?:-> null|# forces replacement)$))/;
/** The address may be wrapped onto the next line of the warning's box. */
const UNDECODED = /Error decoding[\s│|]+"((?:[^"\\]|\\.){1,2000})"[\s│|]+from/;

const MAX_SENTENCE = 300;

const MARKER_OF_ACTION: Partial<Record<Header['action'], Marker>> = { create: '+', read: '+', delete: '-' };

function agrees(summary: Map<string, number>, changes: ResourceChange[]): boolean {
  const count = (...actions: string[]): number => changes.filter(({ action }) => actions.includes(action)).length;
  const found = new Map([
    ['add', count('create', 'replace')],
    ['change', count('update')],
    ['destroy', count('delete', 'replace')],
    ['import', changes.filter(({ importing }) => importing).length],
  ]);
  // Only OpenTofu counts these.
  if (summary.has('forget'))
    found.set('forget', count('forget') + changes.filter(({ forgetsOld }) => forgetsOld).length);
  const verbs = [...found.keys(), ...summary.keys()];
  return summary.has('destroy') && verbs.every((verb) => (found.get(verb) ?? 0) === (summary.get(verb) ?? 0));
}

/** Finds the plans in a log. Lines between resources are the log's own, and are passed over unless they look like a diff. */
class PlanFinder {
  private readonly plans: Plan[] = [];
  /** The plan whose `Plan:` line is still to come. */
  private open?: Plan;
  private inDrift = false;
  private afterResource = false;
  /** The counts of each `Plan:` line, by whether it ended a plan or stood alone. */
  private readonly summaries = { ending: new Set<string>(), alone: new Map<string, Map<string, number>>() };
  /** How many actions the `Plan:` line of a plan counts. Their blocks may come after it. */
  private readonly invoked = new Map<Plan, number>();
  private readonly reader: LineReader;

  constructor(private readonly output: Output) {
    this.reader = new LineReader(output);
  }

  find(): Plan[] {
    for (let line = this.reader.next(); line !== undefined; line = this.reader.next()) {
      const start = this.reader.index - 1;
      if (line !== '' && !this.output.read?.[start] && this.readLine(line))
        markRead(this.output, start, this.reader.index);
    }
    this.close(false);
    for (const [plan, count] of this.invoked)
      if ((plan.invocations?.length ?? 0) < count) plan.incomplete ??= 'fragment';
    // Pull-request comments repeat the line above or below the plan. Any other stands for a plan that is missing.
    for (const [counts, summary] of this.summaries.alone) {
      if (!this.summaries.ending.has(counts)) this.close(agrees(summary, this.current().changes));
    }
    return this.plans;
  }

  /** For a text with no plan in it: the changed lines that were pasted without the resource around them. */
  findExcerpt(): Plan[] {
    for (let line = this.reader.peek(); line !== undefined; line = this.reader.peek()) {
      const start = this.reader.index;
      if (CHANGED_LINE.test(line.trimEnd())) {
        this.readBody({ address: UNNAMED, type: '', action: 'update' }, false, true);
        markRead(this.output, start, this.reader.index);
      }
      if (this.reader.index === start) this.reader.next();
    }
    for (const change of this.open?.changes ?? []) if (change.replacePaths.length > 0) change.action = 'replace';
    return this.plans;
  }

  /** Says whether the line is part of a plan. */
  private readLine(line: string): boolean {
    const header = parseHeader(line) ?? (this.open && !this.inDrift ? parseUnknownHeader(line) : undefined);
    const opening = header ? undefined : parseOpening(line);
    if (header) this.readResource(header);
    // Without a marker, it is HCL that was pasted beside the plan.
    else if (opening && opening.action !== 'other') {
      this.readBody({ ...opening, action: this.inDrift ? 'drift' : opening.action }, opening.isEmpty);
    } else return this.readSentence(line);
    return true;
  }

  private readSentence(line: string): boolean {
    const summary = parseSummary(line);
    const actions = ACTIONS.exec(line);
    const [, type, name = ''] = ACTION_BLOCK.exec(line) ?? [];
    const last = this.plans.at(-1);
    if (summary) {
      if (this.open) this.invoked.set(this.open, Number(INVOKED.exec(line)?.[1] ?? 0));
      this.readSummary(summary);
    } else if (actions) {
      this.close(false);
      if (actions[1]) this.current().incomplete = 'errored';
      else this.current();
    } else if (NO_ACTIONS.test(line)) this.readNoActions(line);
    else if (DRIFT.test(line) || DEFERRED.test(line)) {
      this.close(false);
      if (DEFERRED.test(line)) this.current().incomplete = 'deferred';
      else this.current();
      this.inDrift = true;
    } else if (last && TARGETED.test(line)) last.incomplete ??= 'targeted';
    else if (last && type) {
      (last.invocations ??= []).push({ type, name });
      this.afterResource = false;
    } else if ((last && ACTION_COMMENT.test(line)) || line.includes('Changes to Outputs:')) this.afterResource = false;
    else if (this.afterResource && BODY_LINE.test(line)) {
      throw this.reader.error('looks like part of a resource, but the line that opens its block is missing');
    } else return false;
    // A plan whose line breaks were lost starts with such a sentence, too.
    return line.length < MAX_SENTENCE;
  }

  private current(): Plan {
    if (!this.open) {
      this.open = { name: this.output.name, form: 'text', changes: [] };
      this.plans.push(this.open);
    }
    return this.open;
  }

  /** Drift and deferred changes are the start of the plan that follows, so they leave that plan open. */
  private close(isWhole: boolean): void {
    const continues = this.inDrift && !isWhole && this.reader.peek() !== undefined;
    if (this.open && !continues) {
      if (!isWhole) this.open.incomplete ??= 'fragment';
      this.open = undefined;
    }
    this.inDrift = this.afterResource = false;
  }

  private readSummary(summary: Map<string, number>): void {
    const counts = [...summary].join();
    if (!this.open) return void this.summaries.alone.set(counts, summary);
    this.summaries.ending.add(counts);
    this.inDrift = false;
    this.close(agrees(summary, this.current().changes));
  }

  private readNoActions(line: string): void {
    // The sentence about outputs also follows a `Plan:` line that counts nothing.
    if (!this.open && this.plans.length > 0 && !line.includes('No changes.')) return;
    // After a plan that announced actions and then broke off, this is the next plan.
    if (!this.inDrift && NO_CHANGES.test(line)) this.close(false);
    this.close(this.current().changes.length === 0);
  }

  private readResource(header: Header): void {
    while (addRemark(header, this.reader.peek() ?? '')) this.reader.next();
    if (this.inDrift && header.action === 'no-op') header.action = 'drift';
    const next = this.reader.peek() ?? '';
    const opening = parseOpening(header.action === 'other' ? next.replace(UNKNOWN_MARKER, '') : next);
    if (!opening && BODY_LINE.test(next)) return this.readBody(header, false, true);
    if (opening?.type !== header.type) return this.add(header, { kind: 'object', entries: [], opaque: 'elided' }, true);
    this.reader.next();
    const markerDiffers = opening.action !== 'other' && opening.action !== header.action;
    if (markerDiffers && /^(?:create|update|no-op|read|forget)$/.test(header.action)) header.action = 'other';
    this.readBody({ ...header, createBeforeDestroy: opening.createBeforeDestroy }, opening.isEmpty);
  }

  private readBody(header: Header, isEmpty: boolean, lacksStart = false): void {
    const parser = new BodyParser(this.reader, lacksStart);
    const body: Container = isEmpty ? { kind: 'object', entries: [] } : parser.readResource();
    if (lacksStart) body.opaque ??= 'cut';
    this.add(header, body, parser.damaged || lacksStart);
  }

  private add(header: Header, body: Container, damaged: boolean): void {
    const { address, type, action, reason, deposed, previousAddress, importing, createBeforeDestroy, forgetsOld } =
      header;
    if (action === 'drift') return;
    const plan = this.current();
    const values = valuesOf(body, forgetsOld ? '~' : (MARKER_OF_ACTION[action] ?? '~'));
    if (action === 'forget') values.after = null;
    plan.changes.push({
      address,
      type,
      action,
      reason,
      deposed,
      previousAddress,
      importing,
      createBeforeDestroy,
      forgetsOld,
      ...values,
    });
    if (damaged) plan.incomplete ??= 'fragment';
    this.inDrift = false;
    this.afterResource = true;
  }
}

/** Every plan in the output of Terraform or OpenTofu, in order. A CI log or a comment may hold several, or none. */
export function readPlanText(output: Output): Plan[] {
  const plans = new PlanFinder(output).find();
  const undecoded = output.lines.flatMap((line, index) => {
    const address = line.includes('Error decoding') && UNDECODED.exec(output.lines.slice(index, index + 3).join(' '));
    return address ? unquote(`"${address[1]}"`) : [];
  });
  for (const plan of undecoded.length > 0 ? plans : []) plan.undecoded = undecoded;
  return plans;
}

export function readExcerpt(output: Output): Plan[] {
  return new PlanFinder(output).findExcerpt();
}
