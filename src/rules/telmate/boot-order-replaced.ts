import { textIn } from '../../util/json.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOf } from './support/request.ts';

export const bootOrderReplaced: ProviderRule = {
  id: 'telmate/boot-order-replaced',
  summary: "The default of boot replaces a VM's boot order with one that names no disk.",
  ...TELMATE_VMS,
  attributes: ['boot'],
  checkPlan(change, report) {
    const request = requestOf(change);
    const hadOrder = textIn(change.before.boot)?.includes('order=');
    if (!hadOrder || !/^[acdn]+$/.test(request.text('boot') ?? '') || request.sets('bootdisk')) return;
    report.hazard({
      lines: change.linesAt('boot'),
      message: `The boot order gives way to ${change.show('after', ['boot'])}, which needs a bootdisk, and none is set. The VM may not boot.`,
      help: `Set boot = ${change.show('before', ['boot'])}.`,
    });
  },
};
