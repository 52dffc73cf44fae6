// These are made once, because `try` meets them in loops and a stack trace is costly.
/** Thrown where Terraform would report an error. `try` and `can` catch it. */
export const INVALID = new Error('Terraform would refuse this expression.');
/** Thrown where a result needs something unknown. The nearest expression is then `UNKNOWN`. */
export const UNKNOWABLE = new Error('This expression needs an unknown value.');

export function required<Found>(found: Found | undefined): Found {
  if (found === undefined) throw INVALID;
  return found;
}

let doubts = 0;

/** Says that Terraform may refuse what is being computed: an unknown value decides, or its release does. */
export function mayFail(): void {
  doubts++;
}

/** The result, and whether `mayFail` was called for it. The caller decides whether that counts further out. */
export function withDoubt<Result>(compute: () => Result): [result: Result, isDoubtful: boolean] {
  const before = doubts;
  try {
    return [compute(), doubts > before];
  } finally {
    doubts = before;
  }
}

/** Nothing where Terraform would report an error. */
export function unlessInvalid<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (error === INVALID) return undefined;
    throw error;
  }
}
