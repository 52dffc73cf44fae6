import { composed } from '../convert.ts';
import { INVALID, UNKNOWABLE } from '../failure.ts';
import { isCollection, type Value } from '../value.ts';
import { spend, spendOnText } from '../work.ts';
import { COLLECTION_FUNCTIONS } from './collections.ts';
import { DECODING_FUNCTIONS } from './decoding.ts';
import { ENCODING_FUNCTIONS } from './encoding.ts';
import { type FileAccess, fileFunctions } from './files.ts';
import { FORMAT_FUNCTIONS } from './format.ts';
import { NETWORK_FUNCTIONS } from './network.ts';
import { NUMBER_FUNCTIONS } from './numbers.ts';
import { REGEX_FUNCTIONS } from './regex.ts';
import { SET_FUNCTIONS } from './sets.ts';
import { STRING_FUNCTIONS } from './strings.ts';
import type { FunctionTable } from './table.ts';

const PURE_FUNCTIONS: FunctionTable = {
  ...COLLECTION_FUNCTIONS,
  ...DECODING_FUNCTIONS,
  ...ENCODING_FUNCTIONS,
  ...FORMAT_FUNCTIONS,
  ...NETWORK_FUNCTIONS,
  ...NUMBER_FUNCTIONS,
  ...REGEX_FUNCTIONS,
  ...SET_FUNCTIONS,
  ...STRING_FUNCTIONS,
};

export const FUNCTION_NAMES = Object.keys({ ...PURE_FUNCTIONS, ...fileFunctions({ compute: () => null }) });

function spendOn(value: Value): void {
  if (typeof value === 'string') spendOnText(value.length);
  else if (isCollection(value)) spend(Array.isArray(value) ? value.length : 4 * Object.keys(value).length);
}

/** A function whose result can be far larger than its arguments spends the steps for it beforehand. */
export function callFunction(name: string, values: Value[], access: FileAccess): Value {
  const table = Object.hasOwn(PURE_FUNCTIONS, name) ? PURE_FUNCTIONS : fileFunctions(access);
  const run = Object.hasOwn(table, name) ? table[name] : undefined;
  if (!run) throw UNKNOWABLE;
  if (run.atLeast === undefined ? values.length !== run.length : values.length < run.atLeast) throw INVALID;
  spend(4 + values.length);
  if (run.isLookup) return run(...values);
  values.forEach(spendOn);
  const result = run(...values);
  spendOn(result);
  return typeof result === 'string' ? composed(result) : result;
}
