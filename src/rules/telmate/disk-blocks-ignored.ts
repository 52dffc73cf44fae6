import { TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';
import { SKIP_FIRST_3X } from './support/going-back.ts';
import { requestOfBlock } from './support/request.ts';

const CLAIM: Claim = {
  path: ['disk'],
  message: 'This release accepts disk blocks but ignores them, and deletes every drive that is not in disks.',
  help: `Write the drives in a disks block, or ${SKIP_FIRST_3X}`,
};

export const diskBlocksIgnored: ProviderRule = {
  id: 'telmate/disk-blocks-ignored',
  summary: `${TELMATE.ignoresDiskBlocks.from} ignores disk blocks, and detaches the disks that they describe.`,
  ...TELMATE_VMS,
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
