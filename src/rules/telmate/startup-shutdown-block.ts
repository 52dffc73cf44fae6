import { TELMATE } from '../../providers/telmate/releases.ts';
import { isZero } from '../../util/json.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const MESSAGE =
  'The provider reads back a startup_shutdown block of defaults where none is declared. The diff returns after every apply.';
const HELP = 'Add an empty block: startup_shutdown {}';

export const startupShutdownBlock: ProviderRule = {
  id: 'telmate/startup-shutdown-block',
  summary: 'The provider reads back a startup_shutdown block that nobody declared.',
  ...TELMATE_VMS,
  releases: TELMATE.hasStartupBlock,
  attributes: ['startup_shutdown'],
  checkPlan(change, report) {
    if (!isZero(change.after.startup_shutdown) || !isZero(change.after.startup)) return;
    report.noise({ lines: idleLines(change, 'startup_shutdown'), message: MESSAGE, help: HELP });
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    if (request.sets('startup_shutdown') || request.sets('startup') || resource.isIgnored('startup_shutdown')) return;
    report.noise({ path: ['startup_shutdown'], message: MESSAGE, help: HELP });
  },
};
