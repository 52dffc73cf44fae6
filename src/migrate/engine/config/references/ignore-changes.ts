import { attributeOf, blocksOf } from '../../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../../hcl/edit/draft.ts';
import { ignoredPaths } from '../../../../hcl/settings.ts';
import type { Span } from '../../../../hcl/syntax.ts';
import { type AttributePath, formatPath } from '../../../../util/attribute-path.ts';
import { firstPathIn, OWNER, type Rename, renameOf, type Renames } from './renames.ts';

function pathIn(rename: Rename, name: string): AttributePath | undefined {
  const read = rename.ignore === undefined && !rename.refusal ? (rename.read ?? `${OWNER}.${name}`) : rename.ignore;
  return firstPathIn(read);
}

/** Where a path of the old schema is in the new one, or nothing if what it named is gone. */
export function translatePath(path: AttributePath, renames: Renames | undefined): AttributePath | undefined {
  const [name, index, ...rest] = path;
  const rename = typeof name === 'string' ? renameOf(renames, name) : undefined;
  if (!rename) return path;
  const atIndex = typeof index === 'number' ? rename.at?.get(index) : undefined;
  // The block has no counterpart, and its attributes are found from the resource.
  if (atIndex?.read === OWNER && rest.length > 0) return translatePath(rest, atIndex.elements);
  const head = pathIn(atIndex ?? rename, String(name));
  if (!head || index === undefined) return head;
  // A list that became a tree has no place for an index that no block had.
  if (rename.at && !atIndex && !rename.read) return undefined;
  // Telmate's schema let `network["mtu"]` pass. It can only have meant the first block's.
  if (typeof index === 'string' && rename.elements) return translatePath([String(name), 0, index, ...rest], renames);
  const tail = translatePath(rest, (atIndex ?? rename).elements);
  return tail && [...head, ...(atIndex ? [] : [index]), ...tail];
}

/** The text of a list or an object without one of its entries. */
export function withoutEntry(text: string, { start, end }: Span): string {
  const [before, after] = [text.slice(0, start), text.slice(end).replace(/^[ \t]*,[ \t]*/, '')];
  if (/\n[ \t]*$/.test(before) && /^\r?\n/.test(after))
    return before.replace(/[ \t]*$/, '') + after.replace(/^\r?\n/, '');
  return /^(\]|\s*\}|\r?\n)/.test(after) ? before.replace(/,?[ \t]*$/, '') + after : before + after;
}

export function translateIgnoreChanges(resource: DraftBlock, renames: Renames): void {
  editIgnoreChanges(resource, (path) => {
    const translated = translatePath(path, renames);
    return translated && formatPath(translated);
  });
}

/** Gives each entry its new text in place. One whose attribute is gone, or that now repeats another, is taken out. */
export function editIgnoreChanges(
  resource: DraftBlock,
  textOf: (path: AttributePath, written: string) => string | undefined,
): void {
  const [lifecycle] = blocksOf(resource, 'lifecycle');
  const attribute = lifecycle && attributeOf(lifecycle, 'ignore_changes');
  if (!attribute) return;
  const seen = new Set<string>();
  const edits = ignoredPaths(resource).flatMap(({ path, expression: entry }) => {
    const text = textOf(path, attribute.text.slice(entry.start, entry.end));
    const repeats = text !== undefined && seen.has(text);
    if (text !== undefined) seen.add(text);
    return text === formatPath(path) ? [] : [{ entry, text: repeats ? undefined : text }];
  });
  for (const { entry, text } of edits.reverse()) {
    attribute.text =
      text === undefined
        ? withoutEntry(attribute.text, entry)
        : attribute.text.slice(0, entry.start) + text + attribute.text.slice(entry.end);
  }
}
