import { dirname } from 'node:path';
import { joinReports, lintPlan } from '../lint/plan/lint-plan.ts';
import { allowAddresses } from '../lint/policy/allow-flag.ts';
import { releaseOf } from '../proxmox/releases.ts';
import type { ProviderVersion } from '../terraform/plan.ts';
import { InputError } from '../util/errors.ts';
import { loadPlanContext } from './plan-context.ts';
import { readPlans, rootModuleOf, STDIN } from './read-plans.ts';
import type { Linted } from './run-linter.ts';

export interface LintPlanOptions {
  plans?: string[];
  configDir?: string;
  provider?: string[];
  allow?: string[];
}

function parseProvider(text: string): ProviderVersion {
  const [source = '', version = ''] = text.split('@');
  if (releaseOf(source, version)) return { source, version };
  throw new InputError(
    '--provider takes a release that tfpx knows, such as telmate/proxmox@3.0.2-rc07, bpg/proxmox@0.111.1 ' +
      'or muhlba91/proxmoxve@8.3.0.',
  );
}

export async function lintPlanFiles(options: LintPlanOptions): Promise<Linted> {
  const named = options.provider?.map(parseProvider);
  const reports = [];
  for (const path of options.plans?.length ? options.plans : [STDIN]) {
    for (const plan of await readPlans(path)) {
      const context = await loadPlanContext(plan, rootModuleOf(plan, options.configDir ?? dirname(path)));
      reports.push({ name: plan.name, report: lintPlan(plan, { ...context, named }) });
    }
  }
  const report = joinReports(reports);
  return {
    report: options.allow ? allowAddresses(report, options.allow) : report,
    sources: [],
    anchor: reports[0]?.name ?? STDIN,
  };
}
