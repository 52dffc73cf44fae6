import type { ScalarTag } from 'yaml';
import { unicodeEscape } from '../../util/unicode-escape.ts';
import { asKnown, asString, INVALID, UNKNOWABLE } from '../convert.ts';
import { isObject, sortedEntries, UNKNOWN, type Value } from '../value.ts';
import { libraries } from './libraries.ts';
import type { FunctionTable } from './table.ts';

/** As Go writes it: keys in order, and the characters that HTML cares about escaped. */
export function encodeJson(value: Value): string {
  asKnown(value);
  if (Array.isArray(value)) return `[${value.map(encodeJson).join()}]`;
  if (isObject(value)) {
    const members = sortedEntries(value).map(([key, member]) => `${encodeJson(key)}:${encodeJson(member)}`);
    return `{${members.join()}}`;
  }
  if (typeof value === 'number') return asString(value);
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

function jsondecode(text: Value): Value {
  const json = asString(text);
  try {
    return JSON.parse(json) as Value;
  } catch {
    throw INVALID;
  }
}

/** Terraform reads YAML 1.2, but with the bools of 1.1. It respells dates. */
const YAML_TAGS: ScalarTag[] = [
  { tag: 'true', default: true, test: /^(y|Y|yes|Yes|YES|on|On|ON)$/, resolve: () => true },
  { tag: 'false', default: true, test: /^(n|N|no|No|NO|off|Off|OFF)$/, resolve: () => false },
  { tag: 'date', default: true, test: /^\d{4}-\d\d?-\d\d?($|[Tt ])/, resolve: () => UNKNOWN },
];

function yamldecode(text: Value): Value {
  const yaml = asString(text);
  try {
    const parsed: unknown = libraries.yaml?.parse(yaml, { merge: true, logLevel: 'error', customTags: YAML_TAGS });
    return parsed === undefined ? UNKNOWN : (parsed as Value);
  } catch {
    throw UNKNOWABLE;
  }
}

const hash =
  (algorithm: string) =>
  (text: Value): Value =>
    libraries.crypto?.createHash(algorithm).update(asString(text)).digest('hex') ?? UNKNOWN;

export const ENCODING_FUNCTIONS: FunctionTable = {
  base64decode(text) {
    const decoded = Buffer.from(asString(text), 'base64').toString();
    // Node skips what is not base64, and mends what is not UTF-8.
    if (Buffer.from(decoded).toString('base64') !== asString(text).replace(/[\r\n]/g, '')) throw INVALID;
    return decoded;
  },
  base64encode: (text) => Buffer.from(asString(text)).toString('base64'),
  jsondecode,
  jsonencode: encodeJson,
  md5: hash('md5'),
  sha1: hash('sha1'),
  sha256: hash('sha256'),
  urlencode: (text) =>
    new URLSearchParams({ '': asString(text) }).toString().slice(1).replaceAll('*', '%2A').replaceAll('%7E', '~'),
  yamldecode,
};
