import { isDeepStrictEqual } from 'node:util';
import { providerOfType } from '../../providers/resource-types.ts';
import { emptyString } from '../../rules/core/empty-string.ts';
import { recurring, recurringClaim } from '../../rules/core/recurring.ts';
import { spell } from '../../rules/phrase.ts';
import { adviceForReturned, advisesOneApply } from '../../rules/recurrence.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { eachChange } from '../../terraform/lazy-changes.ts';
import type { Plan, ResourceChange } from '../../terraform/plan.ts';
import { dottedPath, formatPath } from '../../util/attribute-path.ts';
import { parseExactJson } from '../../util/exact-json.ts';
import { groupBy } from '../../util/group.ts';
import { isJsonObject, type Json, jsonIn } from '../../util/json.ts';
import { changedLines } from '../plan/lines.ts';
import { isOnLine } from '../report.ts';
import type { Review } from './review.ts';

export interface AppliedChange {
  lines: readonly Line[];
  /** It was read from text, which renumbers blocks and respells long values. */
  isText: boolean;
}

const isChange = ({ action, deposed }: ResourceChange): boolean =>
  (action === 'update' || action === 'replace') && !deposed;

/** Finds what the plan that was applied last did to a resource, also under the address that it has moved from. */
export function appliedIn(previous: Plan): (resource: ResourceChange) => AppliedChange | undefined {
  const applied = new Map<string, AppliedChange>();
  for (const change of eachChange(previous)) {
    if (!isChange(change)) continue;
    const lines = changedLines(change, !providerOfType(change.type, change.provider));
    applied.set(change.address, { lines, isText: change.hidden !== undefined });
  }
  return (resource) => (isChange(resource) ? applied.get(resource.previousAddress ?? resource.address) : undefined);
}

/** Plan text trims a heredoc, lays JSON out anew, prints "" as null, and an empty block without its nulls. */
function asPrinted(value: Json): Json {
  if (isJsonObject(value)) return {};
  if (typeof value !== 'string') return value;
  return (/^\s*[[{]/.test(value) && jsonIn(value, parseExactJson)) || value.trim() || null;
}

/** A line is back if the plan asks again for the value that the last apply was to set. */
function isSameLine(line: Line, earlier: Line, byText: boolean): boolean {
  if (line.inexact || earlier.inexact || line.unknown !== earlier.unknown) return false;
  if (line.unknown) return true;
  const spelled = (value: Json): Json => (byText ? asPrinted(value) : value);
  const agree = (side: 'before' | 'after'): boolean => isDeepStrictEqual(spelled(line[side]), spelled(earlier[side]));
  // Without a trusted index, only both sides tell one block from the next.
  const mayBeOther = byText && line.path.some((step) => typeof step === 'number');
  return agree('after') && (!mayBeOther || agree('before'));
}

function linesBack(review: Review, applied: AppliedChange): Line[] {
  const byText = applied.isText || review.resource.hidden !== undefined;
  const keyOf = ({ path }: Line): string => (byText ? dottedPath(path) : formatPath(path));
  const earlier = groupBy(applied.lines, keyOf);
  const isBack = (line: Line): boolean => !!earlier.get(keyOf(line))?.some((old) => isSameLine(line, old, byText));
  // Terraform prints no line between "" and null.
  const printed = review.lines.filter((line) => review.on(line).rule !== emptyString.id);
  const lines = printed.length > 0 ? printed : review.lines;
  const known = lines.filter((line) => !line.unknown);
  // Computed values go unknown with any edit, so they are back only where nothing else explains them.
  const isExplained = (line: Line): boolean =>
    known.length > 0 && (review.on(line).verdict === 'noise' || !allKnownAreBack);
  const allKnownAreBack = known.every(isBack);
  return lines.filter((line) => isBack(line) && !(line.unknown && isExplained(line)));
}

/** Names the lines that an apply did not end. Their verdicts stay. */
export function nameRecurring(review: Review, applied: AppliedChange): void {
  const [change] = review.subjects;
  const back = linesBack(review, applied);
  const isBareAgain = change.action === 'update' && review.lines.length === 0 && applied.lines.length === 0;
  if (back.length === 0 && !isBareAgain) return;

  review.findings = review.findings.map((finding) => {
    if (finding.verdict !== 'noise' || !advisesOneApply(finding.help, review.dialect)) return finding;
    const lines = back.filter((line) => isOnLine(finding, { ...review.on(line), rule: finding.rule }));
    if (lines.length === 0 && !isBareAgain) return finding;
    const { help, hcl } = adviceForReturned(change, lines);
    return { ...finding, help: spell(help, review.dialect), ...(hcl && { hcl }) };
  });
  if (isBareAgain) {
    const verdict = review.result()?.resource.verdict === 'noise' ? 'noise' : 'real';
    review.remark({ rule: recurring.id, verdict, claim: recurringClaim(change, [], verdict) });
  }
  for (const [verdict, lines] of groupBy(back, (line) => (review.on(line).verdict === 'noise' ? 'noise' : 'real'))) {
    review.remark({ rule: recurring.id, verdict, claim: recurringClaim(change, lines, verdict) });
  }
}
