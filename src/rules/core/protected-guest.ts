import { say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';
import { isProtected } from './destruction.ts';

export const protectedGuest: CoreRule = {
  id: 'core/protected-guest',
  summary: 'The plan destroys a guest that Proxmox VE protects, so the apply fails.',
  actions: ['replace', 'delete'],
  checkPlan(change, report) {
    if (!isProtected(change)) return;
    report.hazard({
      path: ['protection'],
      message: say`Proxmox VE refuses to remove a protected guest. The {apply} fails, and may leave the guest shut down.`,
      help: say`To keep the guest, remove the cause of the destroy. To destroy it, first apply {protection = false} on its own.`,
    });
    report.impact('fail');
  },
};
