import { UNKNOWABLE } from '../convert.ts';
import type { Value } from '../value.ts';
import { COLLECTION_FUNCTIONS } from './collections.ts';
import { ENCODING_FUNCTIONS } from './encoding.ts';
import { type FileAccess, fileFunctions } from './files.ts';
import { FORMAT_FUNCTIONS } from './format.ts';
import { NETWORK_FUNCTIONS } from './network.ts';
import { NUMBER_FUNCTIONS } from './numbers.ts';
import { REGEX_FUNCTIONS } from './regex.ts';
import { STRING_FUNCTIONS } from './strings.ts';
import type { FunctionTable } from './table.ts';

const PURE_FUNCTIONS: FunctionTable = {
  ...COLLECTION_FUNCTIONS,
  ...ENCODING_FUNCTIONS,
  ...FORMAT_FUNCTIONS,
  ...NETWORK_FUNCTIONS,
  ...NUMBER_FUNCTIONS,
  ...REGEX_FUNCTIONS,
  ...STRING_FUNCTIONS,
};

/** A longer list or string is unknown, so that a few lines that double a value cannot use up the memory. */
const MAX_RESULT_LENGTH = 10_000_000;

export function callFunction(name: string, values: Value[], access: FileAccess): Value {
  const table = Object.hasOwn(PURE_FUNCTIONS, name) ? PURE_FUNCTIONS : fileFunctions(access);
  const result = Object.hasOwn(table, name) ? table[name]?.(...values) : undefined;
  const isTooLong = (Array.isArray(result) || typeof result === 'string') && result.length > MAX_RESULT_LENGTH;
  if (result === undefined || isTooLong) throw UNKNOWABLE;
  return result;
}
