import type { CoreRule } from '../rule.ts';

/** src/lint/policy reports it, for the lines that no other rule objects to. */
export const declaredNoise: CoreRule = {
  id: 'core/declared-noise',
  summary: 'A noise entry of the config file says that the two sides of a line are equal.',
  needsPlan: true,
};
