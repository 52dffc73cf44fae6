import { expiredAllow } from '../../rules/core/expired-allow.ts';
import { unusedAllow } from '../../rules/core/unused-allow.ts';
import type { Location } from '../../util/location.ts';
import { countVerdicts, type Finding, type JudgedResource, type Report } from '../report.ts';
import type { Allowance, Policy } from './policy.ts';

export interface Circumstances {
  /** YYYY-MM-DD in UTC. */
  today: string;
  /** Whether this linter runs a rule. An entry that is for the other linter is not unused. */
  runs: (rule: string) => boolean;
}

const SOURCES = { config: 'entry', comment: 'comment' };

export function reminder(rule: string, location: Location, message: string, help: string): Finding {
  return { rule, verdict: 'noise', level: 'warning', address: null, path: null, message, help, location };
}

function expiredReminder(allowance: Allowance): Finding {
  const message = `The allow ${SOURCES[allowance.by]} for ${allowance.subject} expired after ${allowance.expires}.`;
  return reminder(
    expiredAllow.id,
    allowance.location,
    message,
    'Fix what it allowed and delete it, or set a later date.',
  );
}

function unusedReminder(allowance: Allowance): Finding {
  const message = `The allow ${SOURCES[allowance.by]} for ${allowance.subject} matched nothing in this run.`;
  return reminder(unusedAllow.id, allowance.location, message, 'Correct it, or delete it if no other run needs it.');
}

/** A hazard is never hidden. */
export function withLevel(finding: Finding, { levels }: Pick<Policy, 'levels'>): Finding[] {
  const level = levels.get(finding.rule);
  if (level !== 'off') return [level ? { ...finding, level } : finding];
  return finding.verdict === 'hazard' ? [{ ...finding, level: 'warning' }] : [];
}

export const keyOf = ({ plan, address }: Finding | JudgedResource): string => JSON.stringify([plan, address]);

function acceptHazards(resources: JudgedResource[], findings: Finding[]): JudgedResource[] {
  const hazards = findings.filter(({ verdict }) => verdict === 'hazard');
  const accepted = new Set(hazards.map(keyOf));
  for (const hazard of hazards) if (!hazard.allowed && hazard.level !== 'warning') accepted.delete(keyOf(hazard));
  return resources.map((resource) =>
    accepted.has(keyOf(resource)) && !resource.accepted ? { ...resource, accepted: 'hazards' } : resource,
  );
}

/** Marks what the user accepts, and reports the allowances that are stale. It changes no verdict and no impact. */
export function applyPolicy(report: Report, policy: Policy, { today, runs }: Circumstances): Report {
  const hasExpired = ({ expires }: Allowance): boolean => expires !== undefined && expires < today;
  const live = policy.allowances.filter((allowance) => !hasExpired(allowance));
  const used = new Set<Allowance>();

  const findings = report.findings.flatMap((finding) => {
    const covering = live.filter((allowance) => allowance.rule === finding.rule && allowance.covers(finding));
    for (const allowance of covering) used.add(allowance);
    if (!covering[0]) return withLevel(finding, policy);
    const { by, reason, expires } = covering[0];
    return withLevel({ ...finding, allowed: { by, reason, expires } }, policy);
  });

  const reminders = [
    ...policy.allowances.filter(hasExpired).map(expiredReminder),
    ...live.filter((allowance) => !used.has(allowance) && runs(allowance.rule)).map(unusedReminder),
  ];
  const all = [...findings, ...reminders.flatMap((finding) => withLevel(finding, policy))];
  if (!report.resources) return { ...report, findings: all, summary: countVerdicts(all) };
  return { ...report, resources: acceptHazards(report.resources, findings), findings: all };
}
