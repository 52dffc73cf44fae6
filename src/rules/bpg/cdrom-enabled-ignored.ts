import { BPG } from '../../providers/bpg/releases.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { blockIn } from '../../util/json.ts';
import { say, version } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const MESSAGE = say`From ${version(BPG.ignoresCdromEnabled.from)} a cdrom block always means a drive. enabled is neither sent nor read back, so it differs in every {plan}.`;
const HELP = 'Delete enabled, and keep the block.';

export const cdromEnabledIgnored: ProviderRule = {
  id: 'bpg/cdrom-enabled-ignored',
  summary: 'cdrom.enabled is set on a release that ignores it.',
  ...BPG_VMS,
  attributes: ['cdrom'],
  releases: BPG.ignoresCdromEnabled,
  checkPlan(change, report) {
    if (!blockIn(change.before.cdrom) || !blockIn(change.after.cdrom)) return;
    report.noise({ lines: change.linesAt('cdrom', 0, 'enabled'), message: MESSAGE, help: HELP });
  },
  checkConfig(resource, report) {
    const path = ['cdrom', 0, 'enabled'];
    const enabled = valueAt(resource.values, path);
    if (enabled === undefined || resource.isIgnored(...path)) return;
    const message = enabled
      ? MESSAGE
      : say`From ${version(BPG.ignoresCdromEnabled.from)} {enabled = false} has no effect: a cdrom block always means a drive.`;
    report.noise({ path, message, help: HELP, fixes: [{ remove: path }] });
  },
};
