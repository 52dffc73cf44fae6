import { firstAfter, TELMATE } from '../../providers/telmate/releases.ts';
import { objectsIn, type Json } from '../../util/json.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

function claimsFor(network: Json | undefined): Claim[] {
  return objectsIn(network).flatMap(({ tag }, position) => {
    if (typeof tag !== 'number' || tag <= 0) return [];
    return {
      path: ['network', position, 'tag'],
      message: 'This release never sends tag, so the NIC does not join the VLAN, and the diff returns.',
      help: `Use ${firstAfter('dropsVlanTag')} or later.`,
    };
  });
}

export const vlanTagNotSent: ProviderRule = {
  id: 'telmate/vlan-tag-not-sent',
  summary: `${TELMATE.dropsVlanTag.from} never sends a NIC's VLAN tag.`,
  ...TELMATE_VMS,
  releases: TELMATE.dropsVlanTag,
  fixedIn: firstAfter('dropsVlanTag'),
  actions: ['create', 'update', 'replace'],
  checkPlan(change, report) {
    for (const claim of claimsFor(change.after.network)) {
      report.hazard({
        ...claim,
        lines: change.action === 'update' ? change.linesAt(...(claim.path ?? [])) : undefined,
      });
    }
  },
  checkConfig(resource, report) {
    for (const claim of claimsFor(requestOfBlock(resource).value('network'))) report.hazard(claim);
  },
};
