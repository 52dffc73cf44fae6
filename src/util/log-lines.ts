/* eslint-disable no-control-regex -- Terminal escapes are the subject. */
import { InputError } from './errors.ts';

const MAX_CHARACTERS = 128 * 2 ** 20;
const MAX_LINES = 4_000_000;

/** Jenkins hides annotations between "conceal" and "reset". GitLab wipes its section markers with a carriage return. */
const CI_MARKUP = /\x1b\[8mha:[\w/+=]*|section_(?:start|end):\d+:[\w.-]+(?:\[[\w=,]*\])?\r/g;
/** The escape character is also met as `^[`, as a picture of itself, and as the replacement character. */
const ESCAPE_SEQUENCE = /(?:\x1b|\^\[|[␛←\ufffd])\[[\d;?]*[A-Za-z]/g;
/** An escape character that is itself escaped belongs to a JSON string, and stays with its sequence. */
const COLOUR_WITHOUT_ESCAPE = /(?<!\\u001b)\[\d{1,3}(?:;\d{1,3}){0,4}m/g;

const DATE_TIME = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
const TIME = String.raw`\d\d:\d\d:\d\d(?:\.\d+)?`;
const PREFIXES = [
  // The byte order mark of a file that was appended.
  '\ufeff',
  // A Markdown quote.
  ' {0,3}>(?: |$)',
  // GitHub Actions and Azure Pipelines; `gh run view --log` adds the job and step, GitLab the stream.
  String.raw`(?:[^\t]{1,200}\t[^\t]{1,200}\t)?\ufeff?${DATE_TIME}(?: [\da-f]{2}[OE][ +]?| |$)`,
  // Jenkins and Buildkite.
  String.raw`\[(?:${DATE_TIME}|${TIME})\](?: |$)`,
  `${TIME}(?: |$)`,
  // Docker Compose.
  String.raw`\w[\w.-]{0,80} {1,40}\|(?: |$)`,
];
const PREFIX = new RegExp(`^(?:${PREFIXES.join('|')}){1,8}`);
/** A web page keeps indentation with no-break spaces. */
const NO_BREAK_INDENT = /^ *\u00a0[ \u00a0]*/;

const plainSpaces = (indent: string): string => ' '.repeat(indent.length);

export function withoutColour(text: string): string {
  const plain = text.replace(CI_MARKUP, '').replace(ESCAPE_SEQUENCE, '');
  return plain.includes('[0m') ? plain.replace(COLOUR_WITHOUT_ESCAPE, '') : plain;
}

function withoutCarriageReturns(line: string): string {
  let end = line.length;
  while (line[end - 1] === '\r') end--;
  return line.slice(0, end);
}

/** The lines that a program printed, without what a terminal, a CI system or a Markdown quote put around them. */
export function logLines(text: string, name: string): string[] {
  const lines =
    text.length > MAX_CHARACTERS
      ? undefined
      : withoutColour(text).split(text.includes('\n') ? '\n' : '\r', MAX_LINES + 1);
  if (!lines || lines.length > MAX_LINES) {
    throw new InputError(
      `${name} is longer than the limit for text, 128 MiB or 4 million lines. If it is a plan, lint its JSON.`,
    );
  }
  return lines.map((line) => withoutCarriageReturns(line).replace(PREFIX, '').replace(NO_BREAK_INDENT, plainSpaces));
}
