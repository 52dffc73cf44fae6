import type { RE2JS } from 're2js';
import { remembered } from '../../util/memo.ts';
import { perRun } from '../../util/per-run.ts';
import { asString } from '../convert.ts';
import { INVALID, required } from '../failure.ts';
import { collectionType, objectType, STRING, tupleType } from '../types.ts';
import { nullOf, typed, type Value } from '../value.ts';
import { spend, spendOnText } from '../work.ts';
import { libraries } from './libraries.ts';
import type { FunctionTable } from './table.ts';

type Matcher = ReturnType<RE2JS['matcher']>;

function compileAnew(source: string): RE2JS {
  const { RE2JS } = libraries.re2();
  spend(1000 + 100 * source.length);
  try {
    return RE2JS.compile(source);
  } catch {
    throw INVALID;
  }
}

const patterns = perRun(() => new Map<string, RE2JS>());
const compile = (source: string): RE2JS => remembered(patterns(), source, compileAnew);

/** Go skips an empty match that touches the match before it. */
function* matchesOf(pattern: RE2JS, text: string): Generator<Matcher> {
  spend((text.length * pattern.programSize()) / 4);
  const matcher = pattern.matcher(text);
  for (let end = -1; matcher.find(); end = matcher.end()) {
    // At worst, each search runs the whole pattern over the rest of the text.
    spend(20 + (text.length - matcher.end()) * Math.max(0.5, pattern.programSize() / 32));
    if (matcher.end() > end) yield matcher;
  }
}

function regexall(source: Value, text: Value): Value[] {
  const pattern = compile(asString(source));
  const names = Object.keys(pattern.namedGroups());
  const numbers = Array.from({ length: pattern.groupCount() }, (_, index) => index + 1);
  if (names.length > 0 && names.length < numbers.length) throw INVALID;
  const matches = Array.from(matchesOf(pattern, asString(text)), (match): Value => {
    const group = (key: string | number): Value => match.group(key) ?? nullOf(STRING);
    if (names.length > 0) return Object.fromEntries(names.map((name) => [name, group(name)]));
    return numbers.length > 0 ? numbers.map(group) : group(0);
  });
  const unnamed = numbers.length > 0 ? tupleType(numbers.map(() => STRING)) : STRING;
  const type = names.length > 0 ? objectType(names.map((name) => [name, STRING])) : unnamed;
  return typed(matches, collectionType('list', type));
}

/** In Go, `$1x` names the group `1x`, and a group that does not exist is empty. */
function expand(replacement: string, pattern: RE2JS, match: Matcher): string {
  return replacement.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    spendOnText(match.end() - match.start());
    const name = braced ?? bare;
    if (name === undefined) return '$';
    if (/^(0|[1-9]\d*)$/.test(name))
      return Number(name) <= pattern.groupCount() ? (match.group(Number(name)) ?? '') : '';
    return Object.hasOwn(pattern.namedGroups(), name) ? (match.group(name) ?? '') : '';
  });
}

function replace(text: string, search: string, replacement: string): string {
  if (!/^\/.*\/$/s.test(search)) {
    const pieces = search === '' ? ['', ...text, ''] : text.split(search);
    spendOnText(pieces.length * replacement.length);
    return pieces.join(replacement);
  }
  const pattern = compile(search.slice(1, -1));
  let [result, copied] = ['', 0];
  for (const match of matchesOf(pattern, text)) {
    spendOnText(replacement.length);
    result += text.slice(copied, match.start()) + expand(replacement, pattern, match);
    copied = match.end();
  }
  return result + text.slice(copied);
}

export const REGEX_FUNCTIONS: FunctionTable = {
  regex: (source, text) => required(regexall(source, text)[0]),
  regexall,
  replace: (text, search, replacement) => replace(asString(text), asString(search), asString(replacement)),
};
