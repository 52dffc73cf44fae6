import type { CoreRule } from '../rule.ts';
import { collides } from './destruction.ts';

export const idCollision: CoreRule = {
  id: 'core/id-collision',
  summary: 'A guest is to be created before the one that holds its id is destroyed.',
  actions: ['replace'],
  checkPlan(change, report) {
    if (!collides(change)) return;
    report.hazard({
      message: `The new guest is created first, while the old one still holds id ${change.vmid('before')}. The apply fails.`,
      help: 'Leave the id unset. To destroy the old guest first, remove create_before_destroy here and from what depends on it.',
    });
    report.impact('fail');
  },
};
