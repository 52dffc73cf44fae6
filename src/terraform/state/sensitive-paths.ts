import { type AttributePath, valueAt } from '../../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';

function readStep(step: Json): string | number | undefined {
  if (!isJsonObject(step)) return undefined;
  const value = isJsonObject(step.value) ? step.value.value : step.value;
  return typeof value === 'string' || typeof value === 'number' ? value : undefined;
}

/** A path ends early at a step that is no name and no number (an element of a set), which marks more, never less. */
function readPath(steps: Json): AttributePath {
  const path: (string | number)[] = [];
  for (const step of Array.isArray(steps) ? steps.map(readStep) : []) {
    if (step === undefined) break;
    path.push(step);
  }
  return path;
}

export function readSensitivePaths(stored: Json | undefined): AttributePath[] {
  return Array.isArray(stored) ? stored.map(readPath) : [];
}

function writeStep(step: string | number, isIndex: boolean): JsonObject {
  return isIndex ? { type: 'index', value: { value: step, type: typeof step } } : { type: 'get_attr', value: step };
}

/** Whether a path's last step is into an object of a dynamic attribute, which state holds as `value` beside `type`. */
export const entersObject = (attributes: JsonObject | undefined, path: AttributePath): boolean =>
  path.length > 1 && valueAt(attributes, [...path.slice(0, -1), 'type', 0]) === 'object';

/** The value that a mark covers. Its path leaves out the `value` of a dynamic attribute. */
export function markedValue(attributes: JsonObject, path: AttributePath): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, step) => valueAt(value, [step]) ?? valueAt(value, ['value', step]),
    attributes,
  );
}

/**
 * Terraform tells an attribute from a map's key, and an `AttributePath` does not. A path that was stored keeps its
 * steps. In a new one, a name right after a name is a key if a stored path has it as one.
 */
export function writeSensitivePaths(
  paths: readonly AttributePath[],
  stored: Json | undefined,
  attributes?: JsonObject,
): Json[] {
  const storedPaths = Array.isArray(stored) ? stored : [];
  const known = new Map(storedPaths.map((steps) => [JSON.stringify(readPath(steps)), steps]));
  const indexSteps = storedPaths.flat().filter((step) => isJsonObject(step) && step.type === 'index');
  const mapKeys = new Set(indexSteps.map(readStep));
  return paths.map(
    (path) =>
      (entersObject(attributes, path) ? undefined : known.get(JSON.stringify(path))) ??
      path.map((step, at) =>
        writeStep(
          step,
          typeof step === 'number' ||
            (typeof path[at - 1] === 'string' && mapKeys.has(step) && !entersObject(attributes, path.slice(0, at + 1))),
        ),
      ),
  );
}
