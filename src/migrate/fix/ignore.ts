import { attributeOf, blocksOf, commentAbove, insert, insertAt } from '../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../hcl/edit/draft.ts';
import { formatRelease, type Release } from '../../providers/releases.ts';
import { has, TELMATE, TELMATE_VERSIONS, type TelmateBehaviour } from '../../providers/telmate/releases.ts';
import { isIn } from '../../providers/span.ts';
import { dottedPath, formatPath } from '../../util/attribute-path.ts';
import type { Judged } from './cause.ts';

const MISREAD: Partial<Record<string, TelmateBehaviour>> = {
  machine: 'neverReadsMachine',
  hagroup: 'neverReadsHaGroup',
};

/** The first release that no longer shows a difference, if one is known. */
function endedBy({ path, finding }: Judged, release: Release): string | undefined {
  const behaviour = release.provider === 'telmate' ? MISREAD[dottedPath(path)] : undefined;
  if (!behaviour || !has(release, behaviour)) return finding?.fixedIn;
  const later = TELMATE_VERSIONS.slice(TELMATE_VERSIONS.indexOf(release.version));
  const version = later.find((each) => !isIn({ version: each }, TELMATE[behaviour]));
  return version && formatRelease({ provider: 'telmate', version });
}

/** Why an entry is there, and until when. */
export function reasonToIgnore(difference: Judged, release: Release): string {
  const end = endedBy(difference, release);
  const name = dottedPath(difference.path);
  const why = `${formatRelease(release)} ${difference.guest ? `reads ${name} back as a value that it refuses` : `does not read ${name} back`}`;
  return `${why}, so every plan would show it. ${end ? `Not needed from ${end}.` : 'No release is known to end that.'}`;
}

/** Adds an entry to a resource's `ignore_changes`. False, if that is no list which can take one. */
export function addIgnored(resource: DraftBlock, { path }: Judged, reason: string): boolean {
  const lifecycle =
    blocksOf(resource, 'lifecycle')[0] ?? insertAt(resource, new DraftBlock('lifecycle'), resource.items.length);
  const list =
    attributeOf(lifecycle, 'ignore_changes') ?? insert(lifecycle, new DraftAttribute('ignore_changes', '[]'));
  const { expression, text } = list;
  if (expression.kind !== 'tuple') return false;
  const [entry, last] = [formatPath(path), expression.elements.at(-1)];
  if (!last) list.text = `[${entry}${text.slice(1)}`;
  else if (!text.includes('\n')) list.text = `${text.slice(0, last.end)}, ${entry}${text.slice(last.end)}`;
  else {
    // In front, it parts no entry from the comment beside it.
    const [, opening = '[', indent = '  '] = /^(\[.*)\n([ \t]*)/.exec(text) ?? [];
    list.text = /^\[\s*(#|\/\/|$)/.test(opening)
      ? `${opening}\n${indent}${entry},${text.slice(opening.length)}`
      : `[${entry}, ${text.slice(1)}`;
  }
  if (!list.above.some((line) => line.text.includes(reason))) commentAbove(list, reason);
  return true;
}
