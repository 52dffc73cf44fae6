import { isDisruptive, type Effect, type Finding, type JudgedResource, type Report } from '../lint/report.ts';
import { isDriveKey } from '../pve/entry-text.ts';
import { IMPACTS, type Impact } from '../pve/impact.ts';
import { emptyString } from '../rules/core/empty-string.ts';
import { incompletePlan } from '../rules/core/incomplete-plan.ts';
import { VERDICTS, type Verdict } from '../rules/verdict.ts';
import { listOf } from '../rules/wording.ts';
import { groupBy } from '../util/group.ts';
import { folded, shapeOf } from './alike.ts';
import { painter, type Paint, type Style } from './colour.ts';
import {
  adviceOf,
  caveatsOf,
  changeText,
  fixLines,
  hclOf,
  labelOf,
  subjectOf,
  summaryLine,
  upgradeLines,
} from './entries.ts';
import { leading, printable } from './printable.ts';

const STYLES: Record<Verdict, Style> = { hazard: 'red', real: 'cyan', noise: 'yellow' };
const IMPACT_WORDS: Record<Impact, string> = {
  none: 'changes nothing but state',
  change: 'makes the change',
  restart: 'restarts the guest',
  fail: 'fails',
  loss: 'destroys or detaches a guest or a volume',
};
const MOST_PATHS = 12;
const MOST_FOLDED = 3;
const MOST_ALIKE = 100;

const worstFirst = (one: { verdict: Verdict }, other: { verdict: Verdict }): number =>
  VERDICTS.indexOf(other.verdict) - VERDICTS.indexOf(one.verdict);

/** Terraform prints no line for an empty string that goes to null, so naming one would only puzzle. */
const isWorthShowing = ({ rule }: { rule: string | null }): boolean => rule !== emptyString.id;

function placeOf({ location }: Finding): string {
  return location ? `${location.file}:${location.line}` : '';
}

function explanation(finding: Finding, indent: string): string[] {
  return [
    indent + leading(finding.message),
    `${indent}${finding.allowed ? '' : 'Fix: '}${printable(adviceOf(finding))}`,
    ...hclOf(finding).map((line) => `${indent}  ${leading(line)}`),
  ];
}

function findingLines(finding: Finding, subject: string, indent: string, paint: Paint): string[] {
  const heading = [
    paint(STYLES[finding.verdict], labelOf(finding)),
    printable(subject),
    paint('dim', printable([placeOf(finding), finding.rule].filter(Boolean).join('  '))),
  ];
  return [indent + heading.filter(Boolean).join('  '), ...explanation(finding, `${indent}  `)];
}

function pathLines({ changes }: JudgedResource, verdict: Verdict, paint: Paint): string[] {
  const lines = changes.filter((line) => line.verdict === verdict && line.path && isWorthShowing(line));
  // A new block has a line for each attribute that it leaves at zero.
  const telling = lines.filter(({ before, after }) => before || after);
  const paths = (verdict !== 'noise' && telling.length > 0 ? telling : lines).map((line) =>
    verdict === 'noise' ? line.path : changeText(line),
  );
  if (paths.length === 0) return [];
  const most = verdict === 'noise' ? MOST_FOLDED + 1 : MOST_PATHS;
  return [`  ${paint(STYLES[verdict], `${verdict} lines`)}: ${printable(listOf(paths, most))}`];
}

/** A volume is shown with its size, unless only its options change. */
function effectText({ key, before, after }: Effect): string {
  const brief = (text: string | null): string | undefined => {
    const size = /,size=(\w+)/.exec(text ?? '')?.[1];
    return text?.split(',', 1)[0]?.concat(size ? ` (${size})` : '');
  };
  const isBrief = isDriveKey(key) && brief(before) !== brief(after);
  const [old, next] = isBrief ? [brief(before), brief(after)] : [before, after];
  const gone = isDriveKey(key) && !before?.includes('media=cdrom') ? 'detached' : 'removed';
  return `${key} ${old ?? '(unset)'} -> ${next ?? gone}`;
}

function effectLines({ verdict, effects = [] }: JudgedResource): string[] {
  if (verdict === 'noise' || effects.length === 0) return [];
  const more =
    effects.length > MOST_PATHS ? [`    and ${effects.length - MOST_PATHS} more, listed by --format json`] : [];
  return [
    '  in Proxmox:',
    ...effects.slice(0, MOST_PATHS).map((effect) => `    ${printable(effectText(effect))}`),
    ...more,
  ];
}

/** Names the resources that are folded into the first, each with its own values where those differ. */
function alikeLines([first, ...others]: [JudgedResource, ...JudgedResource[]]): string[] {
  const valuesOf = ({ effects = [], changes }: JudgedResource): string => {
    const lines = changes.filter(({ verdict, path }) => verdict !== 'noise' && path);
    return listOf(effects.length > 0 ? effects.map(effectText) : lines.map(changeText), MOST_PATHS);
  };
  const own = valuesOf(first);
  const groups = [...groupBy(others, valuesOf)];
  const lines = groups.slice(0, MOST_ALIKE).map(([values, group]) => {
    const names = listOf(group.map(subjectOf), first.verdict === 'noise' ? MOST_FOLDED : MOST_ALIKE);
    return printable(values === own ? `  alike: ${names}` : `  alike, with ${values}: ${names}`);
  });
  const left = groups.slice(MOST_ALIKE).flatMap(([, group]) => group).length;
  return left > 0 ? [...lines, `  and ${left} more, listed by --format json`] : lines;
}

function resourceLines(group: [JudgedResource, ...JudgedResource[]], findings: Finding[], paint: Paint): string[] {
  const [resource] = group;
  const count = group.length > 1 ? ` and ${group.length - 1} alike, ${group.length} in all` : '';
  const { verdict, action, impact } = resource;
  const applying = `applying ${IMPACT_WORDS[impact]}`;
  return [
    `${paint(STYLES[verdict], verdict.toUpperCase())}  ${paint('bold', printable(subjectOf(resource)))}${count}`,
    `  ${action}: ${isDisruptive(resource) ? paint('red', applying) : applying}`,
    ...effectLines(resource),
    ...findings.toSorted(worstFirst).flatMap((finding) => findingLines(finding, finding.path ?? '', '  ', paint)),
    ...pathLines(resource, 'real', paint),
    ...pathLines(resource, 'noise', paint),
    ...alikeLines(group),
  ];
}

function byWording(findings: Finding[]): Finding[][] {
  let last: { finding: Finding; key: string } | undefined;
  // Thousands in a row may say the same, and a new key is slow to look up.
  const keyOf = (finding: Finding): string => {
    const { message, hcl } = finding;
    if (last?.finding.message !== message || last.finding.hcl !== hcl || adviceOf(last.finding) !== adviceOf(finding))
      last = { finding, key: `${message}\n${adviceOf(finding)}\n${hcl}` };
    return last.key;
  };
  return [...groupBy(findings, keyOf).values()];
}

/** One entry for a rule, however many resources it is about. */
function foldedNoise(rule: string, findings: Finding[], paint: Paint): string[] {
  const alike = byWording(findings);
  const lines = alike.slice(0, MOST_FOLDED).flatMap((group) => {
    const places = group.map((finding) => subjectOf(finding) + (finding.location ? ` (${placeOf(finding)})` : ''));
    const where = listOf(places, MOST_FOLDED);
    return [`  in ${printable(where)}`, ...group.slice(0, 1).flatMap((first) => explanation(first, '    '))];
  });
  const left = alike.slice(MOST_FOLDED).flat().length;
  const level = findings[0]?.level;
  return [
    `${paint(STYLES.noise, level ? `NOISE (${level})` : 'NOISE')}  ${paint('bold', rule)}`,
    ...lines,
    ...(left ? [`  and ${left} more, listed by --format json`] : []),
  ];
}

function caveatSections(resources: JudgedResource[], paint: Paint): string[][] {
  const bySubjects = groupBy(caveatsOf(resources), ([, subjects]) => listOf(subjects));
  return [...bySubjects].map(([subjects, caveats]) => [
    `${paint('dim', 'CAVEAT')}  ${printable(subjects)}`,
    ...caveats.map(([text]) => `  ${leading(text)}`),
  ]);
}

function planSections(resources: JudgedResource[], findings: Finding[], paint: Paint): string[][] {
  const keyOf = ({ plan, address }: Finding | JudgedResource): string => subjectOf({ plan, address });
  const listed = new Set(resources.map(keyOf));
  const owned = findings.filter((finding) => listed.has(keyOf(finding)));
  const loose = findings.filter((finding) => !listed.has(keyOf(finding)));
  const looseSections = (wanted: Verdict): string[][] =>
    loose
      .filter(({ verdict }) => verdict === wanted)
      .map((finding) => findingLines(finding, subjectOf(finding), '', paint));
  const noise = owned.filter((finding) => finding.verdict === 'noise' && isWorthShowing(finding));
  const unsaid = groupBy(
    owned.filter(({ verdict }) => verdict !== 'noise'),
    keyOf,
  );

  const shown = resources.filter((resource) => resource.verdict !== 'noise' || resource.impact !== 'none');
  // A deposed object shares its address with the current one.
  const findingsOf = new Map<JudgedResource, Finding[]>();
  for (const resource of shown.toSorted((one, other) => severityOf(other) - severityOf(one))) {
    findingsOf.set(resource, unsaid.get(keyOf(resource)) ?? []);
    unsaid.delete(keyOf(resource));
  }
  const groups = folded([...findingsOf.keys()], (resource) => shapeOf(resource, findingsOf.get(resource)));
  groups.sort((one, other) => severityOf(other[0]) - severityOf(one[0]) || one.length - other.length);
  return [
    ...looseSections('hazard'),
    ...looseSections('real'),
    ...groups.map((group) => resourceLines(group, findingsOf.get(group[0]) ?? [], paint)),
    ...[...groupBy(noise, ({ rule }) => rule)].map(([rule, group]) => foldedNoise(rule, group, paint)),
    ...looseSections('noise'),
    ...caveatSections(resources, paint),
  ];
}

/** Hazards, then lines that really change, then what only restarts a guest. */
function severityOf({ verdict, impact }: JudgedResource): number {
  return VERDICTS.indexOf(verdict) * IMPACTS.length + IMPACTS.indexOf(impact);
}

function impactSummary(resources: JudgedResource[]): string {
  const count = (wanted: Impact): number => resources.filter(({ impact }) => impact === wanted).length;
  const parts = (['loss', 'fail', 'restart'] as const).filter(count).map((impact) => `${count(impact)} ${impact}`);
  return parts.length > 0 ? `; applying: ${parts.join(', ')}` : '';
}

/** The report for people. It always ends with a summary line. */
export function formatText(report: Report, colour: boolean): string {
  const paint = painter(colour);
  const { resources, findings } = report;
  const sections = resources
    ? planSections(resources, findings, paint)
    : findings.toSorted(worstFirst).map((finding) => findingLines(finding, subjectOf(finding), '', paint));
  const partial = findings.some(({ rule }) => rule === incompletePlan.id) ? '; the plan is incomplete' : '';
  const summary = paint('bold', summaryLine(report) + impactSummary(resources ?? []) + partial);
  return `${[...sections.map((lines) => lines.join('\n')), ...fixLines(report), ...upgradeLines(report), summary].join('\n\n')}\n`;
}
