import { InputError } from '../util/errors.ts';
import { INVALID, UNKNOWABLE, withDoubt } from './failure.ts';

/** For one argument, local or variable. A step is an operation, an element or a few characters. */
const MAX_STEPS = 3_000_000;
/** For one root module. */
const MAX_TOTAL_STEPS = 20_000_000;
/** So much of each value is left out of the total, which a large estate of plain values must not reach. */
const FREE_STEPS = 100;
const CHARACTERS_PER_STEP = 8;

const TOO_MUCH = new Error('This expression needs too much work.');

/** The work done for one root module. */
export class Work {
  steps = 0;
  /** Of resources and modules. */
  instances = 0;
  /** What went past its limit once is not tried again for each instance. */
  readonly abandoned = new WeakSet<object>();
}

let steps = 0;
let current: Work | undefined;

/** Call it before the work is done, or the memory taken. */
export function spend(count: number): void {
  if ((steps += count) > MAX_STEPS) throw TOO_MUCH;
}

export function spendOnText(length: number): void {
  spend(length / CHARACTERS_PER_STEP);
}

/** Works out one value within the limits. Nothing if it fails, or needs too many steps. */
export function bounded<Result>(
  task: object,
  compute: () => Result,
  { work = current ?? new Work(), place }: { work?: Work; place: () => string },
): Result | undefined {
  if (work.abandoned.has(task)) return undefined;
  const [outerSteps, outerWork] = [steps, current];
  if (work.steps + outerSteps > MAX_TOTAL_STEPS) {
    throw new InputError(
      `${place()}: the expressions of this root module need more than ${MAX_TOTAL_STEPS / 1e6} million steps. Simplify its largest loops, or split it.`,
    );
  }
  work.steps += outerSteps;
  [steps, current] = [0, work];
  try {
    return withDoubt(compute)[0];
  } catch (error) {
    // A `RangeError` is a chain of references or templates too deep for the stack.
    if (error === TOO_MUCH) work.abandoned.add(task);
    else if (error !== INVALID && error !== UNKNOWABLE && !(error instanceof RangeError)) throw error;
    return undefined;
  } finally {
    work.steps += Math.max(0, Math.min(steps, MAX_STEPS) - FREE_STEPS) - outerSteps;
    [steps, current] = [outerSteps, outerWork];
  }
}
