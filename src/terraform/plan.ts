import type { ProviderVersion } from '../hcl/lock-file.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import type { Json, JsonObject } from '../util/json.ts';
import type { Location } from '../util/location.ts';

/** `other` is an action that tfpx does not know. */
export type Action = 'no-op' | 'create' | 'read' | 'update' | 'replace' | 'delete' | 'forget' | 'other';

/** What a plan says of one object, whatever form the plan came in. */
export interface ResourceChange {
  address: string;
  type: string;
  /** The provider's source address. Plan text does not name it. */
  provider?: string;
  action: Action;
  createBeforeDestroy?: boolean;
  /** On a `create`: it is a replacement under `destroy = false`, and `before` leaves state but goes on existing. */
  forgetsOld?: boolean;
  /** Terraform's `action_reason`, such as `replace_because_tainted`. */
  reason?: string;
  deposed?: string;
  previousAddress?: string;
  importing?: boolean;
  before: JsonObject | null;
  after: JsonObject | null;
  /** These three mirror the value, with `true` where it is unknown or sensitive. */
  afterUnknown: Json;
  beforeSensitive: Json;
  afterSensitive: Json;
  replacePaths: AttributePath[];
  /** Set when the plan left unchanged values out, as plan text does. An absent attribute is then not an unset one. */
  hidden?: HiddenParts;
  /** Whoever pasted it left lines out, so more may change than it shows: dots stand for them, or it is cut off. */
  trimmed?: 'elided' | 'cut';
  /** Set when `type` is a guess: the other types that fit as well. */
  otherTypes?: string[];
  /** Where the resource is declared, if the plan itself says so. */
  location?: Location;
  /** Spells a path in the plan's own words, where those are not Terraform's. */
  spellPath?: (path: AttributePath) => string;
  /** Top-level attributes that Pulumi filled in, because the program does not set them. */
  defaulted?: string[];
}

/** The address of lines that were pasted without their resource. The type is then empty. */
export const UNNAMED = '(unnamed resource)';

export interface HiddenParts {
  /** Objects (`[]` is the resource) with unchanged attributes that are not shown. */
  attributesOf: AttributePath[];
  /** Objects with unchanged blocks that are not shown. The blocks that are shown have lost their index. */
  blocksOf: AttributePath[];
  /** Lists with unchanged elements that are not shown. `null`, or `{}` among objects, stands in for each. */
  elementsOf: AttributePath[];
  /**
   * Values that may differ in a way that is not shown: a sensitive value, lines left out of a paste.
   * A heredoc with no marked line is not one. Only its outer whitespace differs, given as a new final line break.
   */
  inexact: AttributePath[];
}

export interface Invocation {
  type: string;
  name: string;
}

export interface Plan {
  /** Tells one of several plans from the others: a file name or a Terragrunt unit. */
  name: string;
  form: 'json' | 'text' | 'binary' | 'pulumi';
  changes: ResourceChange[];
  /** Why `changes` may not be all that the configuration would do. */
  incomplete?: 'errored' | 'targeted' | 'deferred' | 'fragment';
  /** The resources whose state Terraform warned that it could not decode. */
  undecoded?: string[];
  /** The type and name of each `action` block that applying invokes. */
  invocations?: Invocation[];
  /** The `configuration` of plan JSON: references and version constraints. */
  configuration?: JsonObject;
  /** The root module's inputs, where the plan holds them. */
  variables?: JsonObject;
  /** The files in a binary plan, by path from the root module: its HCL and its lock file. */
  files?: ReadonlyMap<string, string>;
  /** Exact provider versions, where the plan itself names them. */
  providers?: ProviderVersion[];
  /** The versions that could have made the plan, oldest first, where it tells that better than attribute names do. */
  possibleProviders?: ProviderVersion[];
  /** A Terragrunt unit's folder, from the folder in which Terragrunt ran. */
  unit?: string;
}
