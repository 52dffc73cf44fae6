export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Nothing for text that is not JSON. The parser's message is dropped, since it quotes text that may hold secrets. */
export function jsonIn<Parsed = Json>(text: string, parse: (text: string) => Parsed = JSON.parse): Parsed | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The blocks of one type. Terraform stores them as a list of objects; anything else holds none. */
export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}

export function stringIn(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Sets a key that the input chose. Plain assignment would take `__proto__` for the prototype. */
export function setKey(object: JsonObject, key: string, value: Json): JsonObject {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  return object;
}

/** The blocks of one type, by position. Terraform stores a block that sets nothing as null. */
export function blocksIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.map((block) => (isJsonObject(block) ? block : {})) : [];
}

/** The block of a type that has at most one. */
export function blockIn(value: Json | undefined): JsonObject | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  return isJsonObject(value[0]) ? value[0] : {};
}

export function stringsIn(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** A string that is not empty. */
export function textIn(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function numberIn(value: Json | undefined): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

/** The plugin SDK stores a zero for what is not set, so a provider cannot tell these from null. */
export function isZero(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.length === 0 : !value;
}

export const objectIn = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
