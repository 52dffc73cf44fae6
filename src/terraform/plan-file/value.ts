import { Decoder, ExtData } from '@msgpack/msgpack';
import type { AttributePath } from '../../util/attribute-path.ts';
import { parseExactJson } from '../../util/exact-json.ts';
import type { Json, JsonObject } from '../../util/json.ts';

const MAX_DEPTH = 100;
const decoder = new Decoder({ useBigInt64: true });

/** A value of dynamic type is packed as a pair: its type, as JSON in a byte string, and the value. */
const isTyped = (packed: unknown[]): boolean => packed.length === 2 && packed[0] instanceof Uint8Array;

/**
 * Unpacks a value as plan JSON would give it, and adds to `unknown` the paths of what is not known until apply.
 * A number that is not exactly a double is packed as a string, and stays one: only the provider's schema could tell.
 */
export function unpackValue(bytes: Uint8Array, unknown: AttributePath[] = []): Json {
  const path: (string | number)[] = [];

  function child(step: string | number, packed: unknown): Json | undefined {
    path.push(step);
    const value = convert(packed);
    path.pop();
    return value;
  }

  function convert(packed: unknown): Json | undefined {
    if (typeof packed === 'bigint') return parseExactJson(String(packed));
    if (typeof packed !== 'object' || packed === null) return packed as Json;
    if (path.length > MAX_DEPTH) throw new RangeError('The value is nested too deeply.');
    // Every extension type is an unknown value. Some say more, such as "not null".
    if (packed instanceof ExtData) return void unknown.push([...path]);
    if (Array.isArray(packed)) {
      return isTyped(packed) ? convert(packed[1]) : packed.map((element, index) => child(index, element) ?? null);
    }
    const object: JsonObject = {};
    for (const [key, element] of Object.entries(packed)) {
      const value = child(key, element);
      if (value !== undefined) object[key] = value;
    }
    return object;
  }

  return convert(decoder.decode(bytes)) ?? null;
}
