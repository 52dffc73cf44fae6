// One function for each command. Each loads its work when it is called, so that no command pays for another.
import type { Diagnosis } from '../diagnose/diagnosis.ts';
import type { Finding, Report } from '../lint/report.ts';
import type { MigrationReport } from '../migrate/engine/report.ts';
import { maskReport } from '../report/masked.ts';
import type { OwnRule } from '../rules/own-contract.ts';
import type { PlacedRestoration } from '../terraform/restore.ts';
import { InputError } from '../util/errors.ts';
import { currentMasker, withMasker } from '../util/masker.ts';
import type {
  AdoptOptions,
  ConfigOptions,
  DiagnoseOptions,
  FixOptions,
  LintConfigOptions,
  LintPlanOptions,
  Listeners,
  MigrateConfigOptions,
  MigrateStateOptions,
  RestoreOptions,
  RootModuleOptions,
  RuleCase,
  UpgradeOptions,
  VariableOptions,
} from './options.ts';

/** No secret leaves `work`: not in its report, a warning or an error. A call inside a run joins that run's masker. */
async function masked<Options extends Listeners & VariableOptions, Result extends Report | MigrationReport | Diagnosis>(
  options: Options,
  work: (options: Options) => Promise<Result>,
): Promise<Result> {
  const masker = currentMasker();
  for (const [name = '', value] of (options.var ?? []).map((it) => it.split(/=(.*)/s))) {
    masker.addNamed({ [name]: value });
  }
  const onWarning = (message: string): void => options.onWarning?.(masker.mask(message));
  try {
    return maskReport(await withMasker(masker, () => work({ ...options, onWarning })), masker);
  } catch (error) {
    // The reason of an abort is the caller's own object.
    if (error instanceof Error && error !== options.signal?.reason) {
      error.stack &&= masker.mask(error.stack);
      // A `DOMException` has a message that cannot be assigned.
      Object.defineProperty(error, 'message', { value: masker.mask(error.message), writable: true });
    }
    throw error;
  }
}

const dirsIn = ({ dirs = [] }: RootModuleOptions): string[] => (dirs.length > 0 ? dirs : ['.']);

/** Migrates to the target that `to` names, or by a recipe. */
async function migrate(
  keeps: 'state' | 'config' | 'both',
  paths: string[],
  options: UpgradeOptions & MigrateStateOptions,
): Promise<MigrationReport> {
  const { to, recipe } = options;
  if (to !== undefined && recipe !== undefined) throw new InputError('Give --to or --recipe, not both.');
  if (recipe !== undefined)
    return (await import('./migrate/recipe.ts')).runRecipe(keeps, paths, { ...options, recipe });
  if (to === undefined) throw new InputError('Give a target with --to, or a recipe with --recipe.');
  return (await import('./migrate/run.ts')).runMigration(keeps, paths, { ...options, to });
}

export function lintPlan(given: LintPlanOptions = {}): Promise<Report> {
  return masked(given, async (options) => (await import('./lint/plan.ts')).lintPlanFiles(options));
}

export function lintConfig(given: LintConfigOptions = {}): Promise<Report> {
  return masked(given, async (options) => (await import('./lint/config.ts')).lintConfigFiles(options));
}

export function diagnose(given: DiagnoseOptions = {}): Promise<Diagnosis> {
  return masked(given, async (options) => (await import('./diagnose.ts')).diagnoseLog(options));
}

export function upgrade(given: UpgradeOptions): Promise<MigrationReport> {
  return masked(given, async (options) => migrate('both', dirsIn(options), options));
}

export function fix(given: FixOptions = {}): Promise<MigrationReport> {
  return masked(given, async (options) => (await import('./migrate/fix.ts')).runFix(dirsIn(options), options));
}

export function adopt(given: AdoptOptions): Promise<MigrationReport> {
  return masked(given, async (options) => (await import('./migrate/adopt.ts')).runAdopt(options));
}

export function migrateConfig(given: MigrateConfigOptions): Promise<MigrationReport> {
  return masked(given, async (options) => migrate('config', dirsIn(options), options));
}

/** With a Pulumi package as its target, it migrates a stack export. */
export function migrateState(given: MigrateStateOptions): Promise<MigrationReport> {
  return masked(given, async ({ state = '.', ...options }) => {
    if (options.write && options.out !== undefined) throw new InputError('Give --write or --out, not both.');
    const { to, recipe } = options;
    const version = to && recipe === undefined && (await import('../migrate/pulumi/target.ts')).stackTargetOf(to);
    return version
      ? (await import('./migrate/stack.ts')).runStackMigration(state, version, options)
      : migrate('state', [state], options);
  });
}

/** The result holds only the names of files, which are never masked. */
export async function restore(options: RestoreOptions = {}): Promise<PlacedRestoration> {
  const { restore } = await import('../terraform/restore.ts');
  return withMasker(currentMasker(), () => restore(...dirsIn(options)));
}

export async function rules(
  options: ConfigOptions = {},
): Promise<{ formatVersion: 1; rules: { id: string; summary: string }[] }> {
  return { formatVersion: 1, rules: await (await import('./lint/listed-rules.ts')).listAllRules(options) };
}

export async function explain({ rule, ...options }: ConfigOptions & { rule: string }): Promise<string> {
  return (await import('./lint/listed-rules.ts')).explainAnyRule(rule, options);
}

export async function testRule(rule: OwnRule, given: RuleCase): Promise<Finding[]> {
  const report = await masked(given, async (test) => (await import('./lint/test-rule.ts')).runRuleCase(rule, test));
  return report.findings;
}
