import { TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

export const cloneDiskUndeclared: ProviderRule = {
  id: 'telmate/clone-disk-undeclared',
  summary: "A 2.x clone has no disk block, so every plan shows the template's disk as removed.",
  ...TELMATE_VMS,
  releases: TELMATE.numbersDisksByPosition,
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    if (!request.isClone || !resource.isUnset('disk') || request.sets('disk_gb') || resource.isIgnored('disk')) return;
    report.noise({
      path: ['disk'],
      message:
        "The clone has no disk block. The provider reads the template's disk into state, so every plan removes it. 2.x never sends that, but 3.x detaches the disk.",
      help: "Declare the template's disk with its type, storage and size. To go to 3.x, run: tfpx upgrade --to telmate",
    });
  },
};
