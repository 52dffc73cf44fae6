import { goJsonString } from '../../util/go-string.ts';
import { asKnown, asString } from '../convert.ts';
import { UNKNOWABLE } from '../failure.ts';
import { isNull, isObject, sortedEntries, Special, type Value } from '../value.ts';
import { spend, spendOnText } from '../work.ts';
import { libraries } from './libraries.ts';
import type { FunctionTable } from './table.ts';

/** As Go writes it: keys in order, and the characters that HTML cares about escaped. */
export function encodeJson(value: Value): string {
  spend(2);
  if (isNull(asKnown(value))) return 'null';
  if (value instanceof Special) throw UNKNOWABLE;
  if (Array.isArray(value)) return `[${value.map(encodeJson).join()}]`;
  if (isObject(value)) {
    const members = sortedEntries(value).map(([key, member]) => `${encodeJson(key)}:${encodeJson(member)}`);
    return `{${members.join()}}`;
  }
  if (typeof value !== 'string') return asString(value);
  spendOnText(value.length);
  return goJsonString(value);
}

const hash =
  (algorithm: string) =>
  (text: Value): Value =>
    libraries.crypto().createHash(algorithm).update(asString(text)).digest('hex');

export const ENCODING_FUNCTIONS: FunctionTable = {
  base64encode: (text) => Buffer.from(asString(text)).toString('base64'),
  jsonencode: encodeJson,
  md5: hash('md5'),
  sha1: hash('sha1'),
  sha256: hash('sha256'),
  urlencode: (text) =>
    new URLSearchParams({ '': asString(text) }).toString().slice(1).replaceAll('*', '%2A').replaceAll('%7E', '~'),
};
