import { leading, printable } from './printable.ts';

/** One endless name must not crowd every other finding out of a comment. */
const MAX_LENGTH = 2000;

const shorten = (text: string): string => (text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text);

/** A code span. Its fence is longer than any run of backticks in the text. */
export function code(text: string): string {
  const content = printable(shorten(text));
  const longestRun = Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, padding] = ['`'.repeat(longestRun + 1), longestRun > 0 || content === '' ? ' ' : ''];
  return `${fence}${padding}${content}${padding}${fence}`;
}

/** Code inside a list item. It is indented and not fenced, so nothing in it can end it. */
export function codeBlock(lines: readonly string[]): string {
  return lines.length > 0 ? `\n${lines.map((line) => `      ${leading(line)}\n`).join('')}\n` : '';
}

function escapeProse(text: string): string {
  return (
    text
      .replace(/[\\`*_[\]<>&~|$]|:(?=\S)|(?<=www)\./gi, '\\$&')
      // GitHub and GitLab find mentions and references after parsing, so only a zero-width space stops them.
      .replace(/@|[#!%](?=\w)/g, '$&&#8203;')
  );
}

/** A sentence that may hold users' text, for anywhere but the start of a line. Only its code spans stay markup. */
export function prose(text: string): string {
  return printable(shorten(text))
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 ? part : escapeProse(part)))
    .join('');
}
