import { TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

export const hostDiskInList: ProviderRule = {
  id: 'telmate/host-disk-in-list',
  summary: 'The provider cannot read back a host disk that is declared in the disk list.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskList,
  checkConfig(resource, report) {
    for (const [position, { type = 'disk', passthrough }] of requestOfBlock(resource).blocks('disk').entries()) {
      if (type !== 'disk' || passthrough !== true) continue;
      report.hazard({
        path: ['disk', position, 'passthrough'],
        message:
          'The provider cannot read a host disk back into the disk list. A refresh crashes, or leaves the drives in state out of date.',
        help: 'Declare the drives in the disks block, and this one with passthrough { file = … }.',
      });
    }
  },
};
