/** What a changed line is, worst last. */
export const VERDICTS = ['noise', 'real', 'hazard'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** What applying a resource's whole change does, worst last. */
export const IMPACTS = ['none', 'change', 'restart', 'fail', 'loss'] as const;
export type Impact = (typeof IMPACTS)[number];

export function worseVerdict(one: Verdict, other: Verdict): Verdict {
  return VERDICTS.indexOf(other) > VERDICTS.indexOf(one) ? other : one;
}

export function worseImpact(one: Impact, other: Impact): Impact {
  return IMPACTS.indexOf(other) > IMPACTS.indexOf(one) ? other : one;
}
