import { slotOfCdrom } from '../../providers/bpg/read-drives.ts';
import { BPG } from '../../providers/bpg/releases.ts';
import { cdromRequest, requestForCdrom } from '../../providers/bpg/update-cdrom.ts';
import { blockIn } from '../../util/json.ts';
import { orLater, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { configuredCdrom } from './support/claims.ts';

const NEVER_SENT = say`The drive is disabled, so it is never created or read back, and every {plan} adds it again.`;
const STAYS = say`{enabled = false} does not take the drive away: it stays attached, with its disc.`;
const HELP = say`Set {enabled = true} if you want the drive. If not, delete the block while state has none.`;

export const cdromDisabled: ProviderRule = {
  id: 'bpg/cdrom-disabled',
  summary: 'A cdrom block has enabled = false, which is its default even beside a file_id.',
  ...BPG_VMS,
  attributes: ['cdrom'],
  releases: BPG.heedsCdromEnabled,
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const request = cdromRequest(edit);
    const [old, block] = [blockIn(edit.before.cdrom), blockIn(edit.after.cdrom)];
    if (!request || request.isRefused || !block || block.enabled === true) return;
    if (old && request.deletes.includes(slotOfCdrom(old))) return;
    const lines = change.linesAt('cdrom');
    if (request.volume === undefined || request.volume === old?.file_id) {
      report.noise({
        lines,
        path: ['cdrom', 0],
        message: old ? STAYS : NEVER_SENT,
        help: old
          ? say`To eject the disc, keep {enabled = true} and set {file_id = "none"} (${orLater(BPG.acceptsEmptyCdrom.from)}).`
          : HELP,
      });
    } else {
      report.real({
        lines,
        path: ['cdrom', 0],
        message: `This release sends the drive to ${request.slot} although enabled is false.`,
        help: HELP,
      });
    }
  },
  checkConfig(resource, report) {
    const block = configuredCdrom(resource);
    if (!block || block.enabled === true || resource.isIgnored('cdrom')) return;
    const { volume, isRefused } = requestForCdrom(resource.release, block);
    if (isRefused) return;
    report.noise({
      path: ['cdrom', 0],
      message: volume ? 'enabled is false, but the first update attaches the drive all the same.' : NEVER_SENT,
      help: HELP,
    });
  },
};
