import type { CoreRule } from '../rule.ts';

/** It checks no change: src/lint/policy reports it, once all other findings are known. */
export const staleBaseline: CoreRule = {
  id: 'core/stale-baseline',
  summary: 'An entry of the baseline matches no finding.',
};
