import { cloudInitSlotIn } from '../../providers/bpg/create.ts';
import { slotOfCdrom } from '../../providers/bpg/read-drives.ts';
import { isClone } from '../../providers/bpg/read.ts';
import { cdromRequest } from '../../providers/bpg/update-cdrom.ts';
import { driveAt } from '../../pve/config.ts';
import type { DriveKind } from '../../pve/guest.ts';
import { blockIn, blocksIn } from '../../util/json.ts';
import type { ProviderChange } from '../change.ts';
import { say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

export const KEEP_OTHER_DRIVE = say`Declare a cdrom block on a free slot and put that slot in state, move the other drive off ide3, or add cdrom to {ignore_changes}.`;

const NAMES: Partial<Record<DriveKind, string>> = { cloudinit: 'cloud-init drive', disk: 'disk', host: 'disk' };

/** What holds data in a slot, in words. */
export const occupantOf = ({ prediction }: ProviderChange, slot: string): string | undefined =>
  NAMES[driveAt(prediction.current, slot)?.kind ?? 'cdrom'];

export const cdromOverwritesDrive: ProviderRule = {
  id: 'bpg/cdrom-overwrites-drive',
  summary: 'The CD drive is written over a disk or a cloud-init drive.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['cdrom'],
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const request = cdromRequest(edit);
    if (!request || request.isRefused) return;
    const old = blockIn(edit.before.cdrom);
    const isSentBack = request.volume === old?.file_id && request.slot === slotOfCdrom(old);
    for (const slot of new Set([...request.deletes, ...(request.volume && !isSentBack ? [request.slot] : [])])) {
      const occupant = occupantOf(change, slot);
      if (occupant) {
        report.hazard({
          lines: change.linesAt('cdrom'),
          path: ['cdrom', 0],
          message: `The provider takes ${slot} for the CD drive, and so removes the ${occupant} that is there.`,
          help: KEEP_OTHER_DRIVE,
        });
      } else if (!edit.facts && isClone(edit.after) && !old) {
        report.caveat(
          `If the template put a disk or cloud-init drive on ${slot}, the cdrom block removes it. --guest-configs or --from-api would show it.`,
        );
      }
    }
  },
  checkConfig(resource, report) {
    const { values } = resource;
    const block = blockIn(values.cdrom);
    // Without a block the provider reads ide3, except on a clone.
    if (
      resource.isUnknown('cdrom', 0, 'interface') ||
      (!block && (!resource.isUnset('clone') || resource.isIgnored('cdrom')))
    )
      return;
    const slot = slotOfCdrom(block);
    const disk = blocksIn(values.disk).findIndex((candidate) => candidate.interface === slot);
    const isCloudInit = cloudInitSlotIn(values) === slot && !resource.isUnknown('initialization', 0, 'interface');
    if (!isCloudInit && disk < 0) return;
    report.hazard({
      path: isCloudInit ? ['initialization', 0, 'interface'] : ['disk', disk, 'interface'],
      message: `The provider takes ${slot} for the CD drive, so it overwrites the ${isCloudInit ? NAMES.cloudinit : NAMES.disk} there.`,
      help: block ? 'Give the cdrom block a free interface.' : 'Use another interface, or add cdrom to ignore_changes.',
    });
  },
};
