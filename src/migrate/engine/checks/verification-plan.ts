import { isDeepStrictEqual } from 'node:util';
import { parseAddress } from '../../../hcl/address.ts';
import type { PlanContext } from '../../../lint/plan/context.ts';
import { lintPlan } from '../../../lint/plan/lint-plan.ts';
import { releasesIn } from '../../../lint/releases.ts';
import type { JudgedResource } from '../../../lint/report.ts';
import { changedLines } from '../../../lint/plan/lines.ts';
import { readGuest } from '../../../providers/index.ts';
import { newestRelease } from '../../../providers/releases.ts';
import { isModelledGuest, providerOfType } from '../../../providers/resource-types.ts';
import type { Drive, Guest } from '../../../pve/guest.ts';
import { busOf } from '../../../pve/volumes.ts';
import { planFromJson } from '../../../terraform/plan-json.ts';
import type { Line } from '../../../terraform/changed-line.ts';
import type { Plan, ResourceChange } from '../../../terraform/plan.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { InputError } from '../../../util/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../util/json.ts';
import type { Selection } from '../only.ts';
import { remarkOf, type Remark } from '../report.ts';
import type { LastingLine } from './lasting-lines.ts';

export const VERIFICATION_RULE = 'core/rehearsal';

export interface VerifiedPlan {
  blockers: Remark[];
  /** The addresses of the expected changes that it has. */
  remaining: string[];
  /** How many guests the provider read, and for how many the drives were compared with the facts. */
  guests: number;
  compared: number;
  /** Outputs that differ only in addresses that a guest reports, as the state should hold them. */
  outputs: Map<string, JsonObject>;
}

/** What may be in the plan through no fault of the migration. */
export interface Expected {
  lasting?: LastingLine[];
  /** Whether a resource was left on its provider, and so keeps its false diffs. */
  only?: Pick<Selection, 'stays'>;
  /** The way out of any other change. */
  otherwise?: string;
}

const LEFT_BEHIND = 'It stays on its provider. Apply that change or take it out first, or name it with --only too.';
const OTHERWISE =
  'If this change was pending before the upgrade, apply it or take it out first. Otherwise the migration is wrong for this guest: please report it.';

function isLeftBy(only: Expected['only'], text: string): boolean {
  const address = only && parseAddress(text);
  return address !== undefined && only?.stays(address) === true;
}

/** Telmate deletes any drive that it is not told of, and bpg any disk. An empty plan shows neither. */
function undeclaredDrives(change: ResourceChange, guest: Guest, facts: Guest): Drive[] {
  const isTelmate = providerOfType(change.type) === 'telmate';
  return [...facts.drives.values()].filter(({ slot, kind }) => {
    const declared = guest.drives.get(slot)?.kind;
    return (
      busOf(slot) && (isTelmate || kind === 'disk' || kind === 'host') && declared !== kind && declared !== 'ignored'
    );
  });
}

const withoutAddresses = (value: Json | undefined): string =>
  JSON.stringify(value ?? null).replace(/\b(\d{1,3}\.){3}\d{1,3}\b/g, '');

/** Whether two values differ only where the new one is not known yet. */
function agreesWhereKnown(before: Json | undefined, after: Json | undefined, unknown: Json | undefined): boolean {
  if (unknown === true) return true;
  if (!unknown || typeof unknown !== 'object') return isDeepStrictEqual(before, after);
  const keys = [before, after, unknown].flatMap((value) =>
    value && typeof value === 'object' ? Object.keys(value) : [],
  );
  const at = (value: Json | undefined, key: string): Json | undefined => (value as JsonObject | undefined)?.[key];
  return keys.every((key) => agreesWhereKnown(at(before, key), at(after, key), at(unknown, key)));
}

function judgeOutputs(
  document: JsonObject,
  { lasting = [], otherwise = OTHERWISE }: Expected,
  result: VerifiedPlan,
): void {
  for (const [name, change] of Object.entries(isJsonObject(document.output_changes) ? document.output_changes : {})) {
    if (!isJsonObject(change) || isDeepStrictEqual(change.actions, ['no-op'])) continue;
    const isOpen =
      (lasting.length > 0 || result.remaining.length > 0) &&
      agreesWhereKnown(change.before, change.after, change.after_unknown);
    if (isOpen || lasting.some(({ address }) => address === `output.${name}`)) {
      result.remaining.push(`output.${name}`);
      continue;
    }
    const planned = valueAt(document, ['planned_values', 'outputs', name]);
    if (isJsonObject(planned) && planned.type && withoutAddresses(change.before) === withoutAddresses(planned.value)) {
      result.outputs.set(name, {
        value: planned.value,
        type: planned.type,
        ...(planned.sensitive === true && { sensitive: true }),
      });
    } else
      result.blockers.push(
        remarkOf(VERIFICATION_RULE, { message: `The next plan would change the output "${name}".`, help: otherwise }),
      );
  }
}

/** Whether a change is no more than what a `timestamp()` or its like brings with it, here or in what this one reads. */
function isLasting(
  { address, action, impact, verdict }: JudgedResource,
  change: ResourceChange,
  lasting: LastingLine[],
): boolean {
  const isProxmox = providerOfType(change.type) !== undefined;
  if (lasting.length === 0 || !(action === 'update' || (action === 'replace' && !isProxmox))) return false;
  if (isProxmox && (impact === 'fail' || impact === 'loss')) return false;
  const names = lasting.filter((line) => line.address === address).map(({ name }) => name);
  const lines = changedLines(change, !isProxmox);
  const isExplained = ({ path, unknown, before, after }: Line): boolean =>
    unknown || (before ?? '') === (after ?? '') || names.includes(String(path[0]));
  return (names.length > 0 || verdict !== 'noise') && lines.length > 0 && lines.every(isExplained);
}

function judgeResources(
  plan: Plan,
  context: PlanContext,
  { lasting = [], only, otherwise = OTHERWISE }: Expected,
  result: VerifiedPlan,
): void {
  const report = lintPlan(plan, context);
  const planned = new Map(plan.changes.map((change) => [change.address, change]));
  for (const resource of report.resources.filter(({ action }) => action !== 'no-op' && action !== 'read')) {
    const { address, action, impact, changes, verdict } = resource;
    const change = planned.get(address);
    const isLeft = isLeftBy(only, address);
    if (change && (isLasting(resource, change, lasting) || (isLeft && action === 'update' && verdict === 'noise'))) {
      result.remaining.push(address);
      continue;
    }
    const paths = changes.map(({ path }) => path).filter(Boolean);
    const message = `The next plan would ${action} it${action === 'update' ? ` (${paths.slice(0, 8).join(', ')})` : ''}; impact: ${impact}.`;
    const own = lasting.find((line) => line.address === address && action !== 'update')?.note;
    const cause = own ?? report.findings.find((finding) => finding.address === address);
    const known = own?.help ?? (isLeft ? LEFT_BEHIND : undefined);
    result.blockers.push(
      remarkOf(
        VERIFICATION_RULE,
        { message: cause ? `${message} ${cause.message}` : message, help: known ?? otherwise },
        { address, location: own?.location },
      ),
    );
  }
}

/** A verification plan is clean if it changes nothing but what is `expected`, and hides no drive. */
export function judgeVerificationPlan(json: string, context: PlanContext, expected: Expected = {}): VerifiedPlan {
  const document = JSON.parse(json) as JsonObject;
  const plan = planFromJson(document, 'the verification plan');
  if (!plan) throw new InputError('The output of the verification plan is not a plan.');
  const result: VerifiedPlan = { blockers: [], remaining: [], guests: 0, compared: 0, outputs: new Map() };
  judgeResources(plan, context, expected, result);

  for (const change of plan.changes.filter(({ type, after }) => isModelledGuest(type) && after)) {
    if (isLeftBy(expected.only, change.address)) continue;
    const provider = providerOfType(change.type) ?? 'bpg';
    const release = releasesIn(provider, context.locked)[0] ?? newestRelease(provider);
    const guest = readGuest(change.type, change.after ?? {}, release);
    const facts = context.facts?.get(guest.vmid ?? 0);
    result.guests++;
    if (facts) result.compared++;
    for (const { slot } of facts ? undeclaredDrives(change, guest, facts) : []) {
      const message = `The guest has a drive on ${slot} that the provider is not told of. A later update would take it away.`;
      result.blockers.push(remarkOf(VERIFICATION_RULE, { message, help: 'Declare it, and migrate again.' }, change));
    }
  }
  judgeOutputs(document, expected, result);
  return result;
}
