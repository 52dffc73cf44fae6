import { has } from '../../providers/telmate/releases.ts';
import type { Request } from '../../providers/telmate/request.ts';
import { OS_TYPES } from '../../pve/settings.ts';
import { linesIfAny } from '../lines.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';
import { requestOf, requestOfBlock } from './support/request.ts';

function refusals(request: Request): Claim[] {
  const claims: Claim[] = [];
  const os = request.text('qemu_os');
  // Earlier releases send it only for a VM that they create from nothing.
  if (os !== undefined && !OS_TYPES.includes(os) && has(request.release, 'sendsOsType')) {
    claims.push({
      path: ['qemu_os'],
      message: 'Proxmox VE knows no such qemu_os, so the apply fails.',
      help: `Use one of: ${OS_TYPES.join(', ')}. Linux is l26.`,
    });
  }
  const [balloon, memory] = [request.value('balloon'), request.value('memory')];
  if (typeof balloon === 'number' && typeof memory === 'number' && balloon > memory) {
    claims.push({
      path: ['balloon'],
      message: 'balloon is the least memory that the VM keeps, and here it is above memory. The apply fails.',
      help: 'Set balloon to no more than memory.',
    });
  }
  return claims;
}

export const valueRefused: ProviderRule = {
  id: 'telmate/value-refused',
  summary: 'An attribute has a value that Proxmox VE refuses, so the apply fails.',
  ...TELMATE_VMS,
  actions: ['create', 'update', 'replace'],
  checkPlan(change, report) {
    if (has(change.release, 'sendsPoolAsSetting') && change.after.pool) {
      const message = 'This release sends pool among the keys of the VM, which Proxmox VE is likely to refuse.';
      // Refused or stored, a key that the VM lacks makes the update more than a false diff.
      if (change.action === 'update' && change.facts && !('pool' in change.facts.entries)) {
        report.real({ message, help: 'Upgrade first, with: tfpx upgrade --to telmate' });
        report.impact('change');
      } else report.caveat(message);
    }
    for (const claim of refusals(requestOf(change))) {
      const lines = change.linesAt(...(claim.path ?? []));
      report.hazard({ ...claim, lines: linesIfAny(lines) });
      report.impact('fail');
    }
  },
  checkConfig(resource, report) {
    for (const claim of refusals(requestOfBlock(resource))) report.hazard(claim);
  },
};
