import { firstAfter, lastBefore, TELMATE } from '../../providers/telmate/releases.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const MESSAGE = 'This release never reads hagroup back, so every plan adds it again.';
const HELP = `Use ${lastBefore('neverReadsHaGroup')} or ${firstAfter('neverReadsHaGroup')}. Or add hagroup to ignore_changes once the VM is in its group.`;

export const haGroupNotRead: ProviderRule = {
  id: 'telmate/ha-group-not-read',
  summary: "A VM's HA group is never read back, so every plan adds it again.",
  ...TELMATE_VMS,
  releases: TELMATE.neverReadsHaGroup,
  actions: ['update'],
  attributes: ['hagroup'],
  checkPlan(change, report) {
    const lines = change.linesAt('hagroup').filter(({ before, after }) => !before && after);
    if (lines.length === 0) return;
    if (change.facts?.haEntry) {
      report.noise({ lines: idleLines(change, 'hagroup'), message: `${MESSAGE} The VM is in that group.`, help: HELP });
    } else if (change.linesAt('hastate').length === 0) {
      report.real({ lines, message: `${MESSAGE} The plan cannot show whether the VM is in that group.`, help: HELP });
      report.caveat(
        'If the VM is in that HA group already, the line changes nothing. Pass --from-api, with a token that has Sys.Audit, to find out.',
      );
    }
  },
  checkConfig(resource, report) {
    if (requestOfBlock(resource).sets('hagroup') && !resource.isIgnored('hagroup'))
      report.noise({ path: ['hagroup'], message: MESSAGE, help: HELP });
  },
};
