import { UNKNOWN_TEXT } from '../terraform/marks.ts';
import { apply, type Outcome } from '../pve/apply.ts';
import { isDrive, isNic, pathsAt, PLACEMENT_KEYS, textAt, type GuestConfig } from '../pve/config.ts';
import { diffConfigs, type Difference } from '../pve/diff.ts';
import { configOfFacts, type GuestFacts } from '../pve/facts.ts';
import type { Drive, Nic } from '../pve/guest.ts';
import { worseImpact, type Impact } from '../pve/impact.ts';
import type { Line } from '../terraform/changed-line.ts';
import { dottedPath, isWithin, type AttributePath } from '../util/attribute-path.ts';
import { groupBy } from '../util/group.ts';
import type { JsonObject } from '../util/json.ts';
import { remembered } from '../util/memo.ts';
import { merged } from '../util/merge.ts';
import { Edit, isExact } from './edit.ts';
import type { NamedField, Part } from './fields.ts';
import type { PlannedChange, Provider, Update, UpdateInput } from './provider.ts';

/** The length of `disks[0].scsi[0].scsi1[0]`. In Telmate's tree, a drive has the whole block of its slot. */
const SLOT_DEPTH = 6;

/** One way to play an update through. */
interface Run extends UpdateInput {
  update: Update;
  outcome: Outcome;
  /** What differs once the update is made, if nothing stops it. */
  intended: Difference[];
}

const isBlankOnBothSides = (line: Line): boolean =>
  isExact(line) && line.path.length === 1 && (line.before ?? '') === '' && (line.after ?? '') === '';

export const isDriveDifference = (each: Difference): each is Difference<Drive> => isDrive(each.before ?? each.after);
const isNicDifference = (each: Difference): each is Difference<Nic> => isNic(each.before ?? each.after);

function impactOf({ outcome }: Run, effects: readonly Difference[]): Impact {
  if (outcome.lost.length > 0) return 'loss';
  if (outcome.refusal) return 'fail';
  if (outcome.restart) return 'restart';
  return outcome.held.length > 0 || effects.some(({ key }) => !outcome.reverted.includes(key)) ? 'change' : 'none';
}

/**
 * What applying a change does to its guest: `apply(config, update(change))`. Rules explain what it finds.
 * The lines are judged on the guest as the plan has it, so that facts which are out of date cannot make one noise.
 */
export class Prediction {
  readonly edit: Edit;
  /** What the plan's lines change, if nothing stops the update. Devices are paired by slot or number, not by position. */
  readonly differences: readonly Difference[];
  /** What changes with no line to show it. */
  readonly hidden: Difference[] = [];
  /** The lines that leave the guest as it is. */
  readonly idle = new Set<Line>();
  /** What the guest has, and what becomes of it: by the guest facts, if there are any. */
  readonly current: GuestConfig;
  readonly outcome: Outcome;
  /** What differs in `outcome`. */
  readonly effects: readonly Difference[];
  readonly impact: Impact;

  private readonly byPlan: Run;
  private readonly linesByAttribute: Map<unknown, Line[]>;
  private readonly fieldsByPath = new Map<AttributePath, NamedField | undefined>();
  private askedFor?: Difference[];
  private unsentLines?: Set<Line>;

  constructor(
    private readonly change: PlannedChange,
    private readonly provider: Provider,
  ) {
    const edit = (this.edit = new Edit(change, provider));
    this.linesByAttribute = groupBy(change.lines, ({ path }) => path[0]);
    const touched = this.partsOf(
      change.lines.filter((line) => !isBlankOnBothSides(line)).map(({ path }) => String(path[0])),
    );
    const open = edit.lines.every(isExact) ? [] : [...touched].filter((part) => this.hidesLayout(part, edit.after));
    for (const part of open) touched.delete(part);

    this.byPlan = this.runByPlan(touched);
    const undecided = edit.hidesValues || !edit.lines.every(isExact) ? this.undecidedDevices() : [];
    this.differences = [...this.byPlan.intended, ...undecided];
    const byFacts = change.facts && change.action === 'update' ? this.runByFacts(change.facts) : undefined;
    const effective = this.effectiveLines(byFacts);
    for (const part of open) for (const line of this.linesIn(part)) effective.add(line);

    const effectsOf = ({ current, outcome, intended }: Run): Difference[] =>
      outcome.refusal || outcome.dropped.length > 0 ? diffConfigs(current, outcome.config) : intended;
    const impact = (run: Run): Impact => impactOf(run, effectsOf(run));
    // From plan text, the facts' run lacks the blocks that only the text shows.
    const trustsPlan =
      !byFacts || (edit.hidesValues && worseImpact(impact(byFacts), impact(this.byPlan)) !== impact(byFacts));
    const run = trustsPlan ? this.byPlan : byFacts;
    ({ current: this.current, outcome: this.outcome } = run);
    this.effects = effectsOf(run);

    let isOpen = open.length + undecided.length + (run.update.undecided?.length ?? 0) > 0;
    for (const line of change.lines) {
      const fate = effective.has(line) && isExact(line) ? 'changes' : this.fateOf(line);
      if (fate === 'idle') this.idle.add(line);
      isOpen ||= fate === 'open';
    }
    // A new guest does get what an update would not send.
    for (const line of change.action === 'update' ? [] : this.unsent)
      if (line.forcesReplacement) this.idle.delete(line);
    this.impact = worseImpact(impact(run), isOpen ? 'change' : 'none');
  }

  get drives(): Difference<Drive>[] {
    return this.differences.filter(isDriveDifference);
  }

  get nics(): Difference<Nic>[] {
    return this.differences.filter(isNicDifference);
  }

  /** What the new values describe otherwise than the old ones, whether or not the provider sends it. */
  get asked(): readonly Difference[] {
    const { current, asked, parts } = this.byPlan;
    const isCompared = ({ key }: Difference): boolean => parts.has(this.edit.fields.partWithKey(key) as Part);
    return (this.askedFor ??= diffConfigs(current, asked).filter(isCompared));
  }

  /** The idle lines that ask for something new, which never reaches the guest. */
  get unsent(): ReadonlySet<Line> {
    return (this.unsentLines ??= new Set(
      this.idle.size === 0
        ? []
        : this.asked.flatMap((each) => this.linesOf(each).filter((line) => this.idle.has(line))),
    ));
  }

  /**
   * The lines that make a difference, or only that of `fields`.
   * In a list that shifts, a removed device has the lines at its old index, and any other those at its new one.
   */
  linesOf(difference: Difference, fields: readonly string[] = [...difference.fields, ...difference.undecided]): Line[] {
    const { key, before, after } = difference;
    const [oldPaths, newPaths] = [pathsAt(this.byPlan.current, key), pathsAt(this.byPlan.asked, key)];
    // One attribute's drive may be written over another's.
    const sent = typeof after === 'object' ? after.path : undefined;
    if (sent && !newPaths.some(([name]) => name === sent[0])) newPaths.push(sent);
    const isDevice = typeof (before ?? after) === 'object';
    const isRemoved = isDevice && !after && oldPaths.length > 0;
    const own = this.linesOfKey(key, newPaths.length > 0 && !isRemoved ? newPaths : oldPaths);
    if (isDevice && (!before || !after)) return own;
    const telling = fields.includes('kind') ? [] : this.linesOfFields(own, fields, isDevice);
    return telling.length > 0 ? telling : [...new Set([...own, ...this.linesOfKey(key, oldPaths)])];
  }

  private linesOfFields(lines: Line[], fields: readonly string[], isDevice: boolean): Line[] {
    return lines.filter((line) => {
      const option = this.fieldOf(line)?.option;
      return option === undefined ? !isDevice : fields.includes(option);
    });
  }

  /** An empty block has one line, which may stand for a block around it too. */
  private linesOfKey(key: string, paths: AttributePath[]): Line[] {
    const part = this.edit.fields.partWithKey(key);
    const blocks = paths.map((path) => path.slice(0, SLOT_DEPTH));
    return (part ? this.linesIn(part) : []).filter((line) => {
      const field = this.fieldOf(line);
      if (field?.key) return field.key === key;
      if (blocks.length === 0) return !field && typeof part?.keys === 'string';
      return blocks.some((block) => isWithin(line.path, block) || isWithin(block, line.path));
    });
  }

  private linesIn({ attributes }: Part): Line[] {
    return attributes.flatMap((name) => this.linesByAttribute.get(name) ?? []);
  }

  private fieldOf({ path }: Line): NamedField | undefined {
    return remembered(this.fieldsByPath, path, () => this.edit.fields.at(dottedPath(path)));
  }

  private partsOf(attributes: readonly string[]): Set<Part> {
    const parts = new Set<Part>();
    for (const name of attributes) for (const part of this.edit.fields.partsOf(name)) parts.add(part);
    return parts;
  }

  private hidesLayout({ attributes }: Part, values: JsonObject): boolean {
    return attributes.some((name) => this.edit.fields.hidesLayout(values[name], name));
  }

  private play(input: UpdateInput): Run {
    const { current: config, facts } = input;
    const update = this.provider.update(input);
    const outcome = apply({ config, facts }, update.calls);
    const unhindered =
      outcome.refusal || outcome.dropped.length > 0 ? apply({ config, facts }, update.calls, true) : outcome;
    return merged(input, { update, outcome, intended: diffConfigs(config, unhindered.config) });
  }

  /** Only the parts that play a role are read, which keeps a large plan quick. */
  private runByPlan(touched: ReadonlySet<Part>): Run {
    const { edit, change } = this;
    const { read, resent, isUnread } = this.provider.context(edit);
    const parts = new Set([
      ...touched,
      ...[...this.partsOf(resent)].filter((part) => !this.hidesLayout(part, edit.after)),
    ]);
    const current = edit.fields.read(edit.before, 'stored', new Set([...parts, ...this.partsOf(read)]));
    const actual = change.facts && configOfFacts(change.facts);
    for (const part of parts) {
      if (typeof part.keys !== 'string' || !((part.unread && actual) || isUnread?.(part))) continue;
      current.entries.set(part.keys, actual ? (actual.entries.get(part.keys) ?? '') : UNKNOWN_TEXT);
    }
    if (actual && !textAt(current, 'status')) current.entries.set('status', textAt(actual, 'status') ?? '');
    return this.play({ edit, current, asked: edit.fields.read(edit.after, 'planned', parts), parts });
  }

  private runByFacts(facts: GuestFacts): Run {
    const { edit } = this;
    const [current, stored] = [configOfFacts(facts), edit.fields.read(edit.before, 'stored')];
    for (const key of PLACEMENT_KEYS)
      if (!current.entries.has(key)) current.entries.set(key, textAt(stored, key) ?? '');
    // PVE shows no password, so it is taken to be the one in state.
    const password = textAt(stored, 'cipassword');
    if (password && current.entries.has('cipassword')) current.entries.set('cipassword', password);
    const isKnown = (part: Part): boolean =>
      part.attributes.some((name) => edit.whole[name] !== undefined) && !this.hidesLayout(part, edit.whole);
    const parts = new Set(edit.fields.parts.filter(isKnown));
    return this.play({ edit, current, asked: edit.fields.read(edit.whole, 'planned', parts), parts, facts });
  }

  /** Where a value is unknown on both sides, the provider finds nothing to send, and the device may differ all the same. */
  private undecidedDevices(): Difference[] {
    const decided = new Set(this.byPlan.intended.map(({ key }) => key));
    return this.asked
      .filter(({ key, before, undecided }) => undecided.length > 0 && typeof before === 'object' && !decided.has(key))
      .map((difference) => ({ ...difference, fields: [] }));
  }

  private effectiveLines(byFacts: Run | undefined): Set<Line> {
    const effective = new Set<Line>();
    const explained = new Set<string>();
    const take = (key: string, lines: Line[]): void => {
      for (const line of lines) effective.add(line);
      if (lines.length > 0) explained.add(key);
    };
    for (const difference of this.differences) take(difference.key, this.linesOf(difference));
    const { current, outcome, intended } = byFacts ?? this.byPlan;
    // The balloon's meaning follows the memory, so only its own text shows whether it was edited.
    const [oldBalloon, newBalloon] = [textAt(current, 'balloon'), textAt(outcome.config, 'balloon')];
    if (oldBalloon === newBalloon) explained.add('balloon');
    else if (oldBalloon && newBalloon) take('balloon', this.linesOfKey('balloon', []));

    for (const difference of intended) {
      const { key, before, after, fields } = difference;
      if (explained.has(key)) continue;
      const own = this.linesOfKey(key, pathsAt(this.byPlan.asked, key));
      take(key, this.linesOfFields(own, fields, typeof (before ?? after) === 'object'));
      if (!explained.has(key)) this.hidden.push(difference);
    }
    return effective;
  }

  /** For a line that makes no known difference. An `open` one may make one that is not known. */
  private fateOf(line: Line): 'idle' | 'open' | 'changes' {
    const field = this.fieldOf(line);
    const role = field?.role;
    if (!isExact(line)) return role === 'read-only' || role === 'provider' ? 'changes' : 'open';
    if (!field)
      return typeof line.path.at(-1) === 'number' && this.edit.fields.firstIn(dottedPath(line.path)) ? 'idle' : 'open';
    if (role === undefined || role === 'read-only' || role === 'provider' || !this.edit.lines.includes(line))
      return 'idle';
    if (role === 'create' && !line.before && !line.after) return 'idle';
    return role === 'outside' ? 'open' : 'changes';
  }
}
