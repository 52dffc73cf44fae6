import { has, TELMATE } from '../../providers/telmate/releases.ts';
import type { Request } from '../../providers/telmate/request.ts';
import { busOf } from '../../pve/volumes.ts';
import { textIn } from '../../util/json.ts';
import { isLeftOut } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOf } from './support/request.ts';
import { templateOf } from './support/template.ts';

const MAY_NOT_BOOT = 'Many guests have no driver for it, and then do not find their disks.';

function mayHaveScsiDisk(request: Request): boolean {
  // 2.x leaves disks in place that are not declared.
  const guest = has(request.release, 'hasDiskTree') ? request.guest('disks') : undefined;
  return !guest || [...guest.drives.values()].some(({ slot, kind }) => busOf(slot) === 'scsi' && kind !== 'cdrom');
}

export const scsiControllerReset: ProviderRule = {
  id: 'telmate/scsi-controller-reset',
  summary: "An omitted scsihw puts a VM's disks on the LSI controller.",
  ...TELMATE_VMS,
  releases: TELMATE.defaultsToLsi,
  actions: ['create', 'update', 'replace'],
  attributes: ['scsihw'],
  checkPlan(change, report) {
    const request = requestOf(change);
    const isNew = change.action === 'create';
    const old = isNew ? templateOf(change)?.settings.get('scsihw') : textIn(change.before.scsihw);
    if (!old || old === 'lsi' || request.text('scsihw') !== 'lsi' || !mayHaveScsiDisk(request)) return;
    report.hazard({
      lines: isNew ? undefined : change.linesAt('scsihw'),
      path: ['scsihw'],
      message: `The SCSI controller goes from ${old} to lsi, the provider's default. ${MAY_NOT_BOOT}`,
      help: `Set scsihw = "${old}".`,
      isUndeclared: isLeftOut(change, ['scsihw']),
    });
  },
};
