import { posix } from 'node:path';
import type { Log, ReportingDescriptor, Result } from 'sarif';
import manifest from '../../package.json' with { type: 'json' };
import type { Report } from '../lint/report.ts';
import { RULES } from '../rules/index.ts';
import { describe, entriesOf, type Entry, folderOf, labelOf, type Run } from './entries.ts';
import { fingerprinter } from './fingerprint.ts';
import { jsonForLog, printable } from './printable.ts';

/** GitHub rejects a run with more. */
const MAX_RESULTS = 25_000;

/** In a SARIF message, braces mark placeholders and `[text](target)` is a link. */
function messageText(text: string): string {
  return printable(text).replace(/[{}]/g, '$&$&').replaceAll('](', '] (');
}

function uriOf(file: string): string {
  // The round trip replaces lone surrogates, on which encodeURIComponent throws.
  return Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
}

function ruleOf(id: string, { ownRules }: Report): ReportingDescriptor {
  const rule = RULES.find((each) => each.id === id) ?? ownRules?.find((each) => each.rule === id);
  const summary = { text: messageText(rule?.summary || id) };
  const help = { text: `${summary.text} For the cause and the fix, run: tfpx explain ${id}` };
  return { id, shortDescription: summary, fullDescription: summary, help };
}

function resultOf(entry: Entry, fingerprint: string): Result {
  const { finding, line, column } = entry;
  const { allowed } = finding;
  const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 };
  return {
    ruleId: finding.rule,
    level: entry.level,
    message: { text: messageText(`${labelOf(finding)}: ${describe(entry)}`) },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(entry.file) }, region } }],
    // GitHub's upload action adds `primaryLocationLineHash`, and warns of any value but its own.
    partialFingerprints: { 'tfpx/v1': fingerprint },
    suppressions: allowed
      ? [{ kind: allowed.by === 'comment' ? 'inSource' : 'external', justification: printable(allowed.reason) }]
      : [],
  };
}

/** SARIF 2.1.0, with all that GitHub's code scanning requires. */
export function formatSarif(report: Report, run: Run): string {
  const entries = entriesOf(report, run);
  const kept = entries.slice(0, MAX_RESULTS);
  const leftOut = entries.length - kept.length;
  const notice = { message: { text: `Left out the ${leftOut} least severe findings, past ${MAX_RESULTS}.` } };
  const rules = [...new Set(kept.map(({ finding }) => finding.rule))].map((id) => ruleOf(id, report));
  const fingerprintOf = fingerprinter(run);
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'tfpx', semanticVersion: manifest.version, rules } },
        // An upload closes the alerts of its category that it lacks, so each root module needs its own.
        automationDetails: { id: `${posix.join('tfpx', run.command, folderOf(run))}/` },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: leftOut > 0 ? [notice] : [] }],
        columnKind: 'utf16CodeUnits',
        results: kept.map((entry) => resultOf(entry, fingerprintOf(entry))),
      },
    ],
  };
  return jsonForLog(log);
}
