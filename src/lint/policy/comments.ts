import { locate } from '../../hcl/locate.ts';
import type { Block, Item, SourceFile, Span } from '../../hcl/syntax.ts';
import type { Location } from '../../util/location.ts';
import { type Allowance, checkDate, checkRuleId, errorAt, type KnownRules } from './policy.ts';

interface Comment {
  start: number;
  /** Without its markers. */
  text: string;
}

const COMMENT = /(?:#|\/\/)([^\r\n]*)|\/\*(.*?)\*\//gs;
const FORM = 'Write it as: # tfpx:allow RULE [expires=YYYY-MM-DD] -- REASON';

/** The comments in a stretch that holds no items. Looking only there keeps strings and heredocs out. */
function commentsIn(file: SourceFile, { start, end }: Span): Comment[] {
  return Array.from(file.text.slice(start, end).matchAll(COMMENT), (match) => ({
    start: start + match.index,
    text: (match[1] ?? match[2] ?? '').trim(),
  }));
}

function commentsInside(file: SourceFile, item: Item): Comment[] {
  if (item.kind === 'attribute') return [];
  const { items, bodyStart, end } = item;
  const endBefore = (index: number): number => items[index - 1]?.end ?? bodyStart;
  return [
    ...items.flatMap((child, index) => [
      ...commentsIn(file, { start: endBefore(index), end: child.start }),
      ...commentsInside(file, child),
    ]),
    ...commentsIn(file, { start: endBefore(items.length), end }),
  ];
}

const isDirective = (comment: Comment): boolean => /^tfpx:(\w| allow\b)/i.test(comment.text);

function readDirective(file: SourceFile, comment: Comment, block: Block, known: KnownRules): Allowance {
  const location = locate(file, comment.start);
  const [head = '', ...tail] = comment.text.split(/\s--(?:\s|$)/);
  const [directive, id, option, ...extra] = head.trim().split(/\s+/);
  if (directive !== 'tfpx:allow' || !id || extra.length > 0 || (option && !option.startsWith('expires='))) {
    throw errorAt(location, `This comment is not understood. ${FORM}`);
  }
  const rule = checkRuleId(id, known, location);
  const reason = tail.join(' -- ').trim();
  if (!reason) throw errorAt(location, `This comment needs a reason. ${FORM}`);

  const [first, last] = [locate(file, block.start).line, locate(file, block.end).line];
  const isInBlock = (place: Location): boolean => place.file === file.path && place.line >= first && place.line <= last;
  return {
    by: 'comment',
    rule,
    reason,
    expires: option && checkDate(option.slice('expires='.length), location),
    subject: `${rule} on ${[block.type, ...block.labels].join(' ')}`,
    location,
    covers: (finding) => finding.location !== null && isInBlock(finding.location),
  };
}

/** A comment that could be meant for another block, or for the whole file, must not allow anything by guess. */
function checkIsAbove(file: SourceFile, comment: Comment, item: Item | undefined, previous: Item | undefined): Block {
  const location = locate(file, comment.start);
  const trailsPrevious = previous && locate(file, previous.end).line === location.line;
  if (item?.kind === 'block' && !trailsPrevious && !/\n[ \t\r]*\n/.test(file.text.slice(comment.start, item.start))) {
    return item;
  }
  throw errorAt(location, 'Put this comment inside a block, or above one with no empty line between.');
}

/** Each `tfpx:allow` comment is for the top-level block that holds it or follows it. */
export function readAllowComments(file: SourceFile, known: KnownRules): Allowance[] {
  const { items } = file.body;
  return [...items, undefined].flatMap((item, index) => {
    const previous = items[index - 1];
    const above = commentsIn(file, { start: previous?.end ?? 0, end: item?.start ?? file.text.length })
      .filter(isDirective)
      .map((comment) => readDirective(file, comment, checkIsAbove(file, comment, item, previous), known));
    if (item?.kind !== 'block') return above;
    const inside = commentsInside(file, item).filter(isDirective);
    return [...above, ...inside.map((comment) => readDirective(file, comment, item, known))];
  });
}
