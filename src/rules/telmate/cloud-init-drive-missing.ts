import type { Release } from '../../providers/releases.ts';
import { isIn, RC1, V3 } from '../../providers/telmate/behaviour.ts';
import { CLOUD_INIT_ATTRIBUTES } from '../../providers/telmate/names.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { Claim, ProviderRule } from '../rule.ts';
import { cloudInitDriveOf, isProtected, mayBeHidden } from './model/drive-loss.ts';
import { Request, requestOf, requestOfBlock } from './model/request.ts';
import { templateOf } from './model/template.ts';
import { updateOf } from './model/update.ts';

function lacksDrive(request: Request, isNew: boolean): boolean {
  const hasSettings =
    CLOUD_INIT_ATTRIBUTES.some((name) => request.sets(name)) || request.text('os_type') === 'cloud-init';
  const guest = request.isClone && hasSettings ? request.guest('disks') : undefined;
  if (!guest || [...guest.drives.values()].some(({ kind }) => kind === 'ignored')) return false;
  if (!cloudInitDriveOf(guest)) return true;
  return (
    isNew &&
    isIn(request.release, RC1) &&
    !CLOUD_INIT_ATTRIBUTES.some((name) => name !== 'cicustom' && request.sets(name))
  );
}

function claimFor(release: Release, consequence = "this release deletes the template's"): Claim {
  return {
    path: ['clone'],
    message: `The clone has cloud-init settings but declares no cloud-init drive, and ${consequence}. The settings never reach the guest.`,
    help: isIn(release, RC1)
      ? 'Set cloudinit_cdrom_storage, and also ciuser, sshkeys or ipconfig0. cicustom and os_type do not count.'
      : 'Declare the drive in the template\'s slot: a cloudinit block in disks, or a disk with type = "cloudinit".',
  };
}

export const cloudInitDriveMissing: ProviderRule = {
  id: 'telmate/cloud-init-drive-missing',
  summary: 'A clone with cloud-init settings loses its cloud-init drive.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: V3,
  actions: ['create', 'update', 'replace'],
  checkPlan(change, report) {
    const isNew = change.action !== 'update';
    // An update that removes the drive says so, unless the release hides it. Guest facts then settle the matter.
    if (!isNew && (change.facts || !mayBeHidden(change, 'ide2'))) return;
    if (!lacksDrive(requestOf(change), isNew)) return;
    if (!isNew && updateOf(change).drives.some(({ before }) => before?.kind === 'cloudinit')) return;
    const template = templateOf(change);
    if (template && !cloudInitDriveOf(template))
      return report.hazard(claimFor(change.release, 'the template has none'));
    report.hazard(claimFor(change.release));
    report.impact(isProtected(change) ? 'fail' : 'loss');
  },
  checkConfig(resource, report) {
    if (lacksDrive(requestOfBlock(resource), true)) report.hazard(claimFor(resource.release));
  },
};
