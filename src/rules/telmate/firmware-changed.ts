import { settingOf } from '../../pve/settings.ts';
import { textIn } from '../../util/json.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOf } from './support/request.ts';
import { templateOf } from './support/template.ts';

export const firmwareChanged: ProviderRule = {
  id: 'telmate/firmware-changed',
  summary: 'A VM goes from UEFI to BIOS or back, and its disk may not boot that way.',
  ...TELMATE_VMS,
  actions: ['create', 'update'],
  attributes: ['bios'],
  checkPlan(change, report) {
    const isNew = change.action === 'create';
    const template = templateOf(change);
    const old = isNew ? template && settingOf(template, 'bios') : textIn(change.before.bios);
    const next = requestOf(change).text('bios');
    // Cloud images boot either way, so a clone may well be moved to UEFI on purpose.
    if (!old || !next || old === next || (isNew && next === 'ovmf')) return;
    report.hazard({
      lines: isNew ? undefined : change.linesAt('bios'),
      path: ['bios'],
      message: `The firmware goes from ${old} to ${next}. A system that was installed for one seldom boots under the other.`,
      help: `Set bios = "${old}". If it is left out, the provider sets seabios.`,
    });
  },
};
