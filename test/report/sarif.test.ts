import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planReport } from '../../src/lint/report.ts';
import { formatSarif } from '../../src/report/sarif.ts';
import { lintCase } from '../support/plans.ts';
import { finding, hostileReport, MIXED, RUN, SEEDED } from '../support/reports.ts';

// One of the schema's patterns is not valid with the `u` flag.
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function validRun(report, run = RUN) {
  const log = JSON.parse(formatSarif(report, run));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

const fingerprints = (findings, run = RUN) =>
  validRun(planReport([], findings), run).results.map((result) => result.partialFingerprints['tfpx/v1']);

test('the validator rejects a wrong level', () => {
  expect(validate(JSON.parse(formatSarif(MIXED, RUN).replace('"error"', '"hazard"')))).toBe(false);
});

test('a recorded plan gives a valid log that describes each rule', async () => {
  const { report, rules } = await lintCase('telmate-tainted-replacement');
  const { tool, results } = validRun(report);
  expect(results).toHaveLength(report.findings.length);
  expect(tool.driver.rules.map(({ id }) => id).sort()).toEqual(rules.sort());
  expect(tool.driver.rules[0].shortDescription.text).toMatch(/tainted.*\.$/);
});

test('a clean report is a run with no results, which closes old alerts', () => {
  expect(validRun(planReport([], []))).toMatchObject({
    results: [],
    automationDetails: { id: 'tfpx/lint-plan/prod/' },
  });
});

test('results come worst first, each with a place, and allowed ones are suppressed', () => {
  const results = validRun(MIXED).results.map(({ level, locations: [{ physicalLocation: place }], suppressions }) => [
    level,
    `${place.artifactLocation.uri}:${place.region.startLine}`,
    suppressions,
  ]);
  expect(results).toEqual([
    ['error', 'prod/main.tf:12', []],
    ['warning', 'prod/plan.json:1', []],
    ['note', 'prod/old.tf:1', [{ kind: 'external', justification: 'Rebuilt on purpose.' }]],
  ]);
});

test('a file name is encoded as a URI', () => {
  const report = planReport([], [finding({ location: { file: 'café #1.tf', line: 1, column: 1 } })]);
  expect(validRun(report).results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(
    'prod/caf%C3%A9%20%231.tf',
  );
});

test('a fingerprint outlasts a moved line and another value', () => {
  const edited = finding({ message: 'Other.', location: { file: 'main.tf', line: 40, column: 1 } });
  expect(fingerprints([edited])).toEqual(fingerprints([finding()]));
});

test('instances, repeats and root modules have fingerprints of their own', () => {
  const all = [
    ...fingerprints([finding(), finding(), finding({ address: 'proxmox_vm_qemu.web[1]' })]),
    ...fingerprints([finding()], { ...RUN, anchor: 'other/plan.json' }),
  ];
  expect(new Set(all).size).toBe(4);
});

test("past GitHub's limit, the least severe results are left out and counted", () => {
  const findings = [...Array(25_001).fill(finding({ verdict: 'noise' })), finding()];
  const [{ results, invocations }] = JSON.parse(formatSarif(planReport([], findings), RUN)).runs;
  expect([results.length, results[0].level]).toEqual([25_000, 'error']);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('the 2 least severe');
});

test('hostile text makes no link, no placeholder and no invalid log', () => {
  const property = fc.property(hostileReport, (report) => {
    const { text } = validRun(report).results[0].message;
    expect(text.replace(/\{\{|\}\}/g, '')).not.toMatch(/[{}]|\]\(/);
  });
  fc.assert(property, SEEDED);
});
