import type { DraftBlock, DraftItem } from '../../hcl/edit/draft.ts';
import type { Module } from '../../hcl/module.ts';
import type { Release } from '../../providers/releases.ts';
import type { BlockSchema } from '../../providers/schema.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import type { Companion } from './companion.ts';
import type { Rename } from './config/references/renames.ts';
import type { Inputs } from './inputs/inputs.ts';
import type { Message } from './report.ts';
import type { Instance, MigrationContext } from './route.ts';
import { type Site, type GuestSite } from './site.ts';

export interface PlacedMessage extends Message {
  /** Default: the resource block. */
  at?: DraftItem;
  /** Default: all of them. */
  instance?: Instance;
}

/** A `resource` block with all of its instances, in every module call and workspace. Steps edit it in place. */
export interface ResourceDraft extends MigrationContext {
  block: DraftBlock;
  module: Module;
  /** The release that the HCL was written for. */
  source: Release;
  schema: BlockSchema;
  /** The block as each instance sees it. Those that are in state have an `instance`; with no state, none has. */
  sites: Site[];
  /** What the block reads: variables, locals, module arguments, tfvars. */
  inputs: Inputs;
  /** By old attribute: how references and `ignore_changes` must now spell it. Steps add to it. */
  renames: Map<string, Rename>;
  /** Blocks for devices that the HCL never named. They do not count in the indexes of `ignore_changes`. */
  added: Set<DraftBlock>;
  /** New top-level blocks, to stand above this one. */
  before: DraftBlock[];
  companions: Companion[];
  /** Whether `ignore_changes` covers a path of the new schema. */
  ignores: (path: AttributePath) => boolean;
  /** What the target will store for an instance, given the HCL as it now stands. Steps share it, so none may change it. */
  readBack: (site: GuestSite) => JsonObject;
  /** A name for a new local value that no other in the module has. */
  freeLocalName: (wish: string) => string;
  note: (message: PlacedMessage) => void;
  warn: (message: PlacedMessage) => void;
  refuse: (message: PlacedMessage) => void;
}
