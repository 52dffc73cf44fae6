import { blocksOf, contentOf, remove, take } from '../../hcl/edit/body.ts';
import type { DraftAttribute, DraftBlock, GapLine } from '../../hcl/edit/draft.ts';
import { isSecretName } from '../../util/secrets.ts';

const isBlank = ({ text }: GapLine): boolean => text.trim() === '';

/** A line of HCL that was commented out, as opposed to words. */
const isCode = ({ text }: GapLine): boolean => /^\s*(#+|\/\/)\s*([\w-]+\s*[={]|\})/.test(text);

/** The comments that stand directly above an item. */
const headingOf = ({ above }: { above: GapLine[] }): GapLine[] => above.slice(above.findLastIndex(isBlank) + 1);

/**
 * Takes out a setting that bpg lacks, and leaves no comment without its line. One that heads several settings passes
 * to the next. Under any other, the setting stays as a comment.
 */
export function retire(body: DraftBlock, attribute: DraftAttribute | undefined): void {
  if (!attribute) return;
  const heading = headingOf(attribute);
  const words = heading.filter((line) => !isCode(line));
  const at = body.items.indexOf(attribute);
  const next = body.items[at + 1];
  const opensGroup = (at === 0 || attribute.above.some(isBlank)) && next?.above.length === 0;
  const isItsOwn = attribute.after.trim() !== '' || words.some(({ text }) => text.includes(attribute.name));
  if (next && opensGroup && !isItsOwn) return void next.above.push(...take(body, attribute).above);
  if (isItsOwn || words.length > 0) {
    const name = attribute.origin?.name ?? attribute.name;
    const mayBeSecret = isSecretName(name) || /header|proxy/.test(name);
    const value = mayBeSecret || attribute.text.includes('\n') ? '' : ` = ${attribute.text}`;
    const [beside, isBlockComment] = [attribute.after.trimEnd(), attribute.after.includes('\n')];
    attribute.above.push({ text: `# Not in bpg: ${name}${value}${isBlockComment ? '' : beside}` });
    if (!isBlockComment) attribute.after = '';
  }
  remove(body, attribute);
}

/** Takes a setting out, to go into a block. Another setting that was commented out above it does not go along. */
export function takeWithOwnComments(body: DraftBlock, attribute: DraftAttribute): DraftAttribute {
  const heading = headingOf(attribute);
  const isOthers = (line: GapLine): boolean => isCode(line) && !new RegExp(`\\b${attribute.name}\\b`).test(line.text);
  const [first] = heading;
  if (first && isOthers(first) && (first.text.includes('<<') || heading.every(isOthers)))
    attribute.above.push({ text: '' });
  return take(body, attribute);
}

/** Words that headed the first setting of a new block now head the block. */
export function liftHeadings(body: DraftBlock): void {
  for (const block of blocksOf(body)) {
    const content = contentOf(block);
    const [first] = content.items;
    // In `initialization` settings of all kinds meet.
    const isNew =
      block.start < 0 &&
      block.type !== 'initialization' &&
      first?.kind === 'attribute' &&
      headingOf(block).length === 0;
    if (isNew && !first.above.some((line) => isCode(line) || isBlank(line))) block.above.push(...first.above.splice(0));
    liftHeadings(content);
  }
}
