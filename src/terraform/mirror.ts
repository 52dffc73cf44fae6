import { valueAt, type AttributePath } from '../util/attribute-path.ts';
import { isJsonObject, setKey, type Json } from '../util/json.ts';

function withMark(mirror: Json | undefined, path: AttributePath, depth: number): Json {
  const step = path[depth];
  if (step === undefined || mirror === true) return true;
  const inner = withMark(valueAt(mirror, [step]), path, depth + 1);
  if (typeof step === 'string') return setKey(isJsonObject(mirror) ? mirror : {}, step, inner);
  const list = Array.isArray(mirror) ? mirror : [];
  while (list.length < step) list.push(false);
  list[step] = inner;
  return list;
}

/** The shape in which plan JSON tells what is unknown or sensitive: the value's own, with `true` at each path. */
export function mirrorOf(paths: readonly AttributePath[]): Json {
  return paths.reduce<Json>((mirror, path) => withMark(mirror, path, 0), {});
}
