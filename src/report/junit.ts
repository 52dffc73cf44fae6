import { findingFails, type JudgedResource, type Report, resourceFails } from '../lint/report.ts';
import { describe, entriesOf, type Entry, labelOf, type Run, subjectOf, summaryLine } from './entries.ts';
import { printable } from './printable.ts';

interface TestCase {
  classname: string;
  name: string;
  file?: string;
  /** The element that holds `text`. A case with `system-out` passes. */
  outcome: 'failure' | 'skipped' | 'system-out';
  text: string;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML cannot hold U+FFFE and U+FFFF, even as references. */
function escapeXml(text: string): string {
  return printable(text).replace(/[&<>"\uFFFE\uFFFF]/g, (character) => ENTITIES[character] ?? '\uFFFD');
}

function findingCase(entry: Entry, run: Run): TestCase {
  const { finding, subject, file, line } = entry;
  const passing = finding.allowed ? 'skipped' : 'system-out';
  return {
    classname: finding.rule,
    name: subject || file,
    file: finding.location ? file : undefined,
    outcome: findingFails(finding, run.failOn) ? 'failure' : passing,
    text: `${finding.location ? `${file}:${line}: ` : ''}${labelOf(finding)}: ${describe(entry)}`,
  };
}

/** A restart can fail the run with no finding, so each resource is a case too. */
function resourceCase(resource: JudgedResource, run: Run): TestCase {
  const { action, verdict, impact, caveats } = resource;
  return {
    classname: 'resource',
    name: subjectOf(resource),
    outcome: resourceFails(resource, run.failOn) ? 'failure' : 'system-out',
    text: [`Action: ${action}. Verdict: ${verdict}. Impact: ${impact}.`, ...caveats].join(' '),
  };
}

/** GitLab keeps only the first of two cases with one name. */
function numberRepeats(cases: TestCase[]): TestCase[] {
  const seen = new Map<string, number>();
  return cases.map((testCase) => {
    const key = `${testCase.classname} ${testCase.name}`;
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    return count === 1 ? testCase : { ...testCase, name: `${testCase.name} (${count})` };
  });
}

function element({ classname, name, file, outcome, text }: TestCase): string {
  const place = file === undefined ? '' : ` file="${escapeXml(file)}"`;
  return [
    `    <testcase classname="${escapeXml(classname)}" name="${escapeXml(name)}"${place}>`,
    `      <${outcome}>${escapeXml(text)}</${outcome}>`,
    '    </testcase>',
  ].join('\n');
}

/** JUnit XML, in which a case fails exactly if it fails the run. */
export function formatJunit(report: Report, run: Run): string {
  const cases = numberRepeats([
    ...entriesOf(report, run).map((entry) => findingCase(entry, run)),
    ...(report.resources ?? []).map((resource) => resourceCase(resource, run)),
    // Some systems take a report with no case for a failure.
    { classname: 'tfpx', name: run.command, outcome: 'system-out', text: summaryLine(report) },
  ]);
  const count = (outcome: TestCase['outcome']): number => cases.filter((item) => item.outcome === outcome).length;
  const counts = `tests="${cases.length}" failures="${count('failure')}" errors="0" skipped="${count('skipped')}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="tfpx ${run.command}" ${counts}>`,
    ...cases.map(element),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
