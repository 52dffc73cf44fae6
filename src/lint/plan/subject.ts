import { withoutOwnKey } from '../../hcl/address.ts';
import { predict, PROVIDERS } from '../../providers/index.ts';
import { Prediction } from '../../providers/prediction.ts';
import type { Release } from '../../providers/releases.ts';
import { guestKindOf } from '../../providers/resource-types.ts';
import type { ClusterFacts, GuestFacts } from '../../pve/facts.ts';
import type { Guest } from '../../pve/guest.ts';
import type { Change, ProviderChange, Side } from '../../rules/change.ts';
import type { Claim } from '../../rules/rule.ts';
import type { Verdict } from '../../rules/verdict.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { marksAt } from '../../terraform/marks.ts';
import type { Action, Plan, ResourceChange } from '../../terraform/plan.ts';
import type { ResourceConfig } from '../../terraform/resource-config.ts';
import { isWithin, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import type { JsonObject } from '../../util/json.ts';
import type { Claims } from './claims.ts';
import type { PlanContext } from './context.ts';
import { changedLines } from './lines.ts';
import { formatValue, NOT_YET_KNOWN, type PlanSecrets } from './secrets.ts';

/** What all the changes of one plan share. */
export interface Scope extends PlanContext {
  plan: Plan;
  secrets: PlanSecrets;
}

/** What is known of one change under any release. */
export type Evidence = Pick<Change, 'resource' | 'lines' | 'config' | 'blockAddress'>;

export function evidenceOf(resource: ResourceChange, foreign: boolean, { configOf }: Scope): Evidence {
  const { address } = resource;
  const lines = changedLines(resource, foreign);
  return { resource, lines, config: configOf?.(address), blockAddress: withoutOwnKey(address) };
}

/** The engine's side of `Change`. It works out nothing until a rule asks. */
export class Subject implements Change {
  readonly resource: ResourceChange;
  readonly lines: readonly Line[];
  readonly config: ResourceConfig | undefined;
  readonly type: string;
  readonly action: Action;
  readonly before: JsonObject;
  readonly after: JsonObject;
  readonly plan: Plan;
  readonly guestKind: Guest['kind'] | undefined;
  /** The lines, by top-level attribute. */
  readonly touched: Map<unknown, Line[]>;
  private predicted?: Prediction;

  constructor(
    private readonly evidence: Evidence,
    readonly release: Release | undefined,
    private readonly scope: Scope,
    readonly claims: Claims,
  ) {
    const { resource, lines, config } = evidence;
    this.resource = resource;
    this.lines = lines;
    this.config = config;
    this.type = resource.type;
    this.action = resource.action;
    this.before = resource.before ?? {};
    this.after = resource.after ?? {};
    this.plan = scope.plan;
    this.guestKind = guestKindOf(resource.type, resource.before ?? resource.after);
    this.touched = groupBy(lines, (line) => line.path[0]);
  }

  get blockAddress(): string {
    return this.evidence.blockAddress;
  }

  get facts(): GuestFacts | undefined {
    const vmid = this.scope.facts && this.vmid('before');
    return vmid === undefined ? undefined : this.scope.facts?.get(vmid);
  }

  get cluster(): ClusterFacts | undefined {
    return this.scope.facts;
  }

  linesAt(...path: AttributePath): readonly Line[] {
    if (path.length === 0) return this.lines;
    const lines = this.touched.get(path[0]) ?? [];
    return path.length === 1 ? lines : lines.filter((line) => isWithin(line.path, path));
  }

  get prediction(): Prediction {
    return (this.predicted ??= predict(this as ProviderChange));
  }

  get hasHazard(): boolean {
    return this.claims.hasHazard;
  }

  vmid(side: Side): number | undefined {
    return this.guestKind && this.release && PROVIDERS[this.release.provider]?.vmidOf(this[side]);
  }

  isUnknown(path: AttributePath): boolean {
    return marksAt(this.resource.afterUnknown, path) === true;
  }

  verdictOf(line: Line): Verdict | undefined {
    return this.claims.on(line)?.verdict;
  }

  claimOn(line: Line): Claim | undefined {
    return this.claims.on(line)?.claim;
  }

  show(side: Side, path: AttributePath): string {
    if (side === 'after' && this.isUnknown(path)) return NOT_YET_KNOWN;
    const { beforeSensitive, afterSensitive } = this.resource;
    const value = valueAt(this[side], path) ?? null;
    return formatValue(this.scope.secrets.shownAt(path, value, !this.release, beforeSensitive, afterSensitive));
  }
}
