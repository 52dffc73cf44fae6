import { oncePer } from '../../util/memo.ts';

/** The lines of an expression's text after the first, with the heredoc that each lies in. */
interface Line {
  text: string;
  /** Only a `<<-` heredoc may be shifted, and only as a whole: other indentation is part of its value. */
  heredoc?: { flush: boolean; lines: string[] };
}

const HEREDOC_OPENER = /<<(-?)([\p{L}_][\p{L}\p{N}_-]*)\r?$/u;

function splitLines(text: string): Line[] {
  let open: (NonNullable<Line['heredoc']> & { marker: string }) | undefined;
  return text.split('\n').map((line) => {
    const heredoc = open;
    if (open) {
      open.lines.push(line);
      if (line.trim() === open.marker) open = undefined;
    } else {
      const [, dash, marker] = HEREDOC_OPENER.exec(line) ?? [];
      if (marker) open = { flush: dash === '-', marker, lines: [] };
    }
    return { text: line, heredoc };
  });
}

function shiftLines(text: string, shift: (line: Line) => string): string {
  if (!text.includes('\n')) return text;
  const isFixed = (line: Line): boolean => line.text.trim() === '' || line.heredoc?.flush === false;
  return splitLines(text)
    .map((line, index) => (index === 0 || isFixed(line) ? line.text : shift(line)))
    .join('\n');
}

/** Indents every line but the first, without changing the value. */
export function indentRest(text: string, indent: string): string {
  return shiftLines(text, (line) => indent + line.text);
}

/** Takes `indent` off every line but the first, without changing the value. */
export function dedentRest(text: string, indent: string): string {
  const canShift = oncePer((lines: string[]) => lines.every((line) => !line.trim() || line.startsWith(indent)));
  return shiftLines(text, ({ text: line, heredoc }) =>
    line.startsWith(indent) && (!heredoc || canShift(heredoc.lines)) ? line.slice(indent.length) : line,
  );
}

/** Whether an expression ends with a heredoc's closing marker, which must stay alone on its line. */
export function endsInHeredoc(text: string): boolean {
  return text.includes('\n') && splitLines(text).at(-1)?.heredoc !== undefined;
}

/** Whether an expression goes on over several lines, heredocs apart. `terraform fmt` does not align those. */
export function spansLines(text: string): boolean {
  return text.includes('\n') && splitLines(text).some((line, index) => index > 0 && !line.heredoc);
}
