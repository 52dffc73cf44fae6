import { createHash } from 'node:crypto';
import { dirname, relative, sep } from 'node:path';
import { staleBaseline } from '../../rules/core/stale-baseline.ts';
import { groupBy } from '../../util/group.ts';
import { maskName } from '../../util/masker.ts';
import { NOT_YET_KNOWN } from '../plan/secrets.ts';
import { countVerdicts, type Finding, isOnLine, type JudgedLine, type Report } from '../report.ts';
import { keyOf, reminder, withLevel } from './apply.ts';
import { type Baseline, type BaselineEntry, entryText } from './baseline-file.ts';
import type { Policy } from './policy.ts';

/** An edit that the provider never sends is noise too, and must not pass as the one that was accepted. */
function digestOf(lines: readonly JudgedLine[]): string | undefined {
  if (lines.length === 0) return undefined;
  // What a computed value was before is the cluster's business, as with an address from DHCP.
  const values = lines.map(({ path, before, after }) =>
    JSON.stringify([path, after !== NOT_YET_KNOWN && before, after]),
  );
  return createHash('sha256').update(values.sort().join()).digest('hex').slice(0, 12);
}

/** The entry for each finding that a baseline at `path` may accept. */
export function entriesFor({ findings, resources }: Report, path: string): Map<Finding, BaselineEntry> {
  const byKey = groupBy(resources ?? [], keyOf);
  const fromBaseline = (file: string): string => relative(dirname(path), file).split(sep).join('/');
  const entries = new Map<Finding, BaselineEntry>();
  for (const finding of findings) {
    const { verdict, address, allowed, rule, plan, location } = finding;
    if (verdict !== 'noise' || address === null || allowed) continue;
    const changes = byKey.get(keyOf(finding))?.flatMap((resource) => resource.changes) ?? [];
    entries.set(finding, {
      plan,
      // Modules that are linted together share addresses.
      file: !resources && location ? fromBaseline(location.file) : undefined,
      address: maskName(address),
      rule,
      path: finding.path ? maskName(finding.path) : undefined,
      values: digestOf(changes.filter((line) => isOnLine(finding, line))),
    });
  }
  return entries;
}

function staleReminder({ rule, address, path, location }: Baseline['entries'][number]): Finding {
  const message = `The baseline's entry for ${rule} on ${[address, path].join(' ').trim()} matched nothing in this run.`;
  return reminder(staleBaseline.id, location, message, 'Delete it, or run again with --update-baseline.');
}

/** Accepts one finding for each entry. `couldMatch` tells whether this run looked for an entry's finding. */
export function applyBaseline(
  report: Report,
  baseline: Baseline,
  policy: Pick<Policy, 'levels'>,
  couldMatch: (entry: BaselineEntry) => boolean,
): Report {
  const unused = groupBy(baseline.entries, entryText);
  const own = entriesFor(report, baseline.path);
  const accepted = report.findings.map((finding): Finding => {
    const entry = own.get(finding);
    if (!entry || !unused.get(entryText(entry))?.shift()) return finding;
    return { ...finding, allowed: { by: 'baseline', reason: `in the baseline ${baseline.path}` } };
  });
  const stale = [...unused.values()].flat().filter(couldMatch);
  const findings = [...accepted, ...stale.flatMap((entry) => withLevel(staleReminder(entry), policy))];
  return { ...report, findings, summary: report.resources ? report.summary : countVerdicts(findings) };
}
