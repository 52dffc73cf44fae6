import { isDeepStrictEqual } from 'node:util';
import type { PlanContext } from '../../../lint/plan/context.ts';
import { lintPlan } from '../../../lint/plan/lint-plan.ts';
import { readGuest } from '../../../providers/index.ts';
import { newestRelease } from '../../../providers/releases.ts';
import { isModelledGuest, providerOfType } from '../../../providers/resource-types.ts';
import type { Drive, Guest } from '../../../pve/guest.ts';
import { busOf } from '../../../pve/volumes.ts';
import { planFromJson } from '../../../terraform/plan-json.ts';
import type { ResourceChange } from '../../../terraform/plan.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { InputError } from '../../../util/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../util/json.ts';
import { remarkOf, type Remark } from '../report.ts';

export const VERIFICATION_RULE = 'core/rehearsal';

export interface VerifiedPlan {
  blockers: Remark[];
  /** How many guests the provider read, and for how many the drives were compared with the facts. */
  guests: number;
  compared: number;
  /** Outputs that differ only in addresses that a guest reports, as the state should hold them. */
  outputs: Map<string, JsonObject>;
}

const OTHERWISE =
  'If this change was pending before the upgrade, apply it or take it out first. Otherwise the migration is wrong for this guest: please report it.';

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

function judgeOutputs(document: JsonObject, result: VerifiedPlan): void {
  for (const [name, change] of Object.entries(isJsonObject(document.output_changes) ? document.output_changes : {})) {
    if (!isJsonObject(change) || isDeepStrictEqual(change.actions, ['no-op'])) continue;
    const planned = valueAt(document, ['planned_values', 'outputs', name]);
    if (isJsonObject(planned) && planned.type && withoutAddresses(change.before) === withoutAddresses(planned.value)) {
      result.outputs.set(name, {
        value: planned.value,
        type: planned.type,
        ...(planned.sensitive === true && { sensitive: true }),
      });
    } else
      result.blockers.push(
        remarkOf(VERIFICATION_RULE, { message: `The next plan would change the output "${name}".`, help: OTHERWISE }),
      );
  }
}

/** A verification plan is clean if it changes nothing, and hides no drive. */
export function judgeVerificationPlan(json: string, context: PlanContext): VerifiedPlan {
  const document = JSON.parse(json) as JsonObject;
  const plan = planFromJson(document, 'the rehearsal');
  if (!plan) throw new InputError('The rehearsal gave no plan.');
  const result: VerifiedPlan = { blockers: [], guests: 0, compared: 0, outputs: new Map() };
  const report = lintPlan(plan, context);
  for (const { address, action, impact, changes } of report.resources.filter(
    (resource) => resource.action !== 'no-op' && resource.action !== 'read',
  )) {
    const paths = changes.map(({ path }) => path).filter(Boolean);
    const message = `The next plan would ${action} it${action === 'update' ? ` (${paths.slice(0, 8).join(', ')})` : ''}; impact: ${impact}.`;
    const cause = report.findings.find((finding) => finding.address === address);
    result.blockers.push(
      remarkOf(
        VERIFICATION_RULE,
        { message: cause ? `${message} ${cause.message}` : message, help: OTHERWISE },
        { address },
      ),
    );
  }

  for (const change of plan.changes.filter(({ type, after }) => isModelledGuest(type) && after)) {
    const guest = readGuest(change.type, change.after ?? {}, newestRelease(providerOfType(change.type) ?? 'bpg'));
    const facts = context.facts?.get(guest.vmid ?? 0);
    result.guests++;
    if (facts) result.compared++;
    for (const { slot } of facts ? undeclaredDrives(change, guest, facts) : []) {
      const message = `The guest has a drive on ${slot} that the provider is not told of. A later update would take it away.`;
      result.blockers.push(remarkOf(VERIFICATION_RULE, { message, help: 'Declare it, and migrate again.' }, change));
    }
  }
  judgeOutputs(document, result);
  return result;
}
