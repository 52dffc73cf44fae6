import { VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import type { Claim, ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const CLAIM: Claim = {
  path: ['disk'],
  message: 'This release accepts disk blocks but ignores them, and deletes every drive that is not in disks.',
  help: 'Write the drives in a disks block, or go back to 2.9.14 and run: tfpx upgrade --to telmate',
};

export const diskBlocksIgnored: ProviderRule = {
  id: 'telmate/disk-blocks-ignored',
  summary: '3.0.1-rc1 ignores disk blocks, and detaches the disks that they describe.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: TELMATE.ignoresDiskBlocks,
  actions: ['create', 'update', 'replace'],
  checkPlan(change, report) {
    const { disk } = change.after;
    if (Array.isArray(disk) && disk.length > 0) report.hazard(CLAIM);
  },
  checkConfig(resource, report) {
    if (requestOfBlock(resource).sets('disk')) report.hazard(CLAIM);
  },
};
