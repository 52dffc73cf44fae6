import type { ProviderName } from '../../providers/releases.ts';
import { providerOfType } from '../../providers/resource-types.ts';
import { RULES } from '../../rules/index.ts';
import { spell } from '../../rules/phrase.ts';
import { eachChange } from '../../terraform/lazy-changes.ts';
import type { Plan } from '../../terraform/plan.ts';
import { currentMasker } from '../../util/masker.ts';
import { remembered } from '../../util/memo.ts';
import { planReport, type Finding, type JudgedResource, type PlanReport } from '../report.ts';
import { ChangeJudge } from './change-judge.ts';
import { Claims } from './claims.ts';
import type { PlanContext } from './context.ts';
import { dialectOf } from './judge.ts';
import { candidateReleases, type Candidates } from './releases.ts';
import { PlanSecrets } from './secrets.ts';
import { withGuessedTypes } from './unnamed.ts';
import type { Scope } from './subject.ts';

const NO_RELEASES: Candidates = { releases: [], caveats: [] };

function wholePlanFindings(plan: Plan): Finding[] {
  const claims = new Claims();
  for (const rule of RULES) {
    claims.rule = rule.id;
    if (!rule.provider) rule.checkWholePlan?.(plan, claims);
  }
  return claims.rulings.map(({ rule, verdict, claim }) => {
    const [message, help] = [spell(claim.message, dialectOf(plan)), spell(claim.help, dialectOf(plan))];
    return { rule, verdict, address: null, path: null, message, help, location: null };
  });
}

function judgeAll(scope: Scope): PlanReport {
  const { plan, secrets } = scope;
  const judges = new Map<ProviderName | undefined, ChangeJudge>();
  const judgeFor = (provider: ProviderName | undefined): ChangeJudge =>
    new ChangeJudge(provider ? candidateReleases(provider, plan, scope) : NO_RELEASES, scope);
  const resources: JudgedResource[] = [];
  const findings = wholePlanFindings(plan);

  for (const change of eachChange(plan)) {
    secrets.learn(change);
    if (change.action === 'read') continue;
    const provider = providerOfType(change.type, change.provider);
    const own = remembered(judges, provider, judgeFor);
    const builtIn = own.judge(change);
    const judgement = scope.review ? scope.review(builtIn, change, own.candidates, scope) : builtIn;
    if (!judgement) continue;
    resources.push(judgement.resource);
    for (const finding of judgement.findings) findings.push(finding);
  }
  return planReport(resources, findings);
}

/** Gives each change of a plan its verdict and impact. It reads no file and starts no process. */
export function lintPlan(given: Plan, context: PlanContext = {}): PlanReport {
  const plan = withGuessedTypes(given, context);
  const secrets = new PlanSecrets(plan, currentMasker());
  const scope = { ...context, plan, secrets };
  const report = judgeAll(scope);
  return secrets.clearedTooSoon() ? judgeAll(scope) : report;
}

/** One report for several plans, which may share addresses. */
export function joinReports(reports: readonly { name: string; report: PlanReport }[]): PlanReport {
  if (reports.length === 1 && reports[0]) return reports[0].report;
  return planReport(
    reports.flatMap(({ name, report }) => report.resources.map((resource) => ({ ...resource, plan: name }))),
    reports.flatMap(({ name, report }) => report.findings.map((finding) => ({ ...finding, plan: name }))),
  );
}
