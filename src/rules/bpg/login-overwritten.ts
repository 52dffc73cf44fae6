import { BPG } from '../../providers/bpg/releases.ts';
import { MASKED_PASSWORD } from '../../providers/codecs.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { orLater, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

export const loginOverwritten: ProviderRule = {
  id: 'bpg/login-overwritten',
  summary: "An edit of cloud-init overwrites the VM's password or user name.",
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['initialization'],
  releases: BPG.sendsMaskedPassword,
  fixedIn: BPG.sendsMaskedPassword.before,
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const path = ['initialization', 0, 'user_account', 0, 'password'];
    // Plan text hides the password, but every refresh turns a configured one into asterisks.
    const isMasked = edit.hidesValues
      ? !!valueAt(change.config?.values, path)
      : valueAt(edit.after, path) === MASKED_PASSWORD;
    if (!isMasked || !edit.changes('initialization') || change.linesAt(...path).length > 0) return;
    report.hazard({
      path,
      message:
        'State holds the asterisks that Proxmox VE shows for a password, and this release sends them as the new password with any other cloud-init edit.',
      help: say`Upgrade the provider to ${orLater(BPG.sendsMaskedPassword.before)} first.`,
    });
    report.impact('change');
  },
};
