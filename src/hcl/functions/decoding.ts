import { isUtf8 } from 'node:buffer';
import type { Document } from 'yaml';
import { fitsNumber } from '../arithmetic.ts';
import { asNumber, asObject, asString, composed, DECIMAL, orUnknown } from '../convert.ts';
import { INVALID, mayFail, required, UNKNOWABLE } from '../failure.ts';
import { collectionType, objectType, STRING } from '../types.ts';
import { isCollection, isObject, typed, UNKNOWN, type Value } from '../value.ts';
import { spend } from '../work.ts';
import { libraries } from './libraries.ts';
import type { FunctionTable } from './table.ts';

/** What JSON gave, as Terraform has it: strings composed, and a number unknown if digits may have been lost. */
export function fromJson(value: Value): Value {
  if (typeof value === 'string') return /\p{Surrogate}/u.test(value) ? UNKNOWN : value.normalize();
  if (typeof value === 'number') return fitsNumber(String(value)) && Number.isFinite(value) ? value : UNKNOWN;
  if (!isCollection(value)) return value;
  if (Array.isArray(value)) return value.map(fromJson);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key.normalize(), fromJson(inner)]));
}

/** Throws as `JSON.parse` does. */
export function parseJson(text: string): Value {
  const value = JSON.parse(text) as Value;
  if (!/[\d.]{16}|\de-\d{3}/i.test(text)) return fromJson(value);
  const marked = text.replace(/"(?:[^"\\]|\\.)*"|\d[\d.e+-]*/gi, (word) =>
    word.startsWith('"') || fitsNumber(word) ? word : '1e999',
  );
  return fromJson(JSON.parse(marked) as Value);
}

function jsondecode(value: Value): Value {
  const text = asString(value);
  spend(text.length / 2);
  try {
    return parseJson(text);
  } catch (error) {
    throw error instanceof SyntaxError ? INVALID : error;
  }
}

/** Terraform reads YAML 1.2, but with the bools of 1.1. It respells dates. */
function plainScalar(text: string): Value {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(text)) return true;
  if (/^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(text)) return false;
  if (DECIMAL.test(text)) return orUnknown(() => asNumber(text));
  if (/^0(o[0-7]{1,16}|x[\da-fA-F]{1,12})$/.test(text)) return Number(text);
  const isOdd = /^[+-]?(\.inf$|\.nan$|0[ox]|[\d.]+p[+-]?\d+$)|^\d{4}-\d\d?-\d\d?($|[T ])/i.test(text);
  return isOdd ? UNKNOWN : composed(text);
}

function fromYaml(document: Document): Value {
  const yaml = libraries.yaml();
  const anchors = new Map<string, Value>();

  function read(node: unknown): Value {
    if (yaml.isAlias(node)) return required(anchors.get(node.source));
    if (!yaml.isNode(node)) return null;
    const value = node.tag ? UNKNOWN : readUntagged(node);
    if (node.anchor) anchors.set(node.anchor, value);
    return value;
  }

  function readUntagged(node: unknown): Value {
    if (yaml.isScalar(node))
      return node.type === 'PLAIN' ? plainScalar(node.source ?? '') : composed(node.source ?? '');
    if (yaml.isSeq(node)) return node.items.map(read);
    if (!yaml.isMap(node)) return UNKNOWN;
    // Unlike in YAML's own rules, what comes later wins, even if it is merged in.
    const entries = node.items.flatMap((pair): [string, Value][] => {
      const [key, value]: [Value, Value] = [read(pair.key), read(pair.value)];
      if (key !== '<<') return [[asString(key), value]];
      if (!isObject(value) || !yaml.isScalar(pair.key) || pair.key.type !== 'PLAIN') throw UNKNOWABLE;
      spend(4 * Object.keys(value).length);
      return Object.entries(asObject(value));
    });
    return Object.fromEntries(entries);
  }

  try {
    return read(document.contents);
  } catch (error) {
    throw error === INVALID ? UNKNOWABLE : error;
  }
}

function yamldecode(value: Value): Value {
  const text = asString(value);
  spend(200 + 2 * text.length);
  // YAML 1.1 ends a line at more characters, and allows fewer.
  if (/[^\t\n\r -~\xa0-\u2027\u202a-\ufffd]/.test(text)) throw UNKNOWABLE;
  const document = libraries.yaml().parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  if (document.errors.length > 0 || document.contents === null) throw UNKNOWABLE;
  // Terraform's parser is stricter about tabs and directives.
  if (/\t|^%/m.test(text)) mayFail();
  return fromYaml(document);
}

const CSV_FIELD = /(?:"((?:[^"]|"")*)"|([^",\n]*))(,|\n|$)/y;

/** As Go reads it: blank lines are skipped, and a quote within a bare field is an error. */
function csvRows(text: string): string[][] {
  const rows: string[][] = [];
  let row: string[] = [];
  for (let at = 0; at < text.length || row.length > 0; at = CSV_FIELD.lastIndex) {
    CSV_FIELD.lastIndex = at;
    const [whole, quoted, bare = '', end] = required(CSV_FIELD.exec(text) ?? undefined);
    if (whole === '\n' && row.length === 0) continue;
    row.push(composed(quoted?.replaceAll('""', '"') ?? bare));
    if (end === ',') continue;
    rows.push(row);
    row = [];
  }
  return rows;
}

function csvdecode(value: Value): Value {
  spend(asString(value).length);
  const [header, ...rows] = csvRows(asString(value).replace(/\r(?=\n|$)/g, ''));
  const names = required(header);
  if (new Set(names).size < names.length || rows.some((row) => row.length !== names.length)) throw INVALID;
  const objects = rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at] ?? ''])));
  return typed(objects, collectionType('list', objectType(names.map((name) => [name, STRING]))));
}

function base64decode(value: Value): Value {
  const text = asString(value).replace(/[\r\n]/g, '');
  const bytes = Buffer.from(text, 'base64');
  // Node skips what is not base64, and mends what is not UTF-8.
  if (text.length % 4 !== 0 || !/^[\dA-Za-z+/]*={0,2}$/.test(text) || !isUtf8(bytes)) throw INVALID;
  return bytes.toString();
}

export const DECODING_FUNCTIONS: FunctionTable = { base64decode, csvdecode, jsondecode, yamldecode };
