import { join, relative } from 'node:path';
import { folderHolding } from '../../files/find-up.ts';
import { MEBIBYTE, readText } from '../../files/read.ts';
import type { SourceFile } from '../../hcl/syntax.ts';
import { withUpgrades } from '../../lint/fixed-in.ts';
import { applyPolicy } from '../../lint/policy/apply.ts';
import { readAllowComments } from '../../lint/policy/comments.ts';
import type { Policy } from '../../lint/policy/policy.ts';
import type { Report } from '../../lint/report.ts';
import { RULES } from '../../rules/index.ts';
import { CONFIG_FILE } from '../options.ts';
import { RULE_IDS } from '../rules.ts';

const CHECKS = { 'lint-plan': ['checkPlan', 'checkWholePlan'], 'lint-config': ['checkConfig'] };

function nearestConfigFile(): string | undefined {
  const folder = folderHolding(CONFIG_FILE, process.cwd());
  return folder && relative('.', join(folder, CONFIG_FILE));
}

export async function readConfigFile(path = nearestConfigFile()): Promise<Policy | undefined> {
  if (path === undefined) return undefined;
  const { parseConfigFile } = await import('../../lint/policy/config-file.ts');
  return parseConfigFile(path, readText(path, MEBIBYTE), RULE_IDS);
}

/** `sources` is the user's own HCL: a downloaded module's author does not get to allow hazards. */
export function withPolicy(
  command: keyof typeof CHECKS,
  report: Report,
  sources: readonly SourceFile[],
  config?: Policy,
): Report {
  const files = new Map(sources.map((file) => [file.path, file]));
  const comments = [...files.values()].flatMap((file) => readAllowComments(file, RULE_IDS));
  if (!config && comments.length === 0) return withUpgrades(report);
  const policy = { levels: config?.levels ?? new Map(), allowances: [...(config?.allowances ?? []), ...comments] };
  const judged = applyPolicy(report, policy, {
    today: new Date().toISOString().slice(0, 10),
    runs: (id) => RULES.some((rule) => rule.id === id && CHECKS[command].some((check) => check in rule)),
  });
  return withUpgrades(judged);
}
