import { BPG_CONTAINER, BPG_VM } from '../providers/bpg/values.ts';
import type { ProviderName } from '../providers/releases.ts';
import type { Span } from '../providers/span.ts';
import { CONTAINER_TYPE, GUEST_TYPES, VM_TYPE } from '../providers/telmate/device-fields.ts';
import type { Impact } from '../pve/impact.ts';
import type { Line } from '../terraform/changed-line.ts';
import type { Action, Plan } from '../terraform/plan.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import type { Change, ProviderChange } from './change.ts';
import type { ConfigReporter, ConfiguredResource } from './config-contract.ts';
import type { Phrase } from './phrase.ts';
import type { Verdict } from './verdict.ts';

/** A rule's statement about some lines, or about the resource if it names none. */
export interface Claim {
  /** A claim on an empty list of lines is dropped. */
  lines?: readonly Line[];
  /** Where the finding points. By default, the path that its lines share. */
  path?: AttributePath;
  /** What is happening, and why. Values go through `Change.show`. */
  message: Phrase;
  /** What to do about it. */
  help: Phrase;
  /** HCL of several lines that `help` asks for. It comes from old-values.ts. */
  hcl?: string;
  /** The guest has something that the HCL leaves out or understates, so `tfpx fix --drift` ends this. */
  isUndeclared?: boolean;
  /** `tfpx fix` leaves these lines, although they are noise. */
  outlastsFix?: true;
  /** The provider's first release in which this does not happen. By default, the rule's. */
  fixedIn?: string;
  /** Earlier rules whose claims on the same lines this one takes the place of, because it knows the cause better. */
  supersedes?: readonly string[];
}

export type Advice = Pick<Claim, 'help' | 'hcl'>;

/** A line that no rule claims is real. The worst claim on a line wins, and so does the worst impact. */
export interface PlanReporter {
  noise(claim: Claim): void;
  real(claim: Claim): void;
  hazard(claim: Claim): void;
  /** For what the prediction does not cover: it knows the impact of updating a guest. */
  impact(impact: Impact): void;
  /** Something that only the cluster could tell. It raises neither verdict nor impact. */
  caveat(text: Phrase): void;
}

interface RuleBase {
  /** `<folder>/<file name>`. Its page is `docs/rules/<id>.md`. */
  id: string;
  /** One sentence, for `tfpx rules`. */
  summary: string;
  /** Resource types. By default, all. */
  types?: readonly string[];
  /** By default, `update` and `replace`. */
  actions?: readonly Action[];
  /** `checkPlan` runs only if a line lies under one of these top-level attributes. Other actions have no lines, and skip this test. */
  attributes?: readonly string[];
  /**
   * A rule sees only the claims of earlier stages, so its place in a list means nothing. By default it explains lines by
   * one cause. An `unexplained` rule takes the lines that are left, and a `summary` builds on all verdicts.
   */
  stage?: 'unexplained' | 'summary';
  /** For `lint-config`. Runs on each instance of a Proxmox resource, whatever `actions` and `attributes` say. */
  checkConfig?(resource: ConfiguredResource, report: ConfigReporter): void;
}

/** A rule for the resources of any provider. */
export interface CoreRule extends RuleBase {
  provider?: undefined;
  fixedIn?: undefined;
  /** For one with no check, which src/lint/policy reports: only `lint-plan` does. */
  needsPlan?: true;
  /** Runs once for a plan, for what is true of no one resource. */
  checkWholePlan?(plan: Plan, report: Pick<PlanReporter, Verdict>): void;
  checkPlan?(change: Change, report: PlanReporter): void;
}

export interface ProviderRule extends RuleBase {
  provider: ProviderName;
  /** The first and last release for which the rule holds. */
  releases?: Span;
  /** The release that ends all its findings. The end of `releases` may not: the HCL may then be refused. */
  fixedIn?: string;
  checkPlan?(change: ProviderChange, report: PlanReporter): void;
}

export type Rule = CoreRule | ProviderRule;

// The resources that a provider's rule is for.
export const TELMATE_VMS = { provider: 'telmate', types: [VM_TYPE] } as const;
export const TELMATE_CONTAINERS = { provider: 'telmate', types: [CONTAINER_TYPE] } as const;
export const TELMATE_GUESTS = { provider: 'telmate', types: GUEST_TYPES } as const;
export const BPG_VMS = { provider: 'bpg', types: [BPG_VM] } as const;
export const BPG_CONTAINERS = { provider: 'bpg', types: [BPG_CONTAINER] } as const;
export const BPG_GUESTS = { provider: 'bpg', types: [BPG_VM, BPG_CONTAINER] } as const;
