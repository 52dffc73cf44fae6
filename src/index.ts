// The package's entry. Each name here is a promise: test/library/exports.test.ts lists them, and docs/library.md
// describes them. Export by name, since the build reads this list. What is imported here loads with every script.
import * as api from './api/index.ts';
import { call } from './api/library-call.ts';
import * as kinds from './api/option-kinds.ts';
import type * as options from './api/options.ts';
import type { Diagnosis } from './diagnose/diagnosis.ts';
import {
  FAIL_LEVELS,
  type FailLevel,
  fails as failsAt,
  type Finding,
  type PlanReport,
  type Report,
} from './lint/report.ts';
import type { MigrationReport } from './migrate/engine/report.ts';
import type { OwnRule } from './rules/own-contract.ts';
import type { PlacedRestoration } from './terraform/restore.ts';
import { InputError } from './util/errors.ts';

export { InputError };
export type { Diagnosis, FailLevel, MigrationReport, PlanReport, Report };
export type { Finding, OwnRule };
export type { PlannedResource, Plugin, PredictedGuest, WrittenResource } from './rules/own-contract.ts';
export type {
  AdoptOptions,
  FixOptions,
  MigrateConfigOptions,
  MigrateStateOptions,
  RestoreOptions,
  RuleCase,
  UpgradeOptions,
} from './api/options.ts';

// A script has no report format to anchor, and its stdin is read only if it names `-`.
export type LintPlanOptions = Omit<options.LintPlanOptions, 'onAnchor' | 'plans'> & { plans: string[] };
export type LintConfigOptions = Omit<options.LintConfigOptions, 'onAnchor'>;
export type DiagnoseOptions = Omit<options.DiagnoseOptions, 'log'> & { log: string };
export type RestoreResult = PlacedRestoration;

/** Tells false diffs from real changes and hazards in plans. */
export function lintPlan(given: LintPlanOptions): Promise<PlanReport> {
  return call<LintPlanOptions, Report>('lintPlan', api.lintPlan, kinds.LINT_PLAN, given) as Promise<PlanReport>;
}

/** Finds false diffs and hazards in HCL, without a plan. */
export function lintConfig(given: LintConfigOptions = {}): Promise<Report> {
  return call<LintConfigOptions, Report>('lintConfig', api.lintConfig, kinds.LINT_CONFIG, given);
}

/** Whether a linter would exit with 1 for this report, under `--fail-on`. */
export function fails(report: Report, failOn: FailLevel = 'hazard'): boolean {
  if (!Array.isArray(report?.findings)) throw new InputError('fails() takes the report of lintPlan or lintConfig.');
  if (!FAIL_LEVELS.includes(failOn)) throw new InputError(`The level of fails() is one of ${FAIL_LEVELS.join(', ')}.`);
  return failsAt(report, failOn);
}

/** Explains the errors in the log of a failed run. */
export function diagnose(given: DiagnoseOptions): Promise<Diagnosis> {
  return call<DiagnoseOptions, Diagnosis>('diagnose', api.diagnose, kinds.DIAGNOSE, given);
}

/** Migrates state and HCL as one. It is a preview unless `write` is set. */
export function upgrade(given: options.UpgradeOptions): Promise<MigrationReport> {
  return call('upgrade', api.upgrade, kinds.UPGRADE, given);
}

/** Migrates only the HCL. It is a preview unless `write` is set. */
export function migrateConfig(given: options.MigrateConfigOptions): Promise<MigrationReport> {
  return call('migrateConfig', api.migrateConfig, kinds.MIGRATE_CONFIG, given);
}

/** Migrates only the state. It is a preview unless `write` or `out` is set. */
export function migrateState(given: options.MigrateStateOptions): Promise<MigrationReport> {
  return call('migrateState', api.migrateState, kinds.MIGRATE_STATE, given);
}

/** Edits HCL until the false diffs end, on the release that is locked. It is a preview unless `write` is set. */
export function fix(given: options.FixOptions = {}): Promise<MigrationReport> {
  return call('fix', api.fix, kinds.FIX, given);
}

/** Writes HCL and state for guests that Terraform does not manage. It is a preview unless `write` is set. */
export function adopt(given: options.AdoptOptions): Promise<MigrationReport> {
  return call('adopt', api.adopt, kinds.ADOPT, given);
}

/** Undoes the last write, unless something was applied or edited since. */
export function restore(given: options.RestoreOptions = {}): Promise<RestoreResult> {
  return call('restore', api.restore, kinds.RESTORE, given);
}

/** Lists the built-in rules, and those of the config file's plugins. */
export function rules(
  given: options.ConfigOptions = {},
): Promise<{ formatVersion: 1; rules: { id: string; summary: string }[] }> {
  return call('rules', api.rules, kinds.CONFIG, given);
}

/** The manual's text, in Markdown, for the id of a rule or of a migration's blocker, note or step. */
export function explain(given: options.ConfigOptions & { rule: string }): Promise<string> {
  return call('explain', api.explain, kinds.EXPLAIN, given);
}

/** Runs one of your own rules on a change, a plan or some HCL, and gives its findings. It suits any test runner. */
export function testRule(rule: OwnRule, given: options.RuleCase): Promise<Finding[]> {
  return call<options.RuleCase, Finding[]>('testRule', (test) => api.testRule(rule, test), kinds.TEST_RULE, given);
}
