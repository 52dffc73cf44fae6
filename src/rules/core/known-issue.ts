import { fixOf, issuesOf } from '../../providers/issues/index.ts';
import type { Condition, Issue } from '../../providers/issues/issue.ts';
import { hasShape, linesWith, pathFrom, pathsFrom } from '../../providers/issues/match.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { hasMark, marksAt } from '../../terraform/marks.ts';
import { isWithin, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import type { Change } from '../change.ts';
import type { ConfiguredResource } from '../config-contract.ts';
import { orLater, say, worded } from '../phrase.ts';
import type { Claim, CoreRule, PlanReporter } from '../rule.ts';
import { reportDestruction } from './destruction.ts';

/** These know only that a line forces a replacement, so their advice cannot fit the cause. */
const GENERIC = ['core/forced-replacement', 'core/unknown-forces-replacement'];

function claimFor(issue: Issue, doubts: readonly Condition[] = []): Claim {
  const fixedIn = fixOf(issue);
  const doubt = doubts.length > 0 ? `If ${doubts.map(({ clause }) => clause).join(' and ')}, this may be why. ` : '';
  const upgrade = fixedIn ? say` Or upgrade the provider to ${orLater(fixedIn)}.` : '';
  return { message: worded(doubt + issue.cause), help: say`${worded(issue.fix)}${upgrade} See ${issue.link}`, fixedIn };
}

/** Whether plan text may have left out the value at `path`. */
function mayHide({ resource: { hidden }, after }: Change, path: AttributePath, isBlock = false): boolean {
  if (!hidden || valueAt(after, path) !== undefined) return false;
  const depth = path.findIndex((_, at) => valueAt(after, path.slice(0, at + 1)) === undefined);
  const holder = path.slice(0, typeof path[depth] === 'number' ? depth - 1 : depth);
  const places = isBlock || depth < path.length - 1 ? hidden.blocksOf : hidden.attributesOf;
  return places.some((place) => place.length === holder.length && isWithin(place, holder));
}

/** Nothing, if the plan and the HCL leave it open. */
function holds(change: Change, condition: Condition, line: Line | undefined): boolean | undefined {
  const path = pathFrom(condition.path, line?.path[1]);
  if (change.isUnknown(path)) return undefined;
  if (!mayHide(change, path, condition.isBlock)) return hasShape(valueAt(change.after, path), condition.is);
  // Blocks in plan text have lost their index, so the HCL cannot tell which one a line is in.
  const config = condition.path.includes('*') ? undefined : change.config;
  if (!config || hasMark(marksAt(config.unknown, path))) return undefined;
  return hasShape(valueAt(config.values, path), condition.is);
}

function explain(change: Change, issue: Issue, lines: Line[] | undefined, report: PlanReporter): void {
  const answers = (issue.when ?? []).map((condition) => holds(change, condition, lines?.[0]));
  if (answers.includes(false)) return;
  const doubts = (issue.when ?? []).filter((_, at) => answers[at] === undefined);
  const claim = claimFor(issue, doubts);
  const verdict = doubts.length === 0 ? issue.verdict : undefined;
  if (issue.impact && doubts.length === 0) report.impact(issue.impact);

  if (verdict) return report[verdict]({ ...claim, lines });
  if (!lines) return report.real(claim);
  if (lines.every((line) => change.verdictOf(line) === 'noise' && !line.forcesReplacement))
    return report.noise({ ...claim, lines });
  if (!change.guestKind && lines.every((line) => line.forcesReplacement))
    return reportDestruction(change, report, { ...claim, lines, supersedes: GENERIC });
  // With no lines of its own, the finding leaves every verdict as the other rules gave it.
  report.real({ ...claim, path: lines[0]?.path });
}

function foretell(resource: ConfiguredResource, { hcl, when = [] }: Issue): AttributePath[] {
  const has = (path: AttributePath, is: Condition['is']): boolean =>
    hasShape(valueAt(resource.values, path), is) && (is === 'set' || !resource.isUnknown(...path));
  if (!hcl || !when.every(({ path, is }) => has(pathFrom(path), is))) return [];
  return pathsFrom(hcl.path, resource.values).filter((path) => has(path, hcl.is) && !resource.isIgnored(...path));
}

export const knownIssue: CoreRule = {
  id: 'core/known-issue',
  summary: 'A change or an argument shows a known bug or trap of this release of the provider.',
  actions: ['update', 'replace', 'delete'],
  stage: 'summary',
  checkPlan(change, report) {
    for (const issue of change.release ? issuesOf(change.type, change.release) : []) {
      const { plan } = issue;
      if (!plan) continue;
      const lines = 'path' in plan ? linesWith(plan, change.lines) : undefined;
      if ('path' in plan ? lines?.length : plan.includes(change.action)) explain(change, issue, lines, report);
    }
  },
  checkConfig(resource, report) {
    // Without a lock file Terraform installs the newest release that fits, and the bugs of older ones do not matter.
    if (!resource.isNewestCandidate) return;
    for (const issue of issuesOf(resource.type, resource.release))
      for (const path of foretell(resource, issue)) report[issue.hcl?.verdict ?? 'noise']({ ...claimFor(issue), path });
  },
};
