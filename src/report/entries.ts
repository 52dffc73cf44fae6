import { posix } from 'node:path';
import { formatValue } from '../lint/plan/secrets.ts';
import type { FailLevel, Finding, JudgedLine, JudgedResource, Report } from '../lint/report.ts';
import type { FixCommand } from '../rules/fix-command.ts';
import { listOf } from '../rules/wording.ts';
import { groupBy } from '../util/group.ts';

/** What the formats for CI systems need to know beside the report. */
export interface Run {
  command: 'lint-plan' | 'lint-config';
  failOn: FailLevel;
  /** A file as CI systems name it: from the repository's root, with forward slashes. */
  repositoryPath: (file: string) => string;
  /**
   * The file that takes the findings with no place of their own, since those systems drop them. Its folder tells
   * this run from others in fingerprints, so it must not depend on which modules were found.
   */
  anchor: string;
}

export type Level = 'error' | 'warning' | 'note';

/** A finding as CI systems want it. */
export interface Entry {
  finding: Finding;
  level: Level;
  /** The plan, resource and attribute that it is about. Empty for a finding about the whole run. */
  subject: string;
  file: string;
  line: number;
  column: number;
}

const LEVELS: readonly Level[] = ['error', 'warning', 'note'];
const DEFAULT_LEVELS = { hazard: 'error', noise: 'warning', real: 'note' } as const;

export function subjectOf({ plan, address, path }: Partial<Pick<Finding, 'plan' | 'address' | 'path'>>): string {
  if (!plan && !path) return address ?? '';
  return [plan && `${plan}:`, address, path].filter(Boolean).join(' ');
}

export const changeText = ({ path, before, after }: JudgedLine): string =>
  `${path} (${formatValue(before)} -> ${formatValue(after)})`;

function rankOf({ level, finding }: Entry): number {
  return 2 * LEVELS.indexOf(level) + (finding.verdict === 'hazard' ? 0 : 1);
}

/** Worst first, since most systems show only the first few. */
export function entriesOf({ findings }: Report, run: Run): Entry[] {
  const entries = findings.map((finding): Entry => {
    const { file, line, column } = finding.location ?? { file: finding.plan ?? run.anchor, line: 1, column: 1 };
    const level = finding.allowed ? 'note' : (finding.level ?? DEFAULT_LEVELS[finding.verdict]);
    return { finding, level, subject: subjectOf(finding), file: run.repositoryPath(file), line, column };
  });
  return entries.sort((one, other) => rankOf(one) - rankOf(other));
}

/** `hazard`, `allowed hazard`, or `hazard (warning)` where a level is set. */
export function labelOf({ verdict, level, allowed }: Finding): string {
  if (allowed) return `allowed ${verdict}`;
  return level ? `${verdict} (${level})` : verdict;
}

/** What to do about a finding, or why nothing is done. */
export function adviceOf({ help, allowed }: Finding): string {
  if (!allowed) return help;
  return `Allowed${allowed.expires ? ` until ${allowed.expires}` : ''}: ${allowed.reason}`;
}

/** The lines of the HCL that its advice asks for. */
export const hclOf = ({ hcl, allowed }: Finding): string[] => (hcl && !allowed ? hcl.split('\n') : []);

/** All that a finding says, for a format with one field of text. */
export function describe({ finding, subject }: Entry): string {
  const hcl = hclOf(finding).map((line) => ` ${line.trim().replace(/^# (.*)/, '($1)')}`);
  return `${subject && `${subject}: `}${finding.message} ${adviceOf(finding)}${hcl.join('')}`;
}

export function folderOf(run: Run): string {
  return posix.dirname(run.repositoryPath(run.anchor));
}

export function summaryLine({ summary, resources, findings }: Report): string {
  const counts = `${summary.hazard} hazard, ${summary.real} real, ${summary.noise} noise`;
  const allowed = findings.filter((finding) => finding.allowed).length;
  return `${resources ? 'resources' : 'findings'}: ${counts}${allowed ? `; findings allowed: ${allowed}` : ''}`;
}

const FIX_WORDS: Record<FixCommand, string> = {
  'tfpx fix': '',
  'tfpx fix --drift': ' by declaring what the guests have',
};

/** What `tfpx fix` would end, as a sentence for each of its two forms. */
export function fixLines({ findings }: Report): string[] {
  return Object.entries(FIX_WORDS).flatMap(([command, how]) => {
    const rules = findings.flatMap(({ fixCommand, allowed, rule }) => (fixCommand === command && !allowed ? rule : []));
    if (rules.length === 0) return [];
    const which = listOf([...new Set(rules)], 3);
    return `${command} ends ${rules.length} of these findings (${which})${how}. To see its edits, run: ${command} --from-api`;
  });
}

/** What an upgrade of the provider would end, as a sentence for each provider. */
export function upgradeLines({ upgrades = [] }: Report): string[] {
  return upgrades.map(
    ({ release, fixes }) =>
      `Upgrade to ${release}: it is the lowest safe release that fixes ${fixes} of these findings.` +
      (release.startsWith('telmate@') ? ` Do not just change the pin: run tfpx upgrade --to ${release}` : ''),
  );
}

/** Many resources share a caveat, such as an unknown release. Gives each with the subjects that have it. */
export function caveatsOf(resources: readonly JudgedResource[]): [text: string, subjects: string[]][] {
  const caveats = resources.flatMap((resource) => resource.caveats.map((text) => ({ text, resource })));
  return [...groupBy(caveats, ({ text }) => text)].map(([text, group]) => [
    text,
    group.map(({ resource }) => subjectOf(resource)),
  ]);
}
