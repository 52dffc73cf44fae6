import { CONTAINER_TYPE } from '../../providers/telmate/device-fields.ts';
import { firstAfter, has, lastBefore } from '../../providers/telmate/releases.ts';
import { TELMATE_GUESTS, type Claim, type ProviderRule } from '../rule.ts';
import { Request, requestOf, requestOfBlock } from './support/request.ts';

function claimFor(request: Request): Claim | undefined {
  if (request.isClone) return undefined;
  const fault =
    'This release creates the guest running and then starts it again, so the apply fails with "already running".';
  if (request.type === CONTAINER_TYPE) {
    if (!has(request.release, 'startsNewContainerTwice') || request.value('start') !== true) return undefined;
    return { path: ['start'], message: fault, help: `Use ${firstAfter('startsNewContainerTwice')} or later.` };
  }
  const state = request.value('power_state') || request.value('vm_state') || 'running';
  if (!has(request.release, 'startsNewVmTwice') || state !== 'running') return undefined;
  return {
    message: `${fault} The VM is left outside the state.`,
    help: `Use ${lastBefore('startsNewVmTwice')}, or create the VM with power_state = "stopped".`,
  };
}

export const startedTwice: ProviderRule = {
  id: 'telmate/started-twice',
  summary: 'A new guest that is no clone is started twice, so the apply fails.',
  ...TELMATE_GUESTS,
  actions: ['create', 'replace'],
  checkPlan(change, report) {
    const claim = claimFor(requestOf(change));
    if (!claim) return;
    report.hazard(claim);
    report.impact('fail');
  },
  checkConfig(resource, report) {
    // A guest that exists is not created again by a routine apply.
    const claim = resource.state ? undefined : claimFor(requestOfBlock(resource));
    if (claim) report.hazard(claim);
  },
};
