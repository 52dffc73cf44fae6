import { PROVIDER_SETTINGS } from '../../providers/telmate/sending.ts';
import { GUEST_TYPES } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { attributesIn } from './model/wording.ts';

export const providerSetting: ProviderRule = {
  id: 'telmate/provider-setting',
  summary: 'An attribute changes that steers only the provider.',
  provider: 'telmate',
  types: GUEST_TYPES,
  attributes: PROVIDER_SETTINGS,
  checkPlan(change, report) {
    const lines = change.lines.filter(({ path }) => PROVIDER_SETTINGS.includes(String(path[0])));
    report.noise({
      lines,
      message: `The provider keeps ${attributesIn(lines)} to itself. After an upgrade, such lines are new defaults that state lacks.`,
      help: 'Apply once, and the diff is gone. Like any update, that sends the whole guest to Proxmox VE.',
    });
  },
};
