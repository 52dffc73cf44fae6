// A user's script, in a project with no types but tfpx's own. It runs in a folder that holds a copy of samples/.
import { fails, InputError, lintConfig, lintPlan, restore, testRule, upgrade } from 'tfpx';
import type { Finding, MigrationReport, OwnRule, UpgradeOptions } from 'tfpx';

const report = await lintPlan({ plans: ['samples/plan/plan.json'] });
const hazards: Finding[] = report.findings.filter(({ verdict }) => verdict === 'hazard');
const addresses: string[] = report.resources.map(({ address }) => address);

const dirs = ['samples/estate'];
const options: UpgradeOptions = { dirs, to: 'telmate', guestConfigs: 'samples/estate/pve', verify: false };
const written: MigrationReport = await upgrade({ ...options, write: true });
const { outcome } = await restore({ dirs });
const refusal: unknown = await lintConfig({ paths: ['missing'] }).catch((error: unknown) => error);

const seen = [
  hazards.length > 0,
  addresses.length,
  fails(report),
  written.status,
  outcome,
  refusal instanceof InputError,
];
if (seen.join() !== 'true,2,true,written,restored,true') throw new Error(`Unexpected results: ${seen.join()}`);

const rule: OwnRule = {
  id: 'acme/never',
  summary: 'No VM may change.',
  checkPlan: (change, claims) => claims.hazard({ message: `${change.resource.address} changes.`, help: 'Leave it.' }),
};
const findings = await testRule(rule, { plan: 'samples/plan/plan.json' });
if (findings.length !== addresses.length) throw new Error(`The rule gave ${findings.length} findings.`);

export async function mistakes(signal: AbortSignal): Promise<void> {
  // @ts-expect-error: not a boolean
  await upgrade({ ...options, signal, verify: 'false' });
  // @ts-expect-error: misspelt
  await upgrade({ ...options, wirte: true });
  // @ts-expect-error: no plan is named
  await lintPlan({});
  // @ts-expect-error: not a signal
  await lintConfig({ signal: {} });
  // @ts-expect-error: no such status
  if (written.status === 'done') return;
}
