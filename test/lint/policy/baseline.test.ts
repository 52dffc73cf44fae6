import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tfpx } from '../../support/cli.ts';
import { recording } from '../../support/folders.ts';
import { library } from '../../support/library.ts';
import { entry, planJson } from '../../support/made-plans.ts';
import { project, queueUpdate } from '../../support/policy.ts';

const respelled = (name: string, number = 1) =>
  entry(`example_queue.${name}`, 'update', { before: { rules: `[${number}]` }, after: { rules: `[ ${number} ]` } });

/** A project whose baseline was written from `plan`. */
async function baselined(plan: string, config = {}) {
  const made = project(config, { plan });
  const baseline = made.at('baseline.json');
  const first = await made.lintPlan({ baseline, updateBaseline: true });
  const lint = (next = plan, options = {}) => {
    writeFileSync(made.at('plan'), next);
    return made.lintPlan({ baseline, ...options });
  };
  return { ...made, first, lint, text: () => readFileSync(baseline, 'utf8') };
}
const failsOnNoise = ({ report }) => library.fails(report, 'noise');

test("accepts today's noise, and not that of another resource or with other values", async () => {
  const { first, lint, warnings } = await baselined(planJson([respelled('a')]));
  expect(warnings).toEqual([expect.stringMatching(/^wrote .*baseline\.json, with 1 entry$/)]);
  expect([failsOnNoise(first), failsOnNoise(await lint())]).toEqual([false, false]);
  expect(first.findings).toMatchObject([{ verdict: 'noise', allowed: { by: 'baseline' } }]);
  expect(failsOnNoise(await lint(planJson([respelled('a'), respelled('b')])))).toBe(true);
  expect(failsOnNoise(await lint(planJson([respelled('a', 2)])))).toBe(true);
});

test('holds no hazard and no real finding, and accepts none that is written in', async () => {
  const plan = readFileSync(recording('plans/bpg-noise-edit-and-hazard/plan.json'), 'utf8');
  const { first, lint, text, at } = await baselined(plan);
  const harms = first.findings.filter(({ verdict }) => verdict !== 'noise');
  expect([library.fails(first.report), harms.filter(({ rule }) => text().includes(rule))]).toEqual([true, []]);

  const noise = harms.map(({ rule, address, path }) => ({ rule, address, path: path ?? undefined }));
  writeFileSync(at('baseline.json'), JSON.stringify({ ...JSON.parse(text()), noise }));
  const { findings, report } = await lint();
  expect([library.fails(report), findings.filter(({ allowed }) => allowed)]).toEqual([true, []]);
});

test('a real line that is back is not accepted', async () => {
  const plan = queueUpdate({ size: 0 }, { size: 30 });
  const { lint, at, text } = await baselined(plan, { rules: { 'core/recurring': 'error' } });
  const { report } = await lint(plan, { previous: at('plan'), updateBaseline: true });
  expect([library.fails(report), JSON.parse(text()).noise]).toEqual([true, []]);
});

test('reports a stale entry at its line, unless the plan is incomplete', async () => {
  const { lint } = await baselined(planJson([respelled('a'), respelled('b')]));
  const stale = await lint(planJson([respelled('a')]));
  expect(stale.finding('core/stale-baseline')).toMatchObject({ level: 'warning', location: { line: 6 } });
  expect(failsOnNoise(stale)).toBe(false);
  const targeted = planJson([respelled('a')], { complete: false });
  expect((await lint(targeted)).rules).not.toContain('core/stale-baseline');
  await expect(lint(targeted, { updateBaseline: true })).rejects.toThrow('the plan is incomplete');
});

test('keeps the entries of a rule that did not run', async () => {
  const plan = planJson([respelled('a')]);
  const { lint, at, text } = await baselined(plan);
  await lint(plan, { previous: at('plan'), updateBaseline: true });
  const { rules } = await lint(plan, { updateBaseline: true });
  expect([text().includes('core/recurring'), rules]).toEqual([true, ['core/json-respelled']]);
});

test("does not depend on the plan's order, or on a secret", async () => {
  const secret = (word: string) =>
    entry('example_queue.c', 'update', {
      before: { rules: `["${word}"]` },
      after: { rules: `[ "${word}" ]` },
      after_sensitive: { rules: true },
    });
  const one = await baselined(planJson([respelled('a'), respelled('b'), secret('correct-horse')]));
  const other = await baselined(planJson([secret('battery-staple'), respelled('b'), respelled('a')]));
  expect([JSON.parse(one.text()).noise.length, one.text()]).toEqual([3, other.text()]);
});

test.each([
  ['{ "version": 4, "lineage": "x" }', 'Unknown key "version"'],
  ['resource "a" "b" {}', 'The baseline is not valid JSON'],
  ['{ "formatVersion": 2 }', 'reads only "formatVersion": 1'],
  ['{ "formatVersion": 1 }', 'is no baseline'],
  ['{ "formatVersion": 1, "command": "lint-config", "noise": [] }', 'not from lint-plan'],
  ['{ "formatVersion": 1, "command": "lint-plan", "noise": [{ "rule": "a/b" }] }', 'needs "address"'],
])('does not write over %s', async (other, message) => {
  const { at, lintPlan } = project({}, { plan: planJson([]), other });
  await expect(lintPlan({ baseline: at('other'), updateBaseline: true })).rejects.toThrow(message);
  expect(readFileSync(at('other'), 'utf8')).toBe(other);
});

test('a file that is missing or misnamed is an error', async () => {
  const { at, lintPlan } = project({}, { plan: planJson([]) });
  await expect(lintPlan({ baseline: at('absent') })).rejects.toThrow('add --update-baseline');
  await expect(lintPlan({ updateBaseline: true })).rejects.toThrow('needs --baseline FILE');
  await expect(lintPlan({ baseline: at('main.tf'), updateBaseline: true })).rejects.toThrow('is named like a state');
});

test('for HCL it outlasts edits above a finding, and tells modules apart', () => {
  const hcl = 'resource "proxmox_virtual_environment_vm" "a" {\n  node_name = "pve"\n  tags = ["Web"]\n}\n';
  const { folder: cwd, at } = project({}, { 'a/main.tf': hcl, 'b/main.tf': '' });
  const run = (...flags: string[]) =>
    tfpx(['lint-config', '--fail-on=noise', '--baseline=baseline.json', ...flags], { cwd }).code;
  expect(run('--update-baseline')).toBe(0);
  writeFileSync(at('a/main.tf'), `# Moved down.\n${hcl}`);
  expect(run()).toBe(0);
  writeFileSync(at('b/main.tf'), hcl);
  expect(run()).toBe(1);
});

test('the entries of a module that is not linted are kept, until it is deleted', async () => {
  const hcl = 'resource "proxmox_virtual_environment_vm" "a" {\n  node_name = "pve"\n  tags = ["Web"]\n}\n';
  const { at, lintConfig } = project({}, { 'a/main.tf': hcl, 'b/main.tf': hcl });
  const baseline = at('baseline.json');
  await lintConfig({ baseline, updateBaseline: true });
  const whole = readFileSync(baseline, 'utf8');
  const staleInA = async (options = {}) =>
    (await lintConfig({ baseline, paths: [at('a')], ...options })).findings.some(({ rule }) => rule.includes('stale'));
  expect([await staleInA({ updateBaseline: true }), readFileSync(baseline, 'utf8')]).toEqual([false, whole]);
  rmSync(at('b'), { recursive: true });
  expect(await staleInA()).toBe(true);
});
