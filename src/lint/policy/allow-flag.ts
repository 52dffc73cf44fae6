import { unusedAllow } from '../../rules/core/unused-allow.ts';
import { InputError } from '../../util/errors.ts';
import { didYouMean } from '../../util/suggest.ts';
import { type Allowed, type Finding, isDisruptive, type PlanReport } from '../report.ts';

const ALLOWED: Allowed = { by: 'flag', reason: 'named by --allow' };

function unusedFlag(address: string, harmed: readonly string[]): Finding {
  return {
    rule: unusedAllow.id,
    verdict: 'noise',
    level: 'warning',
    address: null,
    path: null,
    message: `--allow ${address} names no resource with a hazard or a restart.${didYouMean(address, harmed)}`,
    help: 'Give one whole address, in single quotes if it has a key.',
    location: null,
  };
}

/** `--allow`: accepts the hazards and the impact of the resources with exactly these addresses. */
export function allowAddresses(report: PlanReport, addresses: readonly string[]): PlanReport {
  const harmed = report.resources.filter((resource) => resource.verdict === 'hazard' || isDisruptive(resource));
  const harmedAddresses = harmed.map(({ address }) => address);
  const named = new Set(addresses);
  for (const address of named) {
    const plans = new Set(harmed.filter((resource) => resource.address === address).map(({ plan }) => plan));
    if (plans.size > 1) {
      throw new InputError(`--allow ${address} names a resource in ${plans.size} plans. Lint the one you mean alone.`);
    }
  }

  const isAllowed = ({ address, verdict }: Finding): boolean =>
    verdict === 'hazard' && address !== null && named.has(address);
  const unused = [...named].filter((address) => !harmedAddresses.includes(address));
  const accepted = new Set(harmed.filter(({ address }) => named.has(address)));
  return {
    ...report,
    resources: report.resources.map((resource) =>
      accepted.has(resource) ? { ...resource, accepted: 'all' } : resource,
    ),
    findings: [
      ...report.findings.map((finding) => (isAllowed(finding) ? { ...finding, allowed: ALLOWED } : finding)),
      ...unused.map((address) => unusedFlag(address, harmedAddresses)),
    ],
  };
}
