import { declaresNoDisk } from '../../providers/telmate/create.ts';
import { has, TELMATE } from '../../providers/telmate/releases.ts';
import type { Request } from '../../providers/telmate/request.ts';
import type { GuestFacts } from '../../pve/facts.ts';
import type { Drive } from '../../pve/guest.ts';
import { formatSize } from '../../pve/size.ts';
import type { ProviderChange } from '../change.ts';
import { blockForDrive } from '../old-values.ts';
import { TELMATE_VMS, type Claim, type PlanReporter, type ProviderRule } from '../rule.ts';
import { ASK_FOR_FACTS } from '../wording.ts';
import { cloudInitDriveOf, describeDrive, isDisplaced, isSwappedForBlank } from './support/drives.ts';
import { requestOf, requestOfBlock } from './support/request.ts';
import { templateOf } from './support/template.ts';

const DECLARE = 'Declare each disk of the template in its slot, with at least its size.';

const NO_DISK: Claim = {
  path: ['clone'],
  message: 'The clone declares no disk, and this release detaches every disk of the template that is not declared.',
  help: DECLARE,
};

function lossOf(request: Request, before: Drive, after: Drive | undefined): string | undefined {
  if (before.kind === 'efi') {
    const isDeclared = request.sets('efidisk');
    if (isDeclared && !has(request.release, 'readsEfiDisk'))
      return 'swaps for a blank one, because efidisk is declared';
    return !isDeclared && has(request.release, 'removesUndeclaredEfiDisk')
      ? 'detaches, because efidisk is not declared'
      : undefined;
  }
  if (before.kind !== 'disk') return undefined;
  if (isSwappedForBlank(before, after))
    return `swaps for a blank one, because size is below ${formatSize(before.bytes ?? 0)}`;
  return isDisplaced(before, after) ? 'detaches, because its slot declares no disk' : undefined;
}

function compareWith(change: ProviderChange, template: GuestFacts, report: PlanReporter): void {
  const request = requestOf(change);
  const wanted = request.guest('disks');
  if (!wanted) return;
  for (const drive of template.drives.values()) {
    const loss = lossOf(request, drive, wanted.drives.get(drive.slot));
    if (!loss) continue;
    report.hazard({
      path: wanted.drives.get(drive.slot)?.path ?? ['clone'],
      message: `The clone inherits ${describeDrive(drive)} from its template, which this release ${loss}.`,
      help:
        drive.kind === 'efi'
          ? `Declare no efidisk for a clone whose template has one, and avoid ${TELMATE.removesUndeclaredEfiDisk.from}.`
          : DECLARE,
      hcl: drive.kind === 'efi' ? undefined : blockForDrive(change, drive.slot, template).hcl,
    });
    report.impact('loss');
  }
  const [old, next] = [cloudInitDriveOf(template), cloudInitDriveOf(wanted)];
  if (!old || !next || old.slot === next.slot || wanted.drives.get(old.slot)?.kind === 'ignored') return;
  report.real({
    path: next.path,
    message: `The cloud-init drive that the clone inherits on ${old.slot} is deleted, and a new one is made on ${next.slot}.`,
    help: 'Nothing is lost for good: Proxmox VE writes the new drive from the cloud-init settings.',
  });
  report.impact('loss');
}

export const templateDriveLost: ProviderRule = {
  id: 'telmate/template-drive-lost',
  summary: 'A new clone loses a disk that it inherits from its template.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  actions: ['create', 'replace'],
  checkPlan(change, report) {
    const request = requestOf(change);
    const template = templateOf(change);
    if (template) compareWith(change, template, report);
    else if (declaresNoDisk(request)) {
      report.hazard(NO_DISK);
      report.impact('loss');
    } else if (request.isClone) {
      report.caveat(
        `The clone loses each disk of its template that is not declared in its slot, with at least its size. ${ASK_FOR_FACTS}`,
      );
    }
  },
  checkConfig(resource, report) {
    if (declaresNoDisk(requestOfBlock(resource))) report.hazard(NO_DISK);
  },
};
