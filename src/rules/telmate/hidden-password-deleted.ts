import { TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { ASK_FOR_FACTS } from '../wording.ts';
import { requestOf } from './support/request.ts';

export const hiddenPasswordDeleted: ProviderRule = {
  id: 'telmate/hidden-password-deleted',
  summary: 'Any update deletes a cloud-init password that the configuration does not set.',
  ...TELMATE_VMS,
  releases: TELMATE.deletesUnsetPassword,
  actions: ['update'],
  checkPlan(change, report) {
    const request = requestOf(change);
    const isUndecided = change.resource.hidden && !change.config;
    if (isUndecided || request.sets('cipassword') || change.linesAt('cipassword').length > 0) return;
    if (change.facts?.entries.cipassword) {
      report.hazard({
        path: ['cipassword'],
        message:
          'The VM has a cloud-init password that the provider cannot read. The plan does not show it, and applying deletes it.',
        help: 'Set cipassword in the configuration.',
      });
      report.impact('change');
    } else if (!change.facts && request.sets('ciuser') && !request.sets('sshkeys')) {
      report.caveat(`If a cloud-init password was set outside Terraform, this update deletes it. ${ASK_FOR_FACTS}`);
    }
  },
};
