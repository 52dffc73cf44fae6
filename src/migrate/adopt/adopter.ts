import type { Release } from '../../providers/releases.ts';
import type { GuestFacts } from '../../pve/facts.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import type { Instance, ReadBackContext, Reporter } from '../engine/route.ts';
import type { Fields } from '../engine/values/fields.ts';

/** Every guest that is adopted has its number. */
export type Candidate = GuestFacts & { vmid: number };

/** An entry of `ignore_changes`. */
export interface Ignored {
  path: AttributePath;
  /** The comment beside it. */
  why: string;
  /** The argument is written all the same, as the provider requires it. */
  isWritten?: boolean;
}

/** A guest as one resource. */
export interface Description {
  /** What the state holds, in the order of the provider's table. */
  values: JsonObject;
  ignored: Ignored[];
}

export interface Subject {
  guest: Candidate;
  instance: Instance;
  context: ReadBackContext;
  report: Reporter;
}

/** What adoption must know of one provider, beyond its model. */
export interface Adopter {
  fields(kind: GuestFacts['kind'], release: Release): Fields;
  /** Starts from what a first refresh stores. It blocks a guest that the release cannot hold. */
  describe(subject: Subject, stored: JsonObject): Description;
  /** The arguments that enforce what only the list of guests tells: power, pool and high availability. */
  placementOf(subject: Subject): string[];
  /** What to write for a value that differs from the default. Nothing, if a guest gets it without being told. */
  written(dotted: string, value: Json, block: JsonObject, release: Release): Json | undefined;
  /** The arguments for a block that would be empty. */
  fillerOf?(dotted: string, release: Release): JsonObject;
  /** The lines of a comment on how the provider finds the cluster. */
  login: readonly string[];
}
