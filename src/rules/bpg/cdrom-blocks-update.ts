import { slotOfCdrom } from '../../providers/bpg/read-drives.ts';
import { BPG } from '../../providers/bpg/releases.ts';
import { cdromRequest, requestForCdrom } from '../../providers/bpg/update-cdrom.ts';
import { either } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { configuredCdrom } from './support/claims.ts';

const HELP = either(
  'Write the block with enabled = true and file_id = "none", or delete it while state has no drive.',
  'Write cdrom: { enabled: true, fileId: "none" }, or set ignoreChanges: ["cdrom"].',
);

const messageFor = (slot: string): string =>
  `For a disabled drive with no file, which is also what no block means, this release both sets and deletes ${slot}. Proxmox VE refuses the whole update.`;

export const cdromBlocksUpdate: ProviderRule = {
  id: 'bpg/cdrom-blocks-update',
  summary: 'A disabled or deleted cdrom block makes every update of the VM fail.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['cdrom'],
  releases: BPG.setsAndDeletesCdrom,
  fixedIn: BPG.setsAndDeletesCdrom.before,
  checkPlan(change, report) {
    const request = cdromRequest(change.prediction.edit);
    if (!request?.isRefused) return;
    report.hazard({
      lines: change.linesAt('cdrom'),
      path: ['cdrom', 0],
      message: messageFor(request.slot),
      help: HELP,
    });
  },
  checkConfig(resource, report) {
    const block = configuredCdrom(resource);
    if (!block || resource.isIgnored('cdrom') || !requestForCdrom(resource.release, block).isRefused) return;
    report.hazard({ path: ['cdrom', 0], message: messageFor(slotOfCdrom(block)), help: HELP });
  },
};
