import type { RE2JS } from 're2js';
import { asString, INVALID, UNKNOWABLE } from '../convert.ts';
import type { Value } from '../value.ts';
import { libraries } from './libraries.ts';
import type { FunctionTable } from './table.ts';

type Matcher = ReturnType<RE2JS['matcher']>;

const compiled = new Map<string, RE2JS>();

function compile(source: string): RE2JS {
  if (!libraries.re2) throw UNKNOWABLE;
  try {
    const pattern = compiled.get(source) ?? libraries.re2.RE2JS.compile(source);
    compiled.set(source, pattern);
    return pattern;
  } catch {
    throw INVALID;
  }
}

/** Go skips an empty match that touches the match before it. */
function* matchesOf(pattern: RE2JS, text: string): Generator<Matcher> {
  const matcher = pattern.matcher(text);
  for (let end = -1; matcher.find(); end = matcher.end()) {
    if (matcher.end() > end) yield matcher;
  }
}

function regexall(source: Value, text: Value): Value[] {
  const pattern = compile(asString(source));
  const names = Object.keys(pattern.namedGroups());
  return Array.from(matchesOf(pattern, asString(text)), (match) => {
    if (names.length > 0) return Object.fromEntries(names.map((name) => [name, match.group(name)]));
    const groups = Array.from({ length: pattern.groupCount() }, (_, index) => match.group(index + 1));
    return groups.length > 0 ? groups : match.group(0);
  });
}

/** In Go, `$1x` names the group `1x`, and a group that does not exist is empty. */
function expand(replacement: string, pattern: RE2JS, match: Matcher): string {
  return replacement.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return '$';
    if (/^\d+$/.test(name)) return Number(name) <= pattern.groupCount() ? (match.group(Number(name)) ?? '') : '';
    return Object.hasOwn(pattern.namedGroups(), name) ? (match.group(name) ?? '') : '';
  });
}

function replace(text: string, search: string, replacement: string): string {
  if (!/^\/.*\/$/s.test(search)) return text.replaceAll(search, () => replacement);
  const pattern = compile(search.slice(1, -1));
  let [result, copied] = ['', 0];
  for (const match of matchesOf(pattern, text)) {
    result += text.slice(copied, match.start()) + expand(replacement, pattern, match);
    copied = match.end();
  }
  return result + text.slice(copied);
}

export const REGEX_FUNCTIONS: FunctionTable = {
  regex(source, text) {
    const [first] = regexall(source, text);
    if (first === undefined) throw INVALID;
    return first;
  },
  regexall,
  replace: (text, search, replacement) => replace(asString(text), asString(search), asString(replacement)),
};
