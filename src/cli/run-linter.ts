import { join, relative } from 'node:path';
import { folderHolding } from '../files/find-up.ts';
import { MEBIBYTE, readText } from '../files/read.ts';
import { repositoryPaths } from '../files/repository.ts';
import type { SourceFile } from '../hcl/syntax.ts';
import type { Policy } from '../lint/policy/policy.ts';
import { fails, type Report } from '../lint/report.ts';
import type { Run } from '../report/entries.ts';
import { RULES } from '../rules/index.ts';
import type { ExitCode } from './command.ts';
import { checkOutputs, parseOutputs, writeOutputs } from './outputs.ts';
import { CONFIG_FILE, type ReportOptions } from './report-options.ts';

export interface Linted {
  report: Report;
  /** The user's own HCL, for its allow comments. A downloaded module's author does not get to allow hazards. */
  sources: readonly SourceFile[];
  /** See `Run.anchor`. */
  anchor: string;
}

const RULE_IDS = RULES.map(({ id }) => id);
const CHECKS = { 'lint-plan': ['checkPlan', 'checkWholePlan'], 'lint-config': ['checkConfig'] };

function nearestConfigFile(): string | undefined {
  const folder = folderHolding(CONFIG_FILE, process.cwd());
  return folder && relative('.', join(folder, CONFIG_FILE));
}

async function readConfigFile(path: string | undefined): Promise<Policy | undefined> {
  if (path === undefined) return undefined;
  const { parseConfigFile } = await import('../lint/policy/config-file.ts');
  return parseConfigFile(path, readText(path, MEBIBYTE), RULE_IDS);
}

/** It loads nothing unless there is a config file or an allow comment. */
async function withPolicy(command: Run['command'], { report, sources }: Linted, config?: Policy): Promise<Report> {
  const commented = new Map(sources.filter(({ text }) => /tfpx:/i.test(text)).map((file) => [file.path, file]));
  if (!config && commented.size === 0) return report;

  const { readAllowComments } = await import('../lint/policy/comments.ts');
  const { applyPolicy } = await import('../lint/policy/apply.ts');
  const comments = [...commented.values()].flatMap((file) => readAllowComments(file, RULE_IDS));
  const policy = { levels: config?.levels ?? new Map(), allowances: [...(config?.allowances ?? []), ...comments] };
  return applyPolicy(report, policy, {
    today: new Date().toISOString().slice(0, 10),
    runs: (id) => RULES.some((rule) => rule.id === id && CHECKS[command].some((check) => check in rule)),
  });
}

/** What both linters do around `lint`. The options and the config file are checked first, since `lint` may edit files. */
export async function runLinter(
  command: Run['command'],
  options: ReportOptions,
  lint: () => Promise<Linted>,
): Promise<ExitCode> {
  const outputs = parseOutputs(options.format);
  const config = await readConfigFile(options.config ?? nearestConfigFile());
  checkOutputs(outputs);
  const linted = await lint();
  const report = await withPolicy(command, linted, config);

  const { failOn } = options;
  const repositoryPath = repositoryPaths(process.cwd());
  await writeOutputs(outputs, report, { command, failOn, repositoryPath, anchor: linted.anchor });
  return fails(report, failOn) ? 1 : 0;
}
