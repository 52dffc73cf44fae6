import type { VolatileArgument } from '../hcl/volatile.ts';
import type { Release } from '../providers/releases.ts';
import type { BlockSchema } from '../providers/schema.ts';
import type { Guest } from '../pve/guest.ts';
import type { StateInstance } from '../terraform/state/state.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import type { Json, JsonObject } from '../util/json.ts';
import type { WrittenResource } from './own-contract.ts';
import type { Phrase } from './phrase.ts';

/** A `provider` block. What it leaves out may come from the environment, so no hazard rests on that alone. */
export interface ConfiguredProvider {
  /** The values that no environment can change: none of them rests on the default of a root module's variable. */
  readonly certain: JsonObject;
  /** Whether the argument is written, whatever its value. */
  has(name: string): boolean;
  /** Whether the value at `path` is unknown, or known and not empty. */
  sets(...path: AttributePath): boolean;
}

/** One instance of a Proxmox resource as its HCL describes it, under one release. */
export interface ConfiguredResource extends Omit<WrittenResource, 'address' | 'guest'> {
  readonly release: Release;
  /** False for all but the last of several releases that the HCL may be run with. */
  readonly isNewestCandidate: boolean;
  /** Set for a VM or container. */
  readonly guestKind: Guest['kind'] | undefined;
  /** Mirrors `values`, with `true` where something is unknown. */
  readonly unknown: Json;
  /** Recorded schemas such that what none of them takes, `release` does not take either. There may be none. */
  readonly schemas: readonly BlockSchema[];
  /** The entries of `ignore_changes`. `all` is the empty path. */
  readonly ignoreChanges: readonly AttributePath[];
  /** This instance in the local state beside the root module, in whatever schema wrote it. */
  readonly state: StateInstance | undefined;
  /** Guests of that state, in this instance's module, that no block declares, moves or removes. */
  readonly orphans: readonly StateInstance[];
  /** The block that configures its provider, if the HCL shows one. */
  readonly provider: ConfiguredProvider | undefined;
  /** Set on the first resource of a called module that names no source for the provider, although a module above does. */
  readonly lacksProviderSource: boolean;
  /** The types of its provisioners that have no `connection` block. */
  readonly unconnectedProvisioners: readonly string[];

  /** The arguments that come from `timestamp()` or its like. */
  volatileArguments(): VolatileArgument[];
}

/**
 * An edit that cannot change a guest. It is made only if every instance of the block asks for the same one.
 * `remove` touches only what is written without references, and `set` follows those to the input. `wrap` puts a call around an argument, or around
 * one element of a list that is written out.
 */
export type Fix =
  { remove: AttributePath } | { set: AttributePath; to: Json } | { wrap: AttributePath; in: 'trimspace' | 'lower' };

export interface ConfigClaim {
  /** Where the finding points: that argument or block, or the nearest block around it. By default, the resource. */
  path?: AttributePath;
  /** The finding is about the resource's provider block, and `path` is in that. */
  inProvider?: true;
  /** What will happen, and why. Values go through `ConfiguredResource.show`. */
  message: Phrase;
  help: Phrase;
  /** The provider's first release in which this does not happen. By default, the rule's. */
  fixedIn?: string;
  /** `tfpx fix` leaves this one, although it ends its rule's other findings. */
  outlastsFix?: true;
  /** All of them are made, or none. */
  fixes?: readonly Fix[];
}

export interface ConfigReporter {
  /** A diff that will stand, or a setting that has no effect. */
  noise(claim: ConfigClaim): void;
  /** A failure that something outside the HCL may avert. It does not fail the run. */
  real(claim: ConfigClaim): void;
  /** Creating the guest, or a routine update, does harm or fails. */
  hazard(claim: ConfigClaim): void;
}
