import type { CoreRule } from '../rule.ts';

/** It checks no change: src/lint/policy reports it, once all other findings are known. */
export const unusedAllow: CoreRule = {
  id: 'core/unused-allow',
  summary: 'An allow entry, an allow comment or an --allow flag matches no finding.',
};
