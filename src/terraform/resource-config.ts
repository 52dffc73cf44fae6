import type { AttributePath } from '../util/attribute-path.ts';
import type { Json, JsonObject } from '../util/json.ts';
import type { Location } from '../util/location.ts';

/** What the HCL says of one instance of a resource. */
export interface ResourceConfig {
  /** The arguments that are set and could be evaluated, shaped like a plan's `after`. */
  values: JsonObject;
  /** Mirrors `values`, with `true` where something is set to a value that tfpx cannot work out. */
  unknown: Json;
  /** The entries of `ignore_changes`. `all` is the empty path. */
  ignoreChanges: AttributePath[];
  /** The argument or block at `path`, or else the nearest block around it. */
  locate(path: AttributePath): Location;
}
