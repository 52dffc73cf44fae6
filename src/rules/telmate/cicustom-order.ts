import { firstAfter, TELMATE } from '../../providers/telmate/releases.ts';
import { canonicalSetting } from '../../pve/settings.ts';
import { idleLines } from '../lines.ts';
import { respelledAs } from '../old-values.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

export const cicustomOrder: ProviderRule = {
  id: 'telmate/cicustom-order',
  summary: 'cicustom is not in the order that the provider reads back, which replaces the VM on every apply.',
  ...TELMATE_VMS,
  releases: TELMATE.reordersCicustom,
  fixedIn: firstAfter('reordersCicustom'),
  attributes: ['cicustom'],
  checkPlan(change, report) {
    report.noise({
      lines: idleLines(change, 'cicustom'),
      message:
        'cicustom names the same snippets. The provider reads them back as meta, network, user, vendor, so this recurs on every apply.',
      help: 'Write the keys of cicustom in that order.',
    });
  },
  checkConfig(resource, report) {
    const written = requestOfBlock(resource).text('cicustom');
    const sorted = canonicalSetting('vm', 'cicustom', written);
    if (written === undefined || written === sorted || resource.isIgnored('cicustom')) return;
    report.hazard({
      path: ['cicustom'],
      message:
        'The provider reads cicustom back as meta, network, user, vendor. Any other order replaces the VM on every apply.',
      help: `Write ${respelledAs(resource, 'cicustom', sorted) ?? 'its keys in that order, with no spaces'}.`,
      fixes: [{ set: ['cicustom'], to: sorted }],
    });
  },
};
