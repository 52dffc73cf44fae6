import { isPredicted } from '../../rules/change.ts';
import type { PlannedResource } from '../../rules/own-contract.ts';
import { VERDICTS } from '../../rules/verdict.ts';
import type { Line } from '../../terraform/changed-line.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { isWithin } from '../../util/attribute-path.ts';
import { once } from '../../util/memo.ts';
import type { Ruling } from '../plan/claims.ts';
import { pathOf } from '../plan/judge.ts';
import { acrossReleases } from '../plan/range.ts';
import { DEFAULT_ACTIONS } from '../plan/rule-index.ts';
import type { Subject } from '../plan/subject.ts';
import type { Review } from '../policy/review.ts';
import { frozen } from './frozen.ts';
import { plannedGuest } from './guest.ts';
import { rulingsOf } from './run.ts';
import type { LoadedRule } from './validate.ts';

const SEEN_IN_PART =
  'The plan leaves out unchanged values, so your own rules did not see all of this resource. Lint it as JSON.';

export function checksChange(rule: LoadedRule, { type, action }: Pick<ResourceChange, 'type' | 'action'>): boolean {
  const { types, actions = DEFAULT_ACTIONS } = rule;
  return rule.checkPlan !== undefined && (types?.includes(type) ?? true) && actions.some((wanted) => wanted === action);
}

function hidesValues({ hidden, trimmed }: ResourceChange): boolean {
  const { attributesOf = [], blocksOf = [], elementsOf = [] } = hidden ?? {};
  return !!trimmed || attributesOf.length + blocksOf.length + elementsOf.length > 0;
}

/** The promised part of a change, and nothing that leads to the engine's own data. */
function viewOf(subject: Subject, lines: readonly Line[], onGuest: () => void): PlannedResource {
  const isPartial = hidesValues(subject.resource);
  const [before, after] = [once(() => frozen(subject.before)), once(() => frozen(subject.after))];
  const guest = once(() => (isPredicted(subject) ? plannedGuest(subject, isPartial) : undefined));
  return Object.freeze<PlannedResource>({
    type: subject.type,
    action: subject.action,
    resource: frozen({ address: subject.resource.address }),
    get before() {
      return before();
    },
    get after() {
      return after();
    },
    get guest() {
      onGuest();
      return guest();
    },
    lines,
    isPartial,
    linesAt: (...path) => lines.filter((line) => isWithin(line.path, path.flat())),
    isUnknown: (...path) => subject.isUnknown(path.flat()),
    show: (side, ...path) => subject.show(side, path.flat()),
  });
}

/** Adds what the user's rules say of one resource. */
export function checkWithOwnRules(review: Review, rules: readonly LoadedRule[]): void {
  const { resource, releases, subjects } = review;
  const lines = frozen(review.lines);
  const originals = new Map<unknown, Line | undefined>(lines.map((line, at) => [line, review.lines[at]]));
  let readsGuest: boolean;
  const views = subjects.map((subject) => viewOf(subject, lines, () => (readsGuest = true)));

  const rulings = rules.flatMap((rule) => {
    const byRelease: Ruling[][] = [];
    readsGuest = false;
    for (const view of views) {
      byRelease.push(
        rulingsOf(
          rule,
          resource.address,
          (report) => rule.checkPlan?.(view, report),
          (line) => originals.get(line),
        ),
      );
      // All else is the same under each release that may have made the plan.
      if (!readsGuest) break;
    }
    return acrossReleases(
      byRelease,
      releases,
      ({ verdict, claim }) => `${verdict} ${pathOf(claim).join()}`,
      (ruling, qualify) => ({ ...ruling, claim: { ...ruling.claim, message: qualify(ruling.claim.message) } }),
    );
  });
  // Worst first, so that no line is called noise that another rule objects to.
  for (const verdict of VERDICTS.toReversed()) {
    for (const ruling of rulings) if (ruling.verdict === verdict) review.add(ruling);
  }
  if (hidesValues(resource)) review.caveat(SEEN_IN_PART);
}
