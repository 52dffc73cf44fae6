import { basename, dirname, join } from 'node:path';
import type { PlanContext } from '../../lint/plan/context.ts';
import { wantedGuests } from '../../lint/plan/guest-ids.ts';
import { joinReports, lintPlan } from '../../lint/plan/lint-plan.ts';
import { allowAddresses } from '../../lint/policy/allow-flag.ts';
import { parseProvider } from '../../lint/releases.ts';
import type { Report } from '../../lint/report.ts';
import type { ClusterFacts } from '../../pve/facts.ts';
import type { Plan } from '../../terraform/plan.ts';
import { InputError } from '../../util/errors.ts';
import { stopIfInterrupted } from '../../util/interruption.ts';
import { loadGuestFacts } from '../guest-facts.ts';
import type { LintPlanOptions } from '../options.ts';
import { checkPaths, loadPlanContext } from './plan-context.ts';
import { readSettings, type Settings, withPolicy } from './policy.ts';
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

/** Nothing, and no module loaded, unless the user has added something. */
async function reviewFor({ ownRules, policy }: Settings, previous: Plan | undefined): Promise<PlanContext['review']> {
  if (ownRules.length === 0 && !policy?.noise?.length && !previous) return undefined;
  return (await import('../../lint/policy/reviewer.ts')).reviewer({ ownRules, noise: policy?.noise, previous });
}

export async function lintPlanFiles(options: LintPlanOptions): Promise<Report> {
  const paths = options.plans?.length ? options.plans : [STDIN];
  const earlier = [options.previous ?? []].flat();
  if (earlier.length > 0 && earlier.length !== paths.length)
    throw new InputError('Give --previous once for each plan, in the same order.');
  const settings = await readSettings('lint-plan', options);
  checkPaths(options);
  const named = options.provider?.map(parseProvider);
  const reports = [];
  const sources = [];
  let facts: ClusterFacts | undefined;
  for (const path of paths) {
    const [plans, applied] = [await readOrDiagnose(path, options), earlier.shift()];
    const previous = applied === undefined ? [] : await (await import('./previous.ts')).previousOf(plans, applied);
    for (const [at, plan] of plans.entries()) {
      await stopIfInterrupted();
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
      const review = await reviewFor(settings, previous[at]);
      reports.push({ name: plan.name, report: lintPlan(plan, { ...context, named, facts, review }) });
      sources.push(context.sources ?? []);
    }
  }
  const report = joinReports(reports);
  const name = (reports.length === 1 ? reports[0]?.name : undefined) ?? 'plans';
  options.onAnchor?.(options.configDir ? join(options.configDir, basename(name)) : name);
  return withPolicy(options.allow ? allowAddresses(report, options.allow) : report, sources.flat(), settings);
}
