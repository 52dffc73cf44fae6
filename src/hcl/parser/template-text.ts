import { textOf } from '../../util/span.ts';
import { unescaped } from '../escapes.ts';
import type { Span } from '../syntax.ts';
import { Unreadable } from './concrete-tree.ts';

export type TemplateForm = 'quoted' | 'heredoc' | 'indented heredoc';

const BEYOND_UNICODE = /\\U(?!000|0010)[\dA-Fa-f]{8}/;

export function unescapeQuoted(span: Span, text: string): string {
  const raw = textOf(span, text);
  if (raw.includes('\n') || BEYOND_UNICODE.test(raw.replaceAll('\\\\', '.'))) throw new Unreadable(span.start);
  return unescaped(raw);
}

/** HCL reads a heredoc line by line, so a strip marker reaches no further than one line. */
function linesOf(gap: Span, form: TemplateForm, text: string): string[] {
  if (gap.start === gap.end) return [];
  if (form === 'quoted') return [unescapeQuoted(gap, text)];
  return text
    .slice(gap.start, gap.end)
    .replace(/([$%])\1\{/g, '$1{')
    .split(/(?<=\n)/);
}

/** As HCL does it: after the strip markers, ignoring blank lines, and not at all if a line starts with a tag. */
function removeIndentation(gaps: string[][]): void {
  const indented: { lines: string[]; index: number }[] = [];
  let indentation = Infinity;
  let atLineStart = true;
  for (const lines of gaps) {
    for (const [index, line] of lines.entries()) {
      const content = line.trimStart();
      if (atLineStart && (content !== '' || !line.endsWith('\n'))) {
        indentation = Math.min(indentation, line.length - content.length);
        indented.push({ lines, index });
      }
      atLineStart = line.endsWith('\n');
    }
    if (atLineStart && lines !== gaps.at(-1)) return;
    atLineStart = false;
  }
  for (const { lines, index } of indented) lines[index] = lines[index]?.slice(indentation) ?? '';
}

/** The value of each stretch of text around a template's `${…}` and `%{…}` tags, by the offset where it starts. */
export function resolveTexts(content: Span, tags: Span[], form: TemplateForm, text: string): Map<number, string> {
  const starts = [content.start, ...tags.map((tag) => tag.end)];
  const gaps = starts.map((start, index) => {
    const next = tags[index];
    const lines = linesOf({ start, end: next?.start ?? content.end }, form, text);
    if (index > 0 && text[start - 2] === '~') lines.unshift(lines.shift()?.trimStart() ?? '');
    if (next && text[next.start + 2] === '~' && lines.length > 0) lines.push(lines.pop()?.trimEnd() ?? '');
    return lines;
  });
  if (form === 'indented heredoc') removeIndentation(gaps);
  return new Map(starts.map((start, index) => [start, gaps[index]?.join('') ?? '']));
}
