import { unicodeEscape } from '../util/unicode-escape.ts';

/** Control characters, line separators, and the marks that reorder text on screen. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/**
 * Users' text as part of one line of a terminal or a CI log. GitHub's runner takes `##[` anywhere for a command, and
 * `::` at the start of a line, so never begin a line with it.
 */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape).replaceAll('##[', '## [');
}

/** JSON that is as safe in a log, and parses to the same value. */
export function jsonForLog(value: unknown): string {
  const json = JSON.stringify(value, null, 2);
  return `${json.replace(/[\u007F-\u009F\u2028\u2029\u202A-\u202E\u2066-\u2069]/g, unicodeEscape).replaceAll('##[', '##\\u005b')}\n`;
}

/** Text that may start a line. GitHub's runner trims a line before it looks for `::`. */
export const leading = (text: string): string => printable(text).replace(/^(\s*):(?=:)/, '$1: ');
