import { quote } from '../../hcl/escapes.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import type { Request } from '../../providers/telmate/request.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOf, requestOfBlock } from './support/request.ts';

const hasBootOrder = (request: Request): boolean => request.text('boot')?.includes('order=') ?? false;

const MESSAGE =
  'bootdisk has no effect: 3.x never sends it, and Proxmox VE deletes it beside a boot order. The diff returns after every apply.';

function helpFor(request: Request): string {
  const order = quote(`order=${request.text('bootdisk') ?? 'scsi0'}`);
  return hasBootOrder(request) ? 'Remove bootdisk: boot has the order.' : `Remove bootdisk, and write boot = ${order}.`;
}

export const bootdisk: ProviderRule = {
  id: 'telmate/bootdisk',
  summary: 'bootdisk is never sent, so it differs in every plan.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  attributes: ['bootdisk'],
  checkPlan(change, report) {
    report.noise({ lines: idleLines(change, 'bootdisk'), message: MESSAGE, help: helpFor(requestOf(change)) });
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    if (!request.sets('bootdisk') || !hasBootOrder(request)) return;
    report.noise({ path: ['bootdisk'], message: MESSAGE, help: helpFor(request), fixes: [{ remove: ['bootdisk'] }] });
  },
};
