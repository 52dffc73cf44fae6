import { firstAfter, lastBefore, TELMATE } from '../../providers/telmate/releases.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOf, requestOfBlock } from './support/request.ts';

const MESSAGE = 'This release never reads hagroup back, so every plan adds it again.';
const HELP = `Use ${lastBefore('neverReadsHaGroup')} or ${firstAfter('neverReadsHaGroup')}. Do not remove or ignore hagroup: the next update would take the VM out of its group.`;
const ASK = 'Pass --from-api, with a token that has Sys.Audit, to find out.';

export const haGroupNotRead: ProviderRule = {
  id: 'telmate/ha-group-not-read',
  summary: "A VM's HA group is never read back, so every plan adds it again.",
  ...TELMATE_VMS,
  releases: TELMATE.neverReadsHaGroup,
  actions: ['update'],
  checkPlan(change, report) {
    const request = requestOf(change);
    const lines = change.linesAt('hagroup').filter(({ before, after }) => !before && after);
    const isKnown = change.facts?.haEntry !== undefined;
    if (lines.length > 0 && isKnown) {
      report.noise({ lines: idleLines(change, 'hagroup'), message: `${MESSAGE} The VM is in that group.`, help: HELP });
    } else if (lines.length > 0 && change.linesAt('hastate').length === 0) {
      report.real({ lines, message: `${MESSAGE} The plan cannot show whether the VM is in that group.`, help: HELP });
      report.caveat(`If the VM is in that HA group already, the line changes nothing. ${ASK}`);
    } else if (!isKnown && change.before.hastate && request.sets('hastate') && !request.sets('hagroup')) {
      report.caveat(`If the VM is in an HA group, this update takes it out, with no line to show it. ${ASK}`);
    }
  },
  checkConfig(resource, report) {
    if (!requestOfBlock(resource).sets('hagroup')) return;
    const ignored =
      'This release never reads hagroup back. While it is ignored, any update takes the VM out of its group.';
    report.noise({ path: ['hagroup'], message: resource.isIgnored('hagroup') ? ignored : MESSAGE, help: HELP });
  },
};
