import { VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { firstAfter, has } from '../../providers/telmate/releases.ts';
import { canonicalSetting } from '../../pve/settings.ts';
import { textIn } from '../../util/json.ts';
import { idleLines } from '../lines.ts';
import { respelledAs } from '../old-values.ts';
import { TELMATE_GUESTS, type Claim, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const RESPELLED =
  'Proxmox VE stores tags in lower case, sorted and joined by semicolons, so the diff returns after every apply.';
const BLANK: Claim = {
  message:
    'Proxmox VE stores a space for no tags, and this release reads that back as a value. The diff returns after every apply.',
  help: `Set a tag, or use ${firstAfter('readsBlankTags')} or later.`,
  fixedIn: firstAfter('readsBlankTags'),
};

export const tags: ProviderRule = {
  id: 'telmate/tags',
  summary: 'Tags differ only in how Proxmox VE spells them.',
  ...TELMATE_GUESTS,
  attributes: ['tags'],
  checkPlan(change, report) {
    const { before, after } = change;
    const lines = idleLines(change, 'tags');
    const stored = canonicalSetting('vm', 'tags', textIn(before.tags));
    if (stored !== canonicalSetting('vm', 'tags', textIn(after.tags))) return;
    if (stored === '') report.noise({ ...BLANK, lines, fixedIn: change.type === VM_TYPE ? BLANK.fixedIn : undefined });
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
    if (!request.sets('tags') && request.type === VM_TYPE && has(resource.release, 'readsBlankTags'))
      report.noise({ ...BLANK, path: ['tags'] });
    const written = request.text('tags');
    if (written === undefined) return;
    const stored = has(resource.release, 'comparesTagsAsText')
      ? canonicalSetting('vm', 'tags', written)
      : written.toLowerCase();
    if (stored === written) return;
    report.noise({
      path: ['tags'],
      message: RESPELLED,
      help: `Write ${respelledAs(resource, 'tags', stored) ?? 'the tags that way'}.`,
      // A cluster can be set to keep the case of tags, and there lower case would change them.
      fixes: written === written.toLowerCase() ? [{ set: ['tags'], to: stored }] : [],
    });
  },
};
