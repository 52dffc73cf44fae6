import type { DraftBlock, DraftItem } from '../../hcl/edit/draft.ts';
import type { Scope } from '../../hcl/scope.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import type { Location } from '../../util/location.ts';
import type { Message } from '../engine/report.ts';
import type { AnyRequest } from '../engine/survey.ts';
import type { Formula } from './formula.ts';
import type { ProviderSource } from './provider-source.ts';

/** A user's own migration, for any provider. */
export interface Recipe {
  path: string;
  text: string;
  from: ProviderSource;
  to: ProviderSource;
  /** The built-in provider has none. */
  version?: string;
  /** By old type. */
  resources: ReadonlyMap<string, TypeRecipe>;
}

export interface RecipeRequest extends AnyRequest {
  recipe: Recipe;
}

export interface TypeRecipe {
  /** The type afterwards. */
  type: string;
  schemaVersion?: number;
  /** Whether `private` and `identity` leave the state. */
  dropsPrivate: boolean;
  steps: readonly PlacedStep[];
  location: Location;
}

/** Where a step works in HCL: a resource, a block in it, or an object that is written out. */
export interface Holder {
  body: DraftBlock;
  /** One for each instance, and each repetition of a `dynamic` block. */
  scopes: Scope[];
  isObject: boolean;
  /** In JSON syntax, a block and an object are written alike, and both are read as an object. */
  isJson: boolean;
  /** A later step or a new type takes the attribute away, so a second run does not meet it. */
  runsOnce: boolean;
  refuse(at: DraftItem, message: Message): void;
}

/** How a reference to a step's attribute keeps its value. A new name is told by `move`. */
export interface Reading {
  /** Gives the old value from the new one. */
  back?: Formula;
  /** The same, for a reference that goes no further into the value. */
  wholeBack?: Formula;
  /** The first block is now the attribute itself. */
  losesIndex?: boolean;
  /** It cannot: what to do instead. */
  refusal?: string;
}

/** One change of a type, in state and in HCL. It tells the old form by its shape. */
export interface RecipeStep {
  id: string;
  /** The attribute or block that it takes, without indexes. */
  path: readonly string[];
  /** The names that lead to the objects which it edits. */
  parent: readonly string[];
  /** Returns a new object. `self` is the whole resource. Throws a `Refusal` where it would lose or garble a value. */
  inState(holder: JsonObject, self: JsonObject): JsonObject;
  inHcl?(holder: Holder): void;
  /** Where a path is afterwards, or nothing if what it named is gone. By default, it stays. */
  move?(path: AttributePath): AttributePath | undefined;
  /** The names that these had before. */
  origin?: (names: readonly string[]) => readonly string[];
  reading?: Reading;
  /** The state holds the value under its old name too. */
  keepsOld?: boolean;
  /** The keys of a map become the attributes of an object. */
  makesObject?: boolean;
  /** The state holds the value with its type, and expressions see only the value. */
  isEncoding?: boolean;
}

export type PlacedStep = RecipeStep & { location: Location };

/** Its words never hold a value, since any may be a secret. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly help: string,
  ) {
    super(message);
  }
}
