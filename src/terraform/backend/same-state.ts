import { isDeepStrictEqual } from 'node:util';
import type { Content } from '../../files/store.ts';
import { isJsonObject, objectsIn, type Json, type JsonObject } from '../../util/json.ts';
import { readSensitivePaths } from '../state/sensitive-paths.ts';

function meaningOfInstance(resource: JsonObject, instance: JsonObject): Json {
  const { dependencies, sensitive_attributes: marks } = instance;
  return {
    provider: instance.provider ?? resource.provider,
    status: instance.status ?? '',
    version: instance.schema_version ?? 0,
    attributes: instance.attributes ?? instance.attributes_flat,
    marks: [...new Set(readSensitivePaths(marks).map((path) => JSON.stringify(path)))].sort(),
    dependencies: [...new Set(Array.isArray(dependencies) ? dependencies : [])].sort(),
    private: instance.private ?? '',
    createBeforeDestroy: instance.create_before_destroy ?? false,
  };
}

function meaningOf(content: Buffer): unknown {
  const state = JSON.parse(content.toString()) as Json;
  if (!isJsonObject(state)) return state;
  const objects = new Map<string, Json>();
  for (const resource of objectsIn(state.resources)) {
    for (const instance of objectsIn(resource.instances)) {
      const name = [resource.module, resource.mode, resource.type, resource.name, instance.index_key, instance.deposed];
      objects.set(JSON.stringify(name), meaningOfInstance(resource, instance));
    }
  }
  return { lineage: state.lineage, outputs: state.outputs ?? {}, objects };
}

/** A pull sorts and spells a state anew, and a push raises its serial by one or two, so bytes cannot be compared. */
export function sameState(left: Content, right: Content): boolean {
  if (!left || !right) return left === right;
  return left.equals(right) || isDeepStrictEqual(meaningOf(left), meaningOf(right));
}
