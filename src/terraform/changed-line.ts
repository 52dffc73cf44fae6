import type { AttributePath } from '../util/attribute-path.ts';
import type { Json } from '../util/json.ts';

/**
 * One value that differs. Lists are compared by position, and a block that comes or goes gives a line for each value
 * that it sets, or one line for the block if it sets none. For Proxmox, null and an empty collection are the same.
 */
export interface Line {
  path: AttributePath;
  /** Null where there is no value. Only an unknown or inexact line, or an empty block, holds a collection. */
  before: Json;
  after: Json;
  /** The new value is not known until apply. `after` is then null. */
  unknown: boolean;
  /** Terraform marks either side as sensitive. */
  sensitive: boolean;
  forcesReplacement: boolean;
  /** Plan text says that the value differs, but does not show all of it. */
  inexact: boolean;
}
