import { unicodeEscape } from '../util/unicode-escape.ts';

/** Control characters, line separators, and the marks that reorder text on screen. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/**
 * The last character of what a CI system takes for a command, anywhere in a line: GitHub's and Azure's `##[`, Azure's
 * `##vso[`, TeamCity's `##teamcity[`, and GitLab's `section_start:` and `section_end:`.
 */
const COMMAND = /##[a-z]{0,20}\[|section_(?:start|end):/gi;

function defuse(text: string, respell: (last: string) => string): string {
  return text.replace(COMMAND, (command) => command.slice(0, -1) + respell(command.slice(-1)));
}

/** Users' text as part of one line of a terminal or a CI log. To begin a line with it, use `leading`. */
export function printable(text: string): string {
  return defuse(text.replace(UNPRINTABLE, unicodeEscape), (last) => ` ${last}`);
}

/** JSON that is as safe in a log, and parses to the same value. */
export function jsonForLog(value: unknown): string {
  const json = JSON.stringify(value, null, 2);
  return `${defuse(json.replace(/[\u007F-\u009F\u2028\u2029\u202A-\u202E\u2066-\u2069]/g, unicodeEscape), unicodeEscape)}\n`;
}

/** Text that may start a line. GitHub's runner trims a line before it looks for `::`. */
export const leading = (text: string): string => printable(text).replace(/^(\s*):(?=:)/, '$1: ');
