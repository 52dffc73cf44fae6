import { createsHostDrive } from '../../providers/bpg/create.ts';
import { HOST_CDROM, slotOfCdrom } from '../../providers/bpg/read-drives.ts';
import { BPG, has } from '../../providers/bpg/releases.ts';
import { cdromRequest } from '../../providers/bpg/update-cdrom.ts';
import { isInWholeBlock } from '../../providers/edit.ts';
import type { Release } from '../../providers/releases.ts';
import { blockIn } from '../../util/json.ts';
import { orLater, say, type Phrase } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { KEEP_OTHER_DRIVE, occupantOf } from './cdrom-overwrites-drive.ts';
import { configuredCdrom } from './support/claims.ts';

const messageFor = (slot: string): Phrase =>
  say`A blank {file_id} puts the node's physical CD drive on ${slot}, and Proxmox VE will not migrate a VM that has it.`;

function helpFor(release: Release): Phrase {
  return has(release, 'acceptsEmptyCdrom')
    ? say`For an empty drive, keep the cdrom block with {file_id = "none"}.`
    : say`Name an image in {file_id}, or upgrade to ${orLater(BPG.acceptsEmptyCdrom.from)} and write "none".`;
}

export const hostCdrom: ProviderRule = {
  id: 'bpg/host-cdrom',
  summary: "A cdrom with no file_id attaches the node's physical drive.",
  ...BPG_VMS,
  actions: ['create', 'update'],
  attributes: ['cdrom'],
  checkPlan(change, report) {
    const path = ['cdrom', 0];
    if (change.action === 'create') {
      const block = blockIn(change.after.cdrom);
      if (!block || change.isUnknown([...path, 'file_id']) || !createsHostDrive(change.release, block)) return;
      return report.hazard({ path, message: messageFor(slotOfCdrom(block)), help: helpFor(change.release) });
    }
    const edit = change.prediction.edit;
    const request = cdromRequest(edit);
    const [old, block] = [blockIn(edit.before.cdrom), blockIn(edit.after.cdrom)];
    if (request?.volume !== HOST_CDROM || request.isRefused || block?.file_id) return;
    // An empty CD drive would take the other drive's place just the same.
    const isTaken = occupantOf(change, request.slot) !== undefined;
    const help = isTaken ? KEEP_OTHER_DRIVE : helpFor(change.release);
    const lines = change.linesAt('cdrom').filter((line) => line.path[2] !== 'enabled' || isInWholeBlock(change, line));
    const isThere = old && slotOfCdrom(old) === request.slot && (old.file_id || HOST_CDROM) === HOST_CDROM;
    if (isThere) {
      report.noise({
        lines,
        path,
        message: `The VM has the node's physical CD drive on ${request.slot}, and the provider sends it again.`,
        help,
      });
    } else {
      const cause =
        block || isTaken ? '' : 'Deleting the block does not remove the drive: the provider sends its default block. ';
      report.hazard({ lines, path, message: say`${cause}${messageFor(request.slot)}`, help });
    }
  },
  checkConfig(resource, report) {
    const block = configuredCdrom(resource);
    if (!block || !createsHostDrive(resource.release, block)) return;
    report.hazard({ path: ['cdrom', 0], message: messageFor(slotOfCdrom(block)), help: helpFor(resource.release) });
  },
};
