import { fails, isDisruptive, type JudgedResource, type Report } from '../lint/report.ts';
import { IMPACTS } from '../pve/impact.ts';
import { listOf } from '../rules/wording.ts';
import { folded, shapeOf } from './alike.ts';
import {
  adviceOf,
  caveatsOf,
  changeText,
  entriesOf,
  type Entry,
  fixLines,
  hclOf,
  labelOf,
  type Run,
  subjectOf,
  summaryLine,
  upgradeLines,
} from './entries.ts';
import { code, codeBlock, prose } from './markdown-text.ts';

/** GitHub refuses a comment of more than 65,536 characters. This leaves room for a few lines of the user's own. */
const COMMENT_BYTES = 65_000;
/** Enough for every section's heading and for the note on what was left out. */
const FRAME_BYTES = 1000;
const MOST_NAMED = 100;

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

/** Noise is named in brief. The address of anything else is needed to act on it. */
const subjectsText = (subjects: string[], isNoise: boolean): string =>
  listOf(subjects.filter(Boolean).map(code), isNoise ? undefined : MOST_NAMED);

function findingItem(group: [Entry, ...Entry[]]): string {
  const [{ finding, file, line }] = group;
  const subjects = subjectsText(
    group.map(({ subject }) => subject),
    finding.verdict === 'noise',
  );
  const place = finding.location ? ` at ${code(`${file}:${line}`)}` : '';
  const text = `${prose(finding.message)} ${prose(adviceOf(finding))}`;
  return `- **${labelOf(finding)}**${subjects && ` ${subjects}`}${place}: ${text} (${code(finding.rule)})
${codeBlock(hclOf(finding))}`;
}

const realLines = ({ changes }: JudgedResource): string[] =>
  changes.filter((line) => line.verdict === 'real' && line.path).map((line) => code(changeText(line)));

/** A real line needs no rule, so it may have no finding. */
function resourceItems(resources: JudgedResource[]): string[] {
  return folded(resources, (resource) => `${shapeOf(resource)}${realLines(resource).join()}`).map((group) => {
    const [resource] = group;
    const label = isDisruptive(resource) ? resource.impact : resource.verdict;
    const real = realLines(resource);
    const subjects = subjectsText(group.map(subjectOf), resource.verdict === 'noise');
    return `- **${label}** ${subjects}: ${resource.action}${real.length > 0 ? `, with real changes to ${listOf(real)}` : ''}
`;
  });
}

const caveatItem = ([text, subjects]: [string, string[]]): string =>
  `- ${listOf(subjects.map(code))}: ${prose(text)}\n`;

function itemsBySection(report: Report, run: Run): Map<Section, string[]> {
  const { resources = [] } = report;
  const severity = ({ impact }: JudgedResource): number => IMPACTS.indexOf(impact);
  const disruptive = resources.filter(isDisruptive).sort((one, other) => severity(other) - severity(one));
  const calm = resources.filter((resource) => resource.verdict === 'real' && !isDisruptive(resource));

  const items = new Map(SECTIONS.map((section): [Section, string[]] => [section, []]));
  items.set('Restarts, failures and losses', resourceItems(disruptive));
  items.set('Real changes', resourceItems(calm));
  items.set('Caveats', caveatsOf(resources).map(caveatItem));
  const wording = ({ finding, file, line }: Entry): string =>
    [labelOf(finding), finding.rule, file, line, finding.message, adviceOf(finding), finding.hcl].join('\n');
  for (const group of folded(entriesOf(report, run), wording)) items.get(sectionOf(group[0]))?.push(findingItem(group));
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
  for (const line of [...fixLines(report), ...upgradeLines(report)]) text += `\n${prose(line)}\n`;
  if (leftOut.length === 0) return text;
  return `${text}\n**Left out to fit:** ${leftOut.join('; ')}. The text and JSON reports have them all.\n`;
}
