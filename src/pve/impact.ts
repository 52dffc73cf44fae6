/** What applying a resource's whole change does, worst last. */
export const IMPACTS = ['none', 'change', 'restart', 'fail', 'loss'] as const;
export type Impact = (typeof IMPACTS)[number];

export function worseImpact(one: Impact, other: Impact): Impact {
  return IMPACTS.indexOf(other) > IMPACTS.indexOf(one) ? other : one;
}
