import type { Impact } from '../pve/impact.ts';
import type { FixCommand } from '../rules/fix-command.ts';
import type { Verdict } from '../rules/verdict.ts';
import type { Action } from '../terraform/plan.ts';
import { isUnder } from '../util/attribute-path.ts';
import type { Json } from '../util/json.ts';
import type { Location } from '../util/location.ts';

/** Why a finding does not fail the run. */
export interface Allowed {
  by: 'config' | 'comment' | 'flag' | 'baseline';
  reason: string;
  /** The last day on which it holds, as YYYY-MM-DD in UTC. */
  expires?: string;
}

export interface Finding {
  rule: string;
  verdict: Verdict;
  /** Null for a finding about a whole plan or module. */
  address: string | null;
  path: string | null;
  message: string;
  help: string;
  /** The HCL that `help` asks for, where that takes several lines. */
  hcl?: string;
  /** The command that ends it, if one does. */
  fixCommand?: FixCommand;
  location: Location | null;
  /** The first release without it, such as `bpg@VERSION`. For a preview, a release of pulumi-proxmoxve. */
  fixedIn?: string;
  /** Which plan it is about. Set only when several were linted. */
  plan?: string;
  /** Set where the config file overrules `--fail-on`: an error fails the run, and a warning does not. */
  level?: 'error' | 'warning';
  allowed?: Allowed;
}

/** Resources that have the same line may share one object for it. */
export interface JudgedLine {
  readonly path: string;
  readonly verdict: Verdict;
  /** Null for a line that is real because no rule says otherwise. */
  readonly rule: string | null;
  /** A secret, a long text and what is not known yet are described in brackets. */
  readonly before: Json;
  readonly after: Json;
}

/** A key of a guest's configuration in Proxmox VE whose meaning an update changes, at once or at the next restart. */
export interface Effect {
  key: string;
  /** Null where the key is absent. */
  before: string | null;
  after: string | null;
}

export interface JudgedResource {
  address: string;
  action: Action;
  verdict: Verdict;
  impact: Impact;
  caveats: string[];
  changes: JudgedLine[];
  /** Only for an update of a VM or container. */
  effects?: Effect[];
  /** Which plan it is in. Set only when several were linted. */
  plan?: string;
  /** What the user accepts: every one of its hazards, or with `--allow` all that applying it does. */
  accepted?: 'hazards' | 'all';
}

/** The lowest release of a provider that ends the most findings, and is not known to harm guests. */
export interface Upgrade {
  release: string;
  /** How many findings it ends. */
  fixes: number;
}

/** What both linters give, and `--format json` prints. */
export interface Report {
  formatVersion: 1;
  /** Only `lint-plan` has them. */
  resources?: JudgedResource[];
  findings: Finding[];
  /** Counts resources, or findings where the report has no `resources`. */
  summary: Record<Verdict, number>;
  /** Only where a finding has `fixedIn`. One for each provider. */
  upgrades?: Upgrade[];
  /** The rules from plugins that made a finding, if any did. */
  ownRules?: { rule: string; summary: string }[];
}

export interface PlanReport extends Report {
  resources: JudgedResource[];
}

export function countVerdicts(items: readonly { verdict: Verdict }[]): Report['summary'] {
  const summary = { noise: 0, real: 0, hazard: 0 };
  for (const { verdict } of items) summary[verdict] += 1;
  return summary;
}

/** Whether a finding is the one that gave a line of its resource its verdict. */
export function isOnLine({ rule, path }: Finding, line: JudgedLine): boolean {
  return line.rule === rule && (path === null || isUnder(line.path, path));
}

export function planReport(resources: JudgedResource[], findings: Finding[]): PlanReport {
  return { formatVersion: 1, resources, findings, summary: countVerdicts(resources) };
}

export const FAIL_LEVELS = ['hazard', 'restart', 'noise', 'never'] as const;
export type FailLevel = (typeof FAIL_LEVELS)[number];

export function findingFails({ verdict, level, allowed }: Finding, failOn: FailLevel): boolean {
  if (failOn === 'never' || allowed) return false;
  if (level) return level === 'error';
  return verdict === 'hazard' || (verdict === 'noise' && failOn === 'noise');
}

export function isDisruptive({ impact }: JudgedResource): boolean {
  return impact !== 'none' && impact !== 'change';
}

/** Noise fails through its findings, which can be allowed one by one. */
export function resourceFails(resource: JudgedResource, failOn: FailLevel): boolean {
  if (failOn === 'never' || resource.accepted === 'all') return false;
  // A loss or a failure is the hazard's own impact, but a restart may come from any other line.
  if (resource.accepted === 'hazards') return failOn !== 'hazard' && resource.impact === 'restart';
  return resource.verdict === 'hazard' || (failOn !== 'hazard' && isDisruptive(resource));
}

/** Each level fails on all that the levels before it fail on. */
export function fails({ resources = [], findings }: Report, failOn: FailLevel): boolean {
  return (
    findings.some((finding) => findingFails(finding, failOn)) ||
    resources.some((resource) => resourceFails(resource, failOn))
  );
}
