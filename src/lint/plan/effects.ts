import { UNKNOWN_TEXT } from '../../terraform/marks.ts';
import { PLACEMENT_KEYS, type Entry } from '../../pve/config.ts';
import { formatEntry } from '../../pve/entry-text.ts';
import type { ProviderChange } from '../../rules/change.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { isSecretName, MASK } from '../../util/secrets.ts';
import type { Effect } from '../report.ts';
import type { PlanSecrets } from './secrets.ts';

/** The keys of a guest's configuration whose meaning an update changes, with their values as a report may show them. */
export function effectsOf({ prediction, facts }: ProviderChange, secrets: PlanSecrets): Effect[] {
  const { current, outcome } = prediction;
  const holdsSecret = ({ sensitive, before, after }: Line): boolean =>
    sensitive || [before, after].some((value) => typeof value === 'string' && secrets.isIn(value));
  return prediction.effects.flatMap((difference) => {
    const { key } = difference;
    if (PLACEMENT_KEYS.includes(key)) return [];
    const isSecret = isSecretName(key) || prediction.linesOf(difference).some(holdsSecret);
    const show = (entry: Entry | undefined, spelled?: string): string | null => {
      const text = entry && (spelled ?? formatEntry(entry)).replaceAll(UNKNOWN_TEXT, '(not known)');
      if (!text) return null;
      // A MAC address is given in capitals.
      if (isSecret || secrets.isIn(text) || secrets.isIn(text.toLowerCase())) return MASK;
      return typeof entry === 'string' ? (secrets.shown(text) as string) : text;
    };
    const [before, after] = [current.entries.get(key), outcome.config.entries.get(key)];
    // PVE's own spelling of a device, if the facts have it.
    return {
      key,
      before: show(before, typeof before === 'object' ? facts?.entries[key] : undefined),
      after: show(after),
    };
  });
}
