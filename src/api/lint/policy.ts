import { join, relative } from 'node:path';
import { folderHolding } from '../../files/find-up.ts';
import { MEBIBYTE, readText } from '../../files/read.ts';
import type { SourceFile } from '../../hcl/syntax.ts';
import { withUpgrades } from '../../lint/fixed-in.ts';
import type { LoadedRule } from '../../lint/plugins/validate.ts';
import { applyPolicy } from '../../lint/policy/apply.ts';
import { readAllowComments } from '../../lint/policy/comments.ts';
import type { ConfigFile } from '../../lint/policy/config-file.ts';
import { isSkipped, type KnownRules, type Policy } from '../../lint/policy/policy.ts';
import type { Report } from '../../lint/report.ts';
import { recurring } from '../../rules/core/recurring.ts';
import { RULES } from '../../rules/index.ts';
import { InputError } from '../../util/errors.ts';
import { CONFIG_FILE, type ConfigOptions, type LintPlanOptions } from '../options.ts';
import { RULE_IDS } from '../rules.ts';
import type { BaselineStep } from './baseline.ts';

const CHECKS = { 'lint-plan': ['checkPlan', 'checkWholePlan', 'needsPlan'], 'lint-config': ['checkConfig'] };

/** All that the user has set for one run of a linter. */
export interface Settings {
  policy?: Policy;
  ownRules: LoadedRule[];
  known: KnownRules;
  /** Whether the run can make a rule's findings. */
  runs: (rule: string) => boolean;
  baseline?: BaselineStep;
}

function nearestConfigFile(): string | undefined {
  const folder = folderHolding(CONFIG_FILE, process.cwd());
  return folder && relative('.', join(folder, CONFIG_FILE));
}

export async function readConfigFile(options: ConfigOptions): Promise<{ file?: ConfigFile; ownRules: LoadedRule[] }> {
  const path = options.config ?? nearestConfigFile();
  if (path === undefined) return { ownRules: [] };
  const file = (await import('../../lint/policy/config-file.ts')).parseConfigFile(path, readText(path, MEBIBYTE));
  if (file.plugins.length === 0) return { file, ownRules: [] };
  if (options.plugins !== false)
    return { file, ownRules: await (await import('../../lint/plugins/load.ts')).loadPlugins(file.plugins) };
  options.onWarning?.(`--no-plugins: skipped the rules in ${file.plugins.map(({ name }) => name).join(', ')}`);
  return { file, ownRules: [] };
}

export async function readSettings(command: keyof typeof CHECKS, options: LintPlanOptions): Promise<Settings> {
  const { baseline, updateBaseline, previous } = options;
  if (updateBaseline && baseline === undefined) throw new InputError('--update-baseline needs --baseline FILE.');
  const { file, ownRules } = await readConfigFile(options);
  const skipsOwn = options.plugins === false && !!file?.plugins.length;
  const known = { ids: [...RULE_IDS, ...ownRules.map(({ id }) => id)], skipsOwn };
  const runs = (id: string): boolean => {
    if (isSkipped(id, known) || (id === recurring.id && !previous?.length)) return false;
    const rule = [...RULES, ...ownRules].find((each) => each.id === id);
    // A baseline may outlive a rule.
    return !rule || CHECKS[command].some((check) => check in rule);
  };
  return {
    policy: file?.policy(known),
    ownRules,
    known,
    runs,
    baseline:
      baseline === undefined ? undefined : (await import('./baseline.ts')).openBaseline(baseline, command, options),
  };
}

/** A format has only the report, so that names the user's rules that made a finding. */
function withOwnRules(report: Report, ownRules: readonly LoadedRule[]): Report {
  const used = ownRules.filter(({ id }) => report.findings.some(({ rule }) => rule === id));
  return used.length > 0 ? { ...report, ownRules: used.map(({ id, summary }) => ({ rule: id, summary })) } : report;
}

/** `sources` is the user's own HCL: a downloaded module's author does not get to allow hazards. */
export function withPolicy(report: Report, sources: readonly SourceFile[], settings: Settings): Report {
  const { policy: config, known, runs, baseline, ownRules } = settings;
  const files = new Map(sources.map((file) => [file.path, file]));
  const comments = [...files.values()].flatMap((file) => readAllowComments(file, known));
  if (!config && !baseline && comments.length === 0) return withUpgrades(report);
  const allowances = [...(config?.allowances ?? []), ...comments].filter(({ rule }) => !isSkipped(rule, known));
  const policy = { levels: config?.levels ?? new Map(), allowances };
  const judged = applyPolicy(report, policy, { today: new Date().toISOString().slice(0, 10), runs });
  return withUpgrades(withOwnRules(baseline?.(judged, policy, { runs, files: [...files.keys()] }) ?? judged, ownRules));
}
