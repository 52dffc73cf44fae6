import { isDeepStrictEqual } from 'node:util';
import { storedTags } from '../../providers/bpg/spellings.ts';
import { stringsIn } from '../../util/json.ts';
import { onlyDifference } from '../likeness.ts';
import { respelledLines } from '../lines.ts';
import { oldValues, respelledAs } from '../old-values.ts';
import { either, say } from '../phrase.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

const MESSAGE = say`Proxmox VE stores tags in lower case and once each, so these are planned again after every {apply}.`;
const SORTED = say`The tags differ only in order. Proxmox VE sorts them, so they are planned again after every {apply}.`;
const HELP = 'Write the tags sorted and in lower case, without repeats or spaces.';

export const tagsSpelling: ProviderRule = {
  id: 'bpg/tags-spelling',
  summary: 'Tags differ only in case, order, padding or repetition.',
  ...BPG_GUESTS,
  attributes: ['tags'],
  checkPlan(change, report) {
    const isOrder = onlyDifference(change.before.tags, change.after.tags) === 'order';
    const lines = respelledLines(change, 'tags');
    const help = either(
      `Write ${oldValues(change, lines).words}.`,
      `Write the tags as ${change.show('before', ['tags'])}.`,
    );
    report.noise({
      lines,
      path: ['tags'],
      message: isOrder ? SORTED : MESSAGE,
      help: change.resource.hidden?.elementsOf.length ? HELP : help,
    });
  },
  checkConfig(resource, report) {
    const written = stringsIn(resource.values.tags);
    const stored = storedTags(written);
    if (resource.isIgnored('tags') || isDeepStrictEqual(written, stored)) return;
    // A datacenter can be set to keep capitals. Only state shows that this guest's tags have none.
    const isFolded =
      !resource.isUnknown('tags') &&
      isDeepStrictEqual(stringsIn(resource.state?.attributes.tags).sort(), stored.toSorted());
    const sorted = respelledAs(resource, 'tags', stored);
    report.noise({
      path: ['tags'],
      message: MESSAGE,
      help: sorted ? `Write ${sorted}.` : HELP,
      fixes: isFolded ? [{ set: ['tags'], to: stored }] : undefined,
    });
  },
};
