import { startsTwice } from '../../providers/telmate/create.ts';
import { firstAfter, lastBefore } from '../../providers/telmate/releases.ts';
import type { Guest } from '../../pve/guest.ts';
import { TELMATE_GUESTS, type Claim, type ProviderRule } from '../rule.ts';
import { requestOf, requestOfBlock } from './support/request.ts';

const FAULT =
  'This release creates the guest running and then starts it again, so the apply fails with "already running".';

const CLAIMS: Record<Guest['kind'], Claim> = {
  container: {
    path: ['start'],
    message: FAULT,
    help: `Use ${firstAfter('startsNewContainerTwice')} or later.`,
    fixedIn: firstAfter('startsNewContainerTwice'),
  },
  vm: {
    message: `${FAULT} The VM is left outside the state.`,
    help: `Use ${lastBefore('startsNewVmTwice')}, or create the VM with power_state = "stopped".`,
    fixedIn: firstAfter('startsNewVmTwice'),
  },
};

export const startedTwice: ProviderRule = {
  id: 'telmate/started-twice',
  summary: 'A new guest that is no clone is started twice, so the apply fails.',
  ...TELMATE_GUESTS,
  actions: ['create', 'replace'],
  checkPlan(change, report) {
    const request = requestOf(change);
    if (!startsTwice(request)) return;
    report.hazard(CLAIMS[request.fields.kind]);
    report.impact('fail');
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    // A guest that exists is not created again by a routine apply.
    if (!resource.state && startsTwice(request)) report.hazard(CLAIMS[request.fields.kind]);
  },
};
