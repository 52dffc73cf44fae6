import { canonicalSetting } from '../../pve/settings.ts';
import { isIn, type Span } from '../../providers/telmate/behaviour.ts';
import { GUEST_TYPES, textIn, VM_TYPE } from '../../providers/telmate/values.ts';
import type { Claim, ProviderRule } from '../rule.ts';
import { requestOfBlock } from './model/request.ts';
import { idleLines } from './model/update.ts';

const COMPARED_AS_TEXT: Span = { upTo: '3.0.1-rc1' };
const READS_A_BLANK: Span = { from: '3.0.2-rc02', upTo: '3.0.2-rc06' };

const RESPELLED =
  'Proxmox VE stores tags in lower case, sorted and joined by semicolons, so the diff returns after every apply.';
const BLANK: Claim = {
  message:
    'Proxmox VE stores a space for no tags, and this release reads that back as a value. The diff returns after every apply.',
  help: 'Set a tag, or use 3.0.2-rc07 or later.',
};

export const tags: ProviderRule = {
  id: 'telmate/tags',
  summary: 'Tags differ only in how Proxmox VE spells them.',
  provider: 'telmate',
  types: GUEST_TYPES,
  attributes: ['tags'],
  checkPlan(change, report) {
    const { before, after } = change;
    const lines = idleLines(change, ['tags']);
    const stored = canonicalSetting('vm', 'tags', textIn(before.tags));
    if (stored !== canonicalSetting('vm', 'tags', textIn(after.tags))) return;
    if (stored === '') report.noise({ ...BLANK, lines });
    else
      report.noise({
        lines,
        message: `The tags are the same. ${RESPELLED}`,
        help: `Write tags = ${change.show('before', ['tags'])}.`,
      });
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    if (resource.isIgnored('tags')) return;
    if (!request.sets('tags') && request.type === VM_TYPE && isIn(resource.release, READS_A_BLANK))
      report.noise({ ...BLANK, path: ['tags'] });
    const written = request.text('tags');
    if (written === undefined) return;
    const stored = isIn(resource.release, COMPARED_AS_TEXT)
      ? canonicalSetting('vm', 'tags', written)
      : written.toLowerCase();
    if (stored === written) return;
    report.noise({
      path: ['tags'],
      message: RESPELLED,
      help: 'Write the tags that way.',
      // A cluster can be set to keep the case of tags, and there lower case would change them.
      fixes: written === written.toLowerCase() ? [{ set: ['tags'], to: stored }] : [],
    });
  },
};
