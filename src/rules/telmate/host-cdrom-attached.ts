import { TELMATE } from '../../providers/telmate/releases.ts';
import type { Request } from '../../providers/telmate/request.ts';
import type { Drive } from '../../pve/guest.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';
import { requestOf, requestOfBlock } from './support/request.ts';

const isHostDrive = (drive: Drive | undefined): boolean => drive?.kind === 'cdrom' && drive.volume === 'cdrom';

const CLAIM: Claim = {
  message:
    "passthrough = true attaches the node's own CD drive. The VM cannot migrate, and does not start on a node that has none.",
  help: 'For an empty drive, write passthrough = false.',
};

function hostDrivesOf(request: Request): Drive[] {
  return [...(request.guest('disks')?.drives.values() ?? [])].filter(isHostDrive);
}

export const hostCdromAttached: ProviderRule = {
  id: 'telmate/host-cdrom-attached',
  summary: 'A VM is given the CD drive of its node.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  actions: ['create', 'update', 'replace'],
  attributes: ['disk', 'disks'],
  checkPlan(change, report) {
    if (change.action === 'create')
      return hostDrivesOf(requestOf(change)).forEach(({ path }) => report.hazard({ ...CLAIM, path }));
    for (const drive of change.prediction.drives) {
      if (isHostDrive(drive.after)) report.hazard({ ...CLAIM, lines: change.prediction.linesOf(drive) });
    }
  },
  checkConfig(resource, report) {
    for (const { path } of hostDrivesOf(requestOfBlock(resource))) report.hazard({ ...CLAIM, path });
  },
};
