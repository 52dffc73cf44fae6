import { describe, expect, test } from 'vitest';
import { allowAddresses } from '../../../src/lint/policy/allow-flag.ts';
import { applyPolicy } from '../../../src/lint/policy/apply.ts';
import { parseConfigFile } from '../../../src/lint/policy/config-file.ts';
import { FAIL_LEVELS, fails, planReport } from '../../../src/lint/report.ts';
import { RULES } from '../../../src/rules/index.ts';
import { lintCase } from '../../support/plans.ts';
import { finding, resource } from '../../support/reports.ts';

const RULE_IDS = RULES.map(({ id }) => id);
const TAINTED = planReport([resource()], [finding()]);
const NOISY = planReport([resource({ verdict: 'noise', impact: 'none' })], [finding({ verdict: 'noise' })]);
const ENTRY = { rule: 'core/tainted', address: 'proxmox_vm_qemu.*', reason: 'Meant.' };

function apply(report, config, runs = () => true) {
  const policy = parseConfigFile('c.jsonc', JSON.stringify({ version: 1, ...config })).policy({ ids: RULE_IDS });
  return applyPolicy(report, policy, { today: '2030-06-15', runs });
}

const failingLevels = (report) => FAIL_LEVELS.filter((level) => fails(report, level));
const rulesIn = (report) => report.findings.map(({ rule }) => rule);

describe('an allow entry', () => {
  test('lets a hazard pass, and leaves it a hazard', () => {
    const report = apply(TAINTED, { allow: [ENTRY] });
    expect(failingLevels(report)).toEqual([]);
    expect(report).toMatchObject({
      findings: [{ verdict: 'hazard', allowed: { by: 'config', reason: 'Meant.' } }],
      resources: [{ verdict: 'hazard', impact: 'loss' }],
      summary: { hazard: 1 },
    });
  });

  test("does not let the resource's other hazard pass", () => {
    const report = planReport([resource()], [finding(), finding({ rule: 'core/id-collision' })]);
    expect(fails(apply(report, { allow: [ENTRY] }), 'hazard')).toBe(true);
  });

  test('does not let a restart pass', () => {
    const report = planReport([resource({ impact: 'restart' })], [finding()]);
    expect(failingLevels(apply(report, { allow: [ENTRY] }))).toEqual(['restart', 'noise']);
  });

  test('lets noise pass under --fail-on noise', () => {
    expect(failingLevels(NOISY)).toEqual(['noise']);
    expect(failingLevels(apply(NOISY, { allow: [ENTRY] }))).toEqual([]);
  });

  test('holds through its last day, and is reported after it', () => {
    expect(fails(apply(TAINTED, { allow: [{ ...ENTRY, expires: '2030-06-15' }] }), 'hazard')).toBe(false);
    const report = apply(TAINTED, { allow: [{ ...ENTRY, expires: '2030-06-14' }] });
    expect(fails(report, 'hazard')).toBe(true);
    expect(rulesIn(report)).toEqual(['core/tainted', 'core/expired-allow']);
  });

  test('is reported where it stands if it matches nothing', () => {
    const report = apply(TAINTED, { allow: [{ ...ENTRY, address: 'proxmox_lxc.*' }] });
    expect(fails(report, 'hazard')).toBe(true);
    expect(report.findings[1]).toMatchObject({ rule: 'core/unused-allow', location: { file: 'c.jsonc', line: 1 } });
  });

  test('fails the run for being unused only on request', () => {
    const clean = planReport([], []);
    expect(failingLevels(apply(clean, { allow: [ENTRY] }))).toEqual([]);
    expect(fails(apply(clean, { allow: [ENTRY], rules: { 'core/unused-allow': 'error' } }), 'hazard')).toBe(true);
  });

  test("is not unused if its rule is the other linter's", () => {
    expect(apply(planReport([], []), { allow: [ENTRY] }, () => false).findings).toEqual([]);
  });
});

describe("a rule's level", () => {
  test('error makes noise fail the run', () => {
    const report = apply(NOISY, { rules: { 'core/tainted': 'error' } });
    expect(failingLevels(report)).toEqual(['hazard', 'restart', 'noise']);
    expect(report.findings[0].verdict).toBe('noise');
  });

  test.each(['warning', 'off'])('%s lets a hazard pass, but neither hides nor relabels it', (level) => {
    const report = apply(TAINTED, { rules: { 'core/tainted': level } });
    expect(failingLevels(report)).toEqual([]);
    expect(report).toMatchObject({ findings: [{ verdict: 'hazard', level: 'warning' }], summary: { hazard: 1 } });
  });

  test('off hides noise, also from the counts of lint-config', () => {
    const report = apply({ ...NOISY, resources: undefined }, { rules: { 'core/tainted': 'off' } });
    expect(report).toMatchObject({ findings: [], summary: { noise: 0 } });
  });
});

describe('--allow', () => {
  const instances = ['vm.web[1]', 'vm.web[10]'];
  const BOTH = planReport(
    instances.map((address) => resource({ address })),
    instances.map((address) => finding({ address })),
  );

  test('lets a recorded replacement through', async () => {
    const { report } = await lintCase('telmate-tainted-replacement');
    expect(fails(report, 'hazard')).toBe(true);
    expect(fails(allowAddresses(report, [report.resources[0].address]), 'restart')).toBe(false);
  });

  test('is for one instance', () => {
    const report = allowAddresses(BOTH, ['vm.web[1]']);
    expect(report.findings.map(({ allowed }) => allowed?.by)).toEqual(['flag', undefined]);
    expect(fails(report, 'hazard')).toBe(true);
    expect(failingLevels(allowAddresses(BOTH, instances))).toEqual([]);
  });

  test.each(['*', 'vm.*', 'vm.web', 'vm.web[*]', ''])('takes %j for no pattern', (address) => {
    const report = allowAddresses(BOTH, [address]);
    expect(report.findings.filter(({ allowed }) => allowed)).toEqual([]);
    expect(rulesIn(report)).toContain('core/unused-allow');
  });

  test('suggests the address whose quotes the shell removed', () => {
    const report = planReport([resource({ address: 'vm.web["a"]' })], []);
    expect(allowAddresses(report, ['vm.web[a]']).findings[0].message).toContain('Did you mean "vm.web["a"]"?');
  });

  test('lets an intended restart through', () => {
    const report = planReport([resource({ verdict: 'real', impact: 'restart' })], []);
    expect(failingLevels(allowAddresses(report, ['proxmox_vm_qemu.web']))).toEqual([]);
  });

  test.each(['errored', 'targeted', 'fragment'])('does not let an incomplete plan through: %s', async (kind) => {
    const { report } = await lintCase('telmate-tainted-replacement', { edit: (_, plan) => (plan.incomplete = kind) });
    const addresses = [report.resources[0].address, '', 'null', '*'];
    expect(fails(allowAddresses(report, addresses), 'hazard')).toBe(true);
  });

  test('refuses an address that is harmed in two plans', () => {
    const report = planReport([resource({ plan: 'test' }), resource({ plan: 'prod' })], []);
    expect(() => allowAddresses(report, ['proxmox_vm_qemu.web'])).toThrow('in 2 plans');
  });
});
