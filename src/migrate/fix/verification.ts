// Two real plans, one from before the edits and one from after, tell whether only the false diffs have gone.
import { isDeepStrictEqual } from 'node:util';
import type { PlanContext } from '../../lint/plan/context.ts';
import { lintPlan } from '../../lint/plan/lint-plan.ts';
import { NOT_YET_KNOWN } from '../../lint/plan/secrets.ts';
import type { JudgedLine, JudgedResource } from '../../lint/report.ts';
import { listOf } from '../../rules/wording.ts';
import { planFromJson } from '../../terraform/plan-json.ts';
import { dottedPath, isUnder } from '../../util/attribute-path.ts';
import { InputError } from '../../util/errors.ts';
import { isZero, type JsonObject, objectIn } from '../../util/json.ts';
import type { LastingLine } from '../engine/checks/lasting-lines.ts';
import { VERIFICATION_RULE } from '../engine/checks/verification-plan.ts';
import { remarkOf, type Remarks, warningOf } from '../engine/report.ts';
import type { Instance } from '../engine/route.ts';
import type { FixSettings } from './cause.ts';
import type { Settled } from './settle.ts';

export interface Plans {
  before: string;
  after: string;
}

const MISJUDGED = 'tfpx misjudged this guest: please report it. Apply your pending edits, and run the command again.';

function read(json: string, context: PlanContext): { resources: Map<string, JudgedResource>; outputs: JsonObject } {
  const document = JSON.parse(json) as JsonObject;
  const plan = planFromJson(document, 'the verification plan');
  if (!plan) throw new InputError('The output of the verification plan is not a plan.');
  const changed = lintPlan(plan, context).resources.filter(({ action }) => action !== 'no-op' && action !== 'read');
  const outputs = Object.entries(objectIn(document.output_changes)).filter(
    ([, change]) => !isDeepStrictEqual(objectIn(change).actions, ['no-op']),
  );
  return { resources: new Map(changed.map((each) => [each.address, each])), outputs: Object.fromEntries(outputs) };
}

const nameOf = ({ path }: JudgedLine): string => path.replace(/\[\d+\]/g, '');

/** The lines that say something. The others come with any update. */
const linesOf = (resource: JudgedResource | undefined): JudgedLine[] =>
  (resource?.changes ?? []).filter(
    ({ before, after }) => after !== NOT_YET_KNOWN && !(isZero(before) && isZero(after)),
  );

const effectsOf = (resource: JudgedResource | undefined): string[] =>
  (resource?.effects ?? []).map(({ key }) => key).filter((key) => key !== 'bootdisk');

/** What one plan does to a resource, and the other does not. `isOpen` tells the lines that may differ. */
function onlyIn(
  one: JudgedResource | undefined,
  other: JudgedResource | undefined,
  isOpen: (name: string) => boolean,
): string[] {
  const isInOther = (line: JudgedLine): boolean =>
    linesOf(other).some((each) => nameOf(each) === nameOf(line) && isDeepStrictEqual(each.after, line.after));
  const lines = linesOf(one).filter((line) => line.verdict !== 'noise' && !isOpen(nameOf(line)) && !isInOther(line));
  return lines.map(({ path }) => path);
}

function compareResource(
  before: JudgedResource | undefined,
  after: JudgedResource | undefined,
  guest: Settled | undefined,
  lasting: string[],
  { drift = false }: FixSettings,
): string[] {
  const taken = [...(guest?.remedies.keys() ?? [])];
  // Blocks that come, go or move shift the lines of their neighbours. The effects still tell what those do.
  const shifted = [
    ...lasting,
    ...taken.filter(({ isBlock, isOrder }) => isBlock || isOrder).map(({ path }) => dottedPath(path)),
  ];
  const ended = [...shifted, ...taken.map(({ path }) => dottedPath(path))];
  const within = (places: string[]) => (name: string) => places.some((place) => isUnder(name, place));
  const [gone, added] = [onlyIn(before, after, within(ended)), onlyIn(after, before, within(shifted))];
  const [was, is] = [before?.action ?? 'no-op', after?.action ?? 'no-op'];
  const isReplacedNoMore = was === 'replace' && taken.length > 0 && (is === 'update' || is === 'no-op');
  if (was !== is && !(was === 'update' && is === 'no-op') && !isReplacedNoMore)
    return [`would ${is} it, and not ${was} it`.replaceAll('no-op', 'leave')];
  if (was === 'update' && !drift && lasting.length === 0) {
    // While an update stays, its lines tell of all but the numbered devices.
    const counts = (key: string): boolean => is === 'no-op' || /\d$/.test(key);
    const [old, now] = [effectsOf(before).filter(counts), effectsOf(after).filter(counts)];
    if (gone.length === 0) gone.push(...old.filter((key) => !now.includes(key)));
    if (added.length === 0) added.push(...now.filter((key) => !old.includes(key)));
  }
  return [
    ...(gone.length > 0 ? [`would no longer change ${listOf(gone, 6)}`] : []),
    ...(added.length > 0 ? [`would also change ${listOf(added, 6)}`] : []),
  ];
}

/** Once its drift is taken, a guest's plan may hold only what was left in it on purpose. */
function unforeseen(after: JudgedResource | undefined, { last }: Settled, lasting: string[]): string[] {
  if (after && after.action !== 'update') return last.replaces ? [] : [`would ${after.action} it`];
  const open = [...lasting, ...[...last.differences.map(({ path }) => path), ...last.unknown].map(dottedPath)];
  const added = onlyIn(after, undefined, (name) => open.some((place) => isUnder(name, place)));
  return added.length > 0 ? [`would still change ${listOf(added, 6)}`] : [];
}

/** Blocks if a real change has gone or come, and names each false diff that is left. `left` has what stays in the plan. */
export function judgePlans(
  plans: Plans,
  context: PlanContext,
  guests: Settled[],
  lasting: LastingLine[],
  settings: FixSettings,
  taken: ReadonlyMap<Instance, unknown> = new Map(),
): Remarks & { left: string[] } {
  const [before, after] = [read(plans.before, context), read(plans.after, context)];
  const result = { blockers: [], notes: [], left: [...after.resources.keys()] } as Remarks & { left: string[] };
  const byAddress = new Map(guests.map((guest) => [guest.first.site.instance.address, guest]));
  for (const address of new Set([...before.resources.keys(), ...after.resources.keys()])) {
    const [guest, planned] = [byAddress.get(address), after.resources.get(address)];
    const names = lasting.filter((line) => line.address === address).map(({ name }) => name);
    const faults =
      guest && taken.has(guest.first.site.instance)
        ? unforeseen(planned, guest, names)
        : compareResource(before.resources.get(address), planned, guest, names, settings);
    if (faults.length > 0 && !guest && taken.size > 0) {
      const message = `With the values that were taken, the plan ${faults.join(', and ')}.`;
      result.notes.push(warningOf('drift/follows', { message, help: 'Read that part of the next plan.' }, { address }));
    } else if (faults.length > 0) {
      const message = `After the edits, the plan ${faults.join(', and ')}.`;
      result.blockers.push(remarkOf(VERIFICATION_RULE, { message, help: MISJUDGED }, { address }));
    }
    const noise = linesOf(planned)
      .filter(({ verdict }) => verdict === 'noise')
      .map(({ path }) => path);
    // A replacement lists every value of the new guest.
    if (guest?.isHeld || planned?.action !== 'update' || (noise.length === 0 && planned.verdict !== 'noise')) continue;
    const message = `A false diff stays in the plan${noise.length > 0 ? `: ${listOf(noise, 6)}` : ''}.`;
    const help = 'tfpx lint-plan tells its cause, and what ends it.';
    result.notes.push(warningOf('fix/left', { message, help }, { address }));
  }
  for (const name of Object.keys(after.outputs).filter((each) => !(each in before.outputs))) {
    if (taken.size > 0) {
      const message = `With the values that were taken, the plan changes the output "${name}".`;
      result.notes.push(warningOf('drift/follows', { message, help: 'An apply stores it.' }));
      continue;
    }
    const message = `After the edits, the plan would change the output "${name}".`;
    result.blockers.push(
      remarkOf(VERIFICATION_RULE, {
        message,
        help: 'If that does no harm to what reads it, pass --no-verify, and apply the new output.',
      }),
    );
  }
  return result;
}
