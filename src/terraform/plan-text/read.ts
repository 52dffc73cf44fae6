import type { Plan, ResourceChange } from '../plan.ts';
import { BodyParser } from './body.ts';
import type { Container, Marker } from './diff.ts';
import { addRemark, parseHeader, parseOpening, parseSummary, type Header } from './header.ts';
import { LineReader, type Output } from './line-reader.ts';
import { valuesOf } from './sides.ts';

const DRIFT = /^\W*Note: Objects have changed outside of /;
const ACTIONS = /^\W*(?:Terraform|OpenTofu) (?:will perform the following actions|(planned) the following actions)/;
const NO_ACTIONS = /^\W*(?:No changes\. |This is a refresh-only plan|You can apply this plan to save these new output)/;
const TARGETED = /^\W*(?:Warning: Resource targeting is in effect|Note: You used the -target option)/;
const ACTION_BLOCK = /^\s*(?:# Actions to be invoked|action "[^"]+" "[^"]+" \{)/;
const BODY_LINE = /^\s*(?:[+~!-]\s+(?:[\w-]+|"[^"]*")\s+[={]|[\]}]|# \(\d+ unchanged)/;

const MARKER_OF_ACTION: Partial<Record<Header['action'], Marker>> = { create: '+', read: '+', delete: '-' };

function agrees(summary: Map<string, number>, changes: ResourceChange[]): boolean {
  const count = (...actions: string[]): number => changes.filter(({ action }) => actions.includes(action)).length;
  const found = new Map([
    ['add', count('create', 'replace', 'other')],
    ['change', count('update')],
    ['destroy', count('delete', 'replace')],
    ['import', changes.filter(({ importing }) => importing).length],
  ]);
  return summary.has('destroy') && [...found].every(([verb, number]) => number === (summary.get(verb) ?? 0));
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
  private readonly reader: LineReader;

  constructor(private readonly output: Output) {
    this.reader = new LineReader(output);
  }

  find(): Plan[] {
    for (let line = this.reader.next(); line !== undefined; line = this.reader.next()) this.readLine(line);
    this.close(false);
    // Pull-request comments repeat the line above or below the plan. Any other stands for a plan that is missing.
    for (const [counts, summary] of this.summaries.alone) {
      if (!this.summaries.ending.has(counts)) this.close(agrees(summary, this.current().changes));
    }
    return this.plans;
  }

  private readLine(line: string): void {
    if (line === '') return;
    const header = parseHeader(line);
    const opening = header ? undefined : parseOpening(line);
    if (header) return this.readResource(header);
    // Without a marker, it is HCL that was pasted beside the plan.
    if (opening && opening.action !== 'other') {
      return this.readBody({ ...opening, action: this.inDrift ? 'drift' : opening.action }, opening.isEmpty);
    }
    const summary = parseSummary(line);
    const actions = ACTIONS.exec(line);
    if (summary) this.readSummary(summary);
    else if (actions) {
      this.close(false);
      if (actions[1]) this.current().incomplete = 'errored';
      else this.current();
    } else if (NO_ACTIONS.test(line)) this.readNoActions(line);
    else if (DRIFT.test(line)) {
      this.close(false);
      this.current();
      this.inDrift = true;
    } else if (TARGETED.test(line)) {
      const plan = this.plans.at(-1);
      if (plan) plan.incomplete ??= 'targeted';
    } else if (ACTION_BLOCK.test(line) || line.includes('Changes to Outputs:')) this.afterResource = false;
    else if (this.afterResource && BODY_LINE.test(line)) {
      throw this.reader.error('looks like part of a resource, but the line that opens its block is missing');
    }
  }

  private current(): Plan {
    if (!this.open) {
      this.open = { name: this.output.name, form: 'text', changes: [] };
      this.plans.push(this.open);
    }
    return this.open;
  }

  /** Drift is the start of the plan that follows it, so it leaves that plan open. */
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
    this.close(this.current().changes.length === 0);
  }

  private readResource(header: Header): void {
    while (addRemark(header, this.reader.peek() ?? '')) this.reader.next();
    if (this.inDrift && header.action === 'no-op') header.action = 'drift';
    const opening = parseOpening(this.reader.peek() ?? '');
    if (opening?.type !== header.type) return this.add(header, { kind: 'object', entries: [], opaque: 'elided' }, true);
    this.reader.next();
    this.readBody({ ...header, createBeforeDestroy: opening.createBeforeDestroy }, opening.isEmpty);
  }

  private readBody(header: Header, isEmpty: boolean): void {
    const parser = new BodyParser(this.reader);
    const body: Container = isEmpty ? { kind: 'object', entries: [] } : parser.readResource();
    this.add(header, body, parser.damaged);
  }

  private add(header: Header, body: Container, damaged: boolean): void {
    const { address, type, action, reason, deposed, previousAddress, importing, createBeforeDestroy } = header;
    if (action === 'drift') return;
    const plan = this.current();
    const values = valuesOf(body, MARKER_OF_ACTION[action] ?? '~');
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
  if (plans.length > 1) plans.forEach((plan, index) => (plan.name += ` (plan ${index + 1})`));
  return plans;
}
