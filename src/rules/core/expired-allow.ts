import type { CoreRule } from '../rule.ts';

/** It checks no change: src/lint/policy reports it. */
export const expiredAllow: CoreRule = {
  id: 'core/expired-allow',
  summary: 'An allow entry or comment is past its last day, and no longer allows anything.',
};
