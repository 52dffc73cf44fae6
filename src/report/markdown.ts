import { fails, isDisruptive, type JudgedResource, type Report } from '../lint/report.ts';
import { IMPACTS } from '../pve/impact.ts';
import { listOf } from '../rules/wording.ts';
import {
  adviceOf,
  caveatsOf,
  entriesOf,
  type Entry,
  labelOf,
  type Run,
  subjectOf,
  summaryLine,
  upgradeLines,
} from './entries.ts';
import { code, prose } from './markdown-text.ts';

/** GitHub refuses a comment of more than 65,536 characters. This leaves room for a few lines of the user's own. */
const COMMENT_BYTES = 65_000;
/** Enough for every section's heading and for the note on what was left out. */
const FRAME_BYTES = 1000;

/** Worst first: the report is cut from the end. */
const SECTIONS = [
  'Hazards',
  'Errors',
  'Restarts, failures and losses',
  'Allowed',
  'Warnings',
  'Caveats',
  'Real changes',
  'Noise',
] as const;
type Section = (typeof SECTIONS)[number];

function sectionOf({ finding: { verdict, level, allowed } }: Entry): Section {
  if (allowed) return 'Allowed';
  if (verdict === 'hazard') return 'Hazards';
  if (level) return level === 'error' ? 'Errors' : 'Warnings';
  return verdict === 'real' ? 'Real changes' : 'Noise';
}

function findingItem({ finding, subject, file, line }: Entry): string {
  const place = finding.location ? ` at ${code(`${file}:${line}`)}` : '';
  const text = `${prose(finding.message)} ${prose(adviceOf(finding))}`;
  return `- **${labelOf(finding)}**${subject && ` ${code(subject)}`}${place}: ${text} (${code(finding.rule)})\n`;
}

/** A real line needs no rule, so it may have no finding. */
function resourceItem(resource: JudgedResource): string {
  const paths = resource.changes.filter((line) => line.verdict === 'real' && line.path).map(({ path }) => code(path));
  const label = isDisruptive(resource) ? resource.impact : resource.verdict;
  const lines = paths.length > 0 ? `, with real changes to ${listOf(paths)}` : '';
  return `- **${label}** ${code(subjectOf(resource))}: ${resource.action}${lines}\n`;
}

const caveatItem = ([text, subjects]: [string, string[]]): string =>
  `- ${listOf(subjects.map(code))}: ${prose(text)}\n`;

function itemsBySection(report: Report, run: Run): Map<Section, string[]> {
  const { resources = [] } = report;
  const severity = ({ impact }: JudgedResource): number => IMPACTS.indexOf(impact);
  const disruptive = resources.filter(isDisruptive).sort((one, other) => severity(other) - severity(one));
  const calm = resources.filter((resource) => resource.verdict === 'real' && !isDisruptive(resource));

  const items = new Map(SECTIONS.map((section): [Section, string[]] => [section, []]));
  items.set('Restarts, failures and losses', disruptive.map(resourceItem));
  items.set('Real changes', calm.map(resourceItem));
  items.set('Caveats', caveatsOf(resources).map(caveatItem));
  for (const entry of entriesOf(report, run)) items.get(sectionOf(entry))?.push(findingItem(entry));
  return items;
}

function framed(section: Section, items: string[]): string {
  if (section !== 'Noise') return `\n### ${section}\n\n${items.join('')}`;
  return `\n<details><summary>${section}</summary>\n\n${items.join('')}\n</details>\n`;
}

/** A pull-request comment of at most `maxBytes`. It drops the least severe items to fit, and says how many. */
export function formatMarkdown(report: Report, run: Run, maxBytes: number = COMMENT_BYTES): string {
  const outcome = fails(report, run.failOn) ? 'failed' : 'passed';
  let text = `## tfpx ${run.command} ${outcome}\n\n${summaryLine(report)}\n`;
  let room = maxBytes - FRAME_BYTES;
  const leftOut: string[] = [];
  for (const [section, items] of itemsBySection(report, run)) {
    const shown = items.filter((item) => (room -= Buffer.byteLength(item)) >= 0);
    if (shown.length > 0) text += framed(section, shown);
    if (shown.length < items.length) leftOut.push(`${items.length - shown.length} of ${items.length} under ${section}`);
  }
  for (const line of upgradeLines(report)) text += `\n${prose(line)}\n`;
  if (leftOut.length === 0) return text;
  return `${text}\n**Left out to fit:** ${leftOut.join('; ')}. The text and JSON reports have them all.\n`;
}
