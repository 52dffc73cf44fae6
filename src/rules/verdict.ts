/** What a changed line is, worst last. */
export const VERDICTS = ['noise', 'real', 'hazard'] as const;
export type Verdict = (typeof VERDICTS)[number];

export function worseVerdict(one: Verdict, other: Verdict): Verdict {
  return VERDICTS.indexOf(other) > VERDICTS.indexOf(one) ? other : one;
}
