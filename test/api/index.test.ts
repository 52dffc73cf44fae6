import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lintConfig, lintPlan, restore, upgrade } from '../../src/api/index.ts';
import { explainRule, listRules } from '../../src/api/rules.ts';
import { InputError } from '../../src/util/errors.ts';
import { tfpx } from '../support/cli.ts';
import { recording, scratchFolder } from '../support/folders.ts';

test("a result is the command's JSON report, and sets no exit code", async () => {
  const plan = recording('plans', 'telmate-tainted-replacement', 'plan.json');
  const { code, stdout } = tfpx(['lint-plan', plan, '--format', 'json']);
  expect(code).toBe(1);
  expect(await lintPlan({ plans: [plan] })).toEqual(JSON.parse(stdout));
  expect(process.exitCode).toBeUndefined();
});

test('what would be exit code 2 is thrown, without the secret of a variable', async () => {
  const failure = lintPlan({ plans: ['hunter2-x.json'], var: ['password=hunter2-x'] });
  await expect(failure).rejects.toBeInstanceOf(InputError);
  await expect(failure).rejects.toThrow(/^Cannot read \(sensitive value\)\.json(?!.*hunter2)/);
});

test('a fix is told to the listener, and its finding is gone', async () => {
  const recorded = readFileSync(recording('plans', 'bpg-cdrom-enabled', 'main.tf'), 'utf8');
  const dir = scratchFolder({ 'main.tf': recorded.replace('0.68.1', '0.111.1') });
  const options = { paths: [dir] };
  const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
  const warnings = [];
  expect(rulesOf(await lintConfig(options))).toContain('bpg/cdrom-enabled-ignored');
  const fixed = await lintConfig({ ...options, fix: true, onWarning: (line) => warnings.push(line) });
  expect(rulesOf(fixed)).not.toContain('bpg/cdrom-enabled-ignored');
  expect(warnings).toContain(`fixed ${join(dir, 'main.tf')}`);
});

test('an upgrade is a preview until it is told to write, and restore undoes it', async () => {
  const dir = scratchFolder();
  cpSync('samples/estate', dir, { recursive: true });
  const contents = () => ['main.tf', 'terraform.tfstate'].map((name) => readFileSync(join(dir, name), 'utf8'));
  const before = contents();
  const options = { dirs: [dir], to: 'telmate', guestConfigs: join(dir, 'pve'), verify: false };
  expect((await upgrade(options)).status).toBe('ready');
  expect(contents()).toEqual(before);
  expect((await upgrade({ ...options, write: true })).status).toBe('written');
  expect(contents()).not.toEqual(before);
  expect((await restore({ dirs: [dir] })).outcome).toBe('restored');
  expect(contents()).toEqual(before);
});

test('a listed rule is explained in any letter case, and a misspelt one gets a hint', () => {
  expect(listRules().map(({ id }) => id)).toContain('core/tainted');
  expect(explainRule('CORE/Tainted')).toMatch(/^# core\/tainted/);
  expect(() => explainRule('core/taintd')).toThrow('Did you mean "core/tainted"?');
});
