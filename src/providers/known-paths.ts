import { dottedPath, type AttributePath } from '../util/attribute-path.ts';
import { isJsonObject, type Json } from '../util/json.ts';
import { oncePer, oncePerValue } from '../util/memo.ts';
import { PROVIDERS } from './index.ts';
import { newestRelease, type Release } from './releases.ts';
import { providerOfType } from './resource-types.ts';
import { loadCompactSchema, type CompactSchema } from './schema.ts';

/* eslint-disable no-restricted-syntax -- These name files in `schemas/`, and no behaviour. */
/** With the field tables, these have every attribute of every recorded release, as a test checks. */
const TELMATE: Release[] = ['3.0.2-rc09', '3.0.1-rc1'].map((version) => ({ provider: 'telmate', version }));
const BPG: Release[] = ['0.111.1', '0.46.6'].map((version) => ({ provider: 'bpg', version }));
/* eslint-enable no-restricted-syntax */

const schemaOf = oncePer(loadCompactSchema);
/** A schema is loaded only if those before it lack the path, so the type's own provider comes first. */
const releasesFor = oncePerValue((type: string) =>
  providerOfType(type) === 'bpg' ? [...BPG, ...TELMATE] : [...TELMATE, ...BPG],
);

function isInType(type: Json | undefined, path: AttributePath, at: number): boolean {
  const step = path[at];
  if (type === undefined || step === undefined) return type !== undefined;
  if (!Array.isArray(type)) return false;
  const [kind, inner] = type;
  if (kind !== 'object') return (kind === 'map') === (typeof step === 'string') && isInType(inner, path, at + 1);
  return isJsonObject(inner) && Object.hasOwn(inner, step) && isInType(inner[step], path, at + 1);
}

function isInSchema({ resources, shapes }: CompactSchema, type: string, path: AttributePath): boolean {
  let shape = shapes[resources[type] ?? -1];
  for (let at = 0; at < path.length; at++) {
    const step = path[at];
    if (typeof step !== 'string') continue;
    const entry = shape && Object.hasOwn(shape, step) ? shape[step] : undefined;
    if (!entry || Array.isArray(entry)) return isInType(entry?.[0], path, at + 1);
    shape = shapes[entry.shape];
  }
  return true;
}

/** What a later release added to its field table: an attribute by its full path, or a new name for one of the schemas'. */
function isInTable(type: string, path: AttributePath): boolean {
  // The table has no types, so it cannot tell that a value became a list.
  if (typeof path.at(-1) === 'number')
    return isInTable(type, path.slice(0, -1)) && !isInSchemas(type, path.slice(0, -1));
  const provider = (['telmate', 'bpg'] as const).find((name) => Object.values(PROVIDERS[name].types).includes(type));
  const names =
    (provider && PROVIDERS[provider].fields(type, newestRelease(provider)).at(dottedPath(path))?.names) ?? [];
  const oldest = names[0]?.split('.').at(-1);
  return (
    names.includes(dottedPath(path)) || (names.length > 1 && isInSchemas(type, [...path.slice(0, -1), oldest ?? '']))
  );
}

const isInSchemas = (type: string, path: AttributePath): boolean =>
  releasesFor(type).some((release) => isInSchema(schemaOf(release), type, path));

/** Whether some release that tfpx knows has this path in a resource of this type. */
export function isKnownPath(type: string, path: AttributePath): boolean {
  return isInSchemas(type, path) || isInTable(type, path);
}

/** The path of the first block of each kind in a type, at any depth. */
export function blockPathsOf(type: string): AttributePath[] {
  const schema = releasesFor(type)
    .map(schemaOf)
    .find(({ resources }) => type in resources);
  const under = (shape: number | undefined, path: AttributePath): AttributePath[] =>
    Object.entries(schema?.shapes[shape ?? -1] ?? {}).flatMap(([name, entry]) =>
      Array.isArray(entry) ? [] : [[...path, name, 0], ...under(entry.shape, [...path, name, 0])],
    );
  return under(schema?.resources[type], []);
}

/** The first path in some values, set or not, that no known release has. */
export function firstUnknownPath(
  type: string,
  value: Json | undefined,
  path: AttributePath = [],
): AttributePath | undefined {
  if (!isKnownPath(type, path)) return path;
  const entries = Array.isArray(value) ? value.entries() : isJsonObject(value) ? Object.entries(value) : [];
  for (const [step, inner] of entries) {
    const found = firstUnknownPath(type, inner, [...path, step]);
    if (found) return found;
  }
  return undefined;
}
