import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixedInField, withUpgrades } from '../../src/lint/fixed-in.ts';
import { formatMarkdown } from '../../src/report/markdown.ts';
import { formatText } from '../../src/report/text.ts';
import { TERRAFORM } from '../../src/rules/phrase.ts';
import { pulumiDialect } from '../../src/rules/pulumi/dialect.ts';
import { lintHcl } from '../support/configs.ts';
import { recording } from '../support/folders.ts';
import { lintCase } from '../support/plans.ts';

const finding = { rule: 'r', verdict: 'real', address: null, path: null, message: 'm', help: 'h', location: null };
const reportWith = (...findings) =>
  withUpgrades({
    formatVersion: 1,
    findings: findings.map((each) => ({ ...finding, ...(typeof each === 'string' ? { fixedIn: each } : each) })),
    summary: { noise: 0, real: findings.length, hazard: 0 },
  });

test.each([
  [['bpg@0.74.1', 'bpg@0.100.0', 'bpg@0.94.0'], 'bpg@0.100.0', 3],
  // 0.86.0 to 0.89.0 are each harmful in some way.
  [['bpg@0.86.0'], 'bpg@0.89.1', 1],
  [['telmate@3.0.2-rc08', 'telmate@3.0.1-rc10'], 'telmate@3.0.2-rc09', 2],
  [['telmate@3.0.1-rc2'], 'telmate@3.0.1-rc6', 1],
  [['telmate@3.0.1-rc9'], 'telmate@3.0.2-rc07', 1],
  [['proxmoxve@7.8.0'], 'proxmoxve@7.10.0', 1],
  [['bpg@0.74.1', { fixedIn: 'bpg@0.94.0', allowed: { by: 'config', reason: 'r' } }], 'bpg@0.74.1', 1],
])('the lowest safe release for %j is %s', (findings, release, fixes) => {
  expect(reportWith(...findings).upgrades).toEqual([{ release, fixes }]);
});

test('each provider gets its own, and a report without a fix gets none', () => {
  expect(reportWith('bpg@0.94.0', 'telmate@3.0.2-rc07').upgrades).toHaveLength(2);
  expect(reportWith({})).not.toHaveProperty('upgrades');
});

test('text and Markdown close with it', () => {
  const report = reportWith('bpg@0.94.0');
  const run = { command: 'lint-config', failOn: 'hazard', repositoryPath: String, anchor: 'main.tf' } as const;
  expect(formatText(report, false).trim().split('\n\n').at(-2)).toMatch(/^Upgrade to bpg@0\.94\.0: .* fixes 1 /);
  expect(formatMarkdown(report, run).trim().split('\n').at(-1)).toMatch(/^Upgrade to .*0\.94\.0/);
});

test("a fix is named in the versions of the user's package, and only before it", () => {
  const release = { provider: 'bpg', version: '0.89.1' } as const;
  expect(fixedInField('0.92.0', release, TERRAFORM)).toEqual({ fixedIn: 'bpg@0.92.0' });
  expect(fixedInField('0.92.0', release, pulumiDialect('vm'))).toEqual({ fixedIn: 'proxmoxve@7.12.0' });
  expect(fixedInField('0.89.1', release, TERRAFORM)).toEqual({});
});

test('a finding is gone in the release that it names', async () => {
  const hcl = 'resource "proxmox_vm_qemu" "a" {\n  name = "a"\n  target_node = "n"\n  pxe = true\n}\n';
  const blankTags = async (release) =>
    (await lintHcl(hcl, release)).findings.find(({ rule }) => rule === 'telmate/tags');
  const { fixedIn } = await blankTags('telmate@3.0.2-rc04');
  expect(fixedIn).toBe('telmate@3.0.2-rc07');
  expect(await blankTags(fixedIn)).toBeUndefined();
});

test('no finding of a recorded plan outlasts the release that it names', async () => {
  const checked: string[] = [];
  for (const name of readdirSync(recording('plans')).filter((each) =>
    existsSync(recording('plans', each, 'plan.json')),
  )) {
    for (const { fixedIn, rule, path, message } of (await lintCase(name)).findings.filter((each) => each.fixedIn)) {
      const { findings } = await lintCase(name, { version: fixedIn.split('@')[1] });
      const left = findings.filter((each) => each.rule === rule && each.path === path && each.message === message);
      // These fixes change what is planned, and the recorded plan still has the line.
      if (!['bpg/create-only-setting', 'telmate/tags'].includes(rule)) expect.soft(left, name).toEqual([]);
      checked.push(rule);
    }
  }
  expect(new Set(checked).size).toBeGreaterThanOrEqual(10);
}, 120_000);
