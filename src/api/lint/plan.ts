import { basename, dirname, join } from 'node:path';
import { wantedGuests } from '../../lint/plan/guest-ids.ts';
import { joinReports, lintPlan } from '../../lint/plan/lint-plan.ts';
import { allowAddresses } from '../../lint/policy/allow-flag.ts';
import { parseProvider } from '../../lint/releases.ts';
import type { Report } from '../../lint/report.ts';
import type { ClusterFacts } from '../../pve/facts.ts';
import type { Plan } from '../../terraform/plan.ts';
import { InputError } from '../../util/errors.ts';
import { loadGuestFacts } from '../guest-facts.ts';
import type { LintPlanOptions } from '../options.ts';
import { checkPaths, loadPlanContext } from './plan-context.ts';
import { readConfigFile, withPolicy } from './policy.ts';
import { readPlans, rootModuleOf, STDIN } from './read-plans.ts';

/** The log of a failed run is refused with its diagnosis. */
async function readOrDiagnose(path: string, options: LintPlanOptions): Promise<Plan[]> {
  try {
    return await readPlans(path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw await (await import('../diagnose.ts')).withDiagnosis(error, path, options);
  }
}

export async function lintPlanFiles(options: LintPlanOptions): Promise<Report> {
  const config = await readConfigFile(options.config);
  checkPaths(options);
  const named = options.provider?.map(parseProvider);
  const reports = [];
  const sources = [];
  let facts: ClusterFacts | undefined;
  for (const path of options.plans?.length ? options.plans : [STDIN]) {
    for (const plan of await readOrDiagnose(path, options)) {
      const folder = rootModuleOf(plan, options.configDir ?? dirname(path));
      // A preview names the program's files from the project's folder.
      if (plan.form === 'pulumi') {
        for (const { location } of plan.changes) if (location) location.file = join(folder, location.file);
      }
      const context = await loadPlanContext(plan, folder, options);
      // A folder serves every plan, but each plan may have a cluster of its own.
      if (options.fromApi || !facts) {
        const wanted = options.fromApi ? wantedGuests(plan) : { vmids: [] };
        facts = await loadGuestFacts(options, { ...wanted, providerSettings: context.providerSettings });
      }
      reports.push({ name: plan.name, report: lintPlan(plan, { ...context, named, facts }) });
      sources.push(context.sources ?? []);
    }
  }
  const report = joinReports(reports);
  const name = (reports.length === 1 ? reports[0]?.name : undefined) ?? 'plans';
  options.onAnchor?.(options.configDir ? join(options.configDir, basename(name)) : name);
  return withPolicy(
    'lint-plan',
    options.allow ? allowAddresses(report, options.allow) : report,
    sources.flat(),
    config,
  );
}
