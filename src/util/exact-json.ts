import { MAX_JSON_DEPTH, nestedTooDeeply } from './json-outline.ts';
import type { Json } from './json.ts';

/** Starts a string that stands for a number. */
const NUMBER_MARK = '\0';
const MAY_ROUND = /\d(?:[\d.]{15}|[eE][+-]?\d{3})[\d.eE+-]{0,400}\s*(?:[,\]}]|$)|\d{400}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Like `JSON.parse`, but a number that would be rounded becomes a marked string, so it equals no other value. */
export function parseExactJson(text: string): Json {
  const parsed = JSON.parse(text) as Json;
  if (isDeeperThan(MAX_JSON_DEPTH, parsed)) throw nestedTooDeeply();
  if (!MAY_ROUND.test(text)) return parsed;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    rounds(token) ? JSON.stringify(NUMBER_MARK + token) : token,
  );
  return marked.length === text.length ? parsed : (JSON.parse(marked) as Json);
}

function isDeeperThan(levels: number, value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

function rounds(token: string): boolean {
  return !token.startsWith('"') && (token.length > 15 || /e[+-]?\d{3}/i.test(token)) && String(Number(token)) !== token;
}

/** The digits of a number that `parseExactJson` kept as a string. */
export function exactDigits(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value.startsWith(NUMBER_MARK) ? value.slice(1) : undefined;
}
