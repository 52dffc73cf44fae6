import { TELMATE } from '../../providers/telmate/releases.ts';
import type { Request } from '../../providers/telmate/request.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const hasBootOrder = (request: Request): boolean => request.text('boot')?.includes('order=') ?? false;

const MESSAGE =
  'bootdisk has no effect: 3.x never sends it, and Proxmox VE deletes it beside a boot order. The diff returns after every apply.';
const HELP = 'Remove bootdisk, and name the disk in boot: "order=scsi0".';

export const bootdisk: ProviderRule = {
  id: 'telmate/bootdisk',
  summary: 'bootdisk is never sent, so it differs in every plan.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  attributes: ['bootdisk'],
  checkPlan(change, report) {
    report.noise({ lines: idleLines(change, 'bootdisk'), message: MESSAGE, help: HELP });
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    if (!request.sets('bootdisk') || !hasBootOrder(request)) return;
    report.noise({ path: ['bootdisk'], message: MESSAGE, help: HELP, fixes: [{ remove: ['bootdisk'] }] });
  },
};
