import type { Change } from '../change.ts';
import type { Claim, PlanReporter } from '../rule.ts';

/** A move or an import changes only state, so it does not make an update of pure noise real. */
export function reportBookkeeping(change: Change, report: PlanReporter, claim: Claim): void {
  const { action, lines } = change;
  if (action === 'update' && lines.length > 0 && lines.every((line) => change.verdictOf(line) === 'noise')) {
    report.noise(claim);
  } else report.real(claim);
}
