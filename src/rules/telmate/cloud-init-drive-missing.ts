import type { Release } from '../../providers/releases.ts';
import { lacksCloudInitDrive } from '../../providers/telmate/create.ts';
import { has, TELMATE } from '../../providers/telmate/releases.ts';
import { blockForDrive } from '../old-values.ts';
import { say } from '../phrase.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';
import { cloudInitDriveOf, mayBeHidden } from './support/drives.ts';
import { SKIP_FIRST_3X } from './support/going-back.ts';
import { requestOf, requestOfBlock } from './support/request.ts';
import { templateOf } from './support/template.ts';

function claimFor(release: Release, consequence = "this release deletes the template's"): Claim {
  return {
    path: ['clone'],
    message: `The clone has cloud-init settings but declares no cloud-init drive, and ${consequence}. The settings never reach the guest.`,
    help: has(release, 'ignoresDiskBlocks')
      ? 'Set cloudinit_cdrom_storage, and also ciuser, sshkeys or ipconfig0. cicustom and os_type do not count.'
      : 'Declare the drive in the template\'s slot: a cloudinit block in disks, or a disk with type = "cloudinit".',
  };
}

export const cloudInitDriveMissing: ProviderRule = {
  id: 'telmate/cloud-init-drive-missing',
  summary: 'A clone with cloud-init settings loses its cloud-init drive.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  actions: ['create', 'update', 'replace'],
  checkPlan(change, report) {
    const isNew = change.action !== 'update';
    // An update that removes the drive says so, unless the release hides it. Guest facts then settle the matter.
    if (!isNew && (change.facts || !mayBeHidden(change, 'ide2'))) return;
    if (!lacksCloudInitDrive(requestOf(change), isNew)) return;
    if (!isNew && change.prediction.drives.some(({ before }) => before?.kind === 'cloudinit')) return;
    const template = templateOf(change);
    if (template && !cloudInitDriveOf(template))
      return report.hazard(claimFor(change.release, 'the template has none'));
    const claim = claimFor(change.release);
    if (!isNew && has(change.release, 'ignoresDiskBlocks'))
      claim.help = say`${claim.help} If the VM's drive is not on ide3, ${SKIP_FIRST_3X}`;
    const slot = template && cloudInitDriveOf(template)?.slot;
    report.hazard({ ...claim, hcl: slot && blockForDrive(change, slot, template).hcl });
    report.impact(!isNew && change.before.protection === true ? 'fail' : 'loss');
  },
  checkConfig(resource, report) {
    if (lacksCloudInitDrive(requestOfBlock(resource), true)) report.hazard(claimFor(resource.release));
  },
};
