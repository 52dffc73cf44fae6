import type { Verdict } from '../../rules/verdict.ts';
import type { Difference } from './differences.ts';

/**
 * Why a line is in the plan. `noise` leaves the guest as it is, `drift` was changed outside Terraform since the last
 * apply, and an `edit` is the user's own, which has yet to be applied.
 */
export type Cause = 'noise' | 'drift' | 'edit';

/** A difference with what `lint-plan` says of its lines. */
export interface Judged extends Difference {
  verdict: Verdict;
  /** The rule that gave the verdict, with its words and the release that ends it. */
  finding?: { rule: string; message: string; help: string; fixedIn?: string };
  /** It asks for something new, which the provider never sends. */
  isUnsent?: boolean;
  /** The guest has what the HCL says, and a refresh stores something else. */
  isMisread?: boolean;
}

export interface FixSettings {
  drift?: boolean;
}

export function causeOf({ verdict, isApplied }: Judged): Cause {
  if (verdict === 'noise') return 'noise';
  return isApplied ? 'drift' : 'edit';
}

/** Whether a difference is ended. All others stay in the plan. */
export function isTaken(difference: Judged, { drift = false }: FixSettings): boolean {
  const cause = causeOf(difference);
  return cause === 'noise' || (cause === 'drift' && drift);
}
