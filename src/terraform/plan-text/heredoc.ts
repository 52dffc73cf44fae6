import type { Heredoc, Marker } from './diff.ts';
import type { LineReader } from './line-reader.ts';

const TERMINATOR = /^EOT(?=$|,| -> | # forces)/;
/** Any attribute of a resource is indented this far, unless the indentation was lost. */
const LEAST_COLUMN = 4;

/**
 * Reads the lines after `<<-EOT`, and gives what follows the closing `EOT`, or no `tail` if the text ends first.
 * The content may itself be `EOT` or start with a dash, so columns decide: `column` is where the attribute's name starts.
 */
export function readHeredoc(reader: LineReader, column: number): { heredoc: Heredoc; tail?: string } {
  const indented = column >= LEAST_COLUMN;
  const heredoc: Heredoc = { kind: 'heredoc', lines: [], ambiguous: false };
  for (let line = reader.next(); line !== undefined; line = reader.next()) {
    const text = line.trim();
    if (TERMINATOR.test(text) && (!indented || line.indexOf('EOT') < column + 2)) {
      return { heredoc, tail: text.slice('EOT'.length) };
    }
    // Atlantis moves the marker to the first column, so it may be anywhere in the margin.
    const margin = line.slice(0, column + 4).trim();
    if (indented && (margin === '' || margin === '+' || margin === '-')) {
      heredoc.lines.push({ marker: margin, text: line.slice(column + 4) });
    } else if (indented && line.search(/\S/) <= column && /^[\]}]|^\S+ +=/.test(text)) {
      throw reader.error('is in a heredoc that has lost its EOT');
    } else {
      const marker = (/^[+-](?=\s|$)/.exec(text)?.[0] ?? '') as Marker;
      heredoc.ambiguous ||= indented || marker !== '';
      heredoc.lines.push({ marker, text: text.slice(marker.length).trim() });
    }
  }
  return { heredoc };
}
