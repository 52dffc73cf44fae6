import type { Impact, Verdict } from '../rules/verdict.ts';
import type { Action } from '../terraform/plan.ts';
import type { Location } from '../util/location.ts';

export interface Finding {
  rule: string;
  verdict: Verdict;
  /** Null for a finding about a whole plan or module. */
  address: string | null;
  path: string | null;
  message: string;
  help: string;
  location: Location | null;
  /** Which plan it is about. Set only when several were linted. */
  plan?: string;
}

export interface JudgedLine {
  path: string;
  verdict: Verdict;
  /** Null for a line that is real because no rule says otherwise. */
  rule: string | null;
}

export interface JudgedResource {
  address: string;
  action: Action;
  verdict: Verdict;
  impact: Impact;
  caveats: string[];
  changes: JudgedLine[];
  /** Which plan it is in. Set only when several were linted. */
  plan?: string;
}

/** What both linters give, and `--format json` prints. */
export interface Report {
  formatVersion: 1;
  /** Only `lint-plan` has them. */
  resources?: JudgedResource[];
  findings: Finding[];
  /** Counts resources, or findings where the report has no `resources`. */
  summary: Record<Verdict, number>;
}

export interface PlanReport extends Report {
  resources: JudgedResource[];
}

export function countVerdicts(items: readonly { verdict: Verdict }[]): Report['summary'] {
  const summary = { noise: 0, real: 0, hazard: 0 };
  for (const { verdict } of items) summary[verdict] += 1;
  return summary;
}

export function planReport(resources: JudgedResource[], findings: Finding[]): PlanReport {
  return { formatVersion: 1, resources, findings, summary: countVerdicts(resources) };
}

export const FAIL_LEVELS = ['hazard', 'restart', 'noise', 'never'] as const;
export type FailLevel = (typeof FAIL_LEVELS)[number];

/** Each level fails on all that the levels before it fail on. */
export function fails({ resources = [], findings }: Report, level: FailLevel): boolean {
  if (level === 'never') return false;
  const has = (verdict: Verdict): boolean => [...resources, ...findings].some((item) => item.verdict === verdict);
  if (has('hazard')) return true;
  if (level === 'hazard') return false;
  return (
    resources.some(({ impact }) => impact !== 'none' && impact !== 'change') || (level === 'noise' && has('noise'))
  );
}
