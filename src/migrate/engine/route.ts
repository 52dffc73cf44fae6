import type { ResourceAddress } from '../../hcl/address.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import type { Module } from '../../hcl/module.ts';
import type { ProviderName, Release } from '../../providers/releases.ts';
import type { BlockSchema } from '../../providers/schema.ts';
import type { ClusterFacts, GuestFacts } from '../../pve/facts.ts';
import type { Guest } from '../../pve/guest.ts';
import type { StateInstance } from '../../terraform/state/state.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import type { Renames } from './config/references/renames.ts';
import type { Drafts } from './config/hcl-drafts.ts';
import type { Workspace } from './instances.ts';
import type { Message, Remarks } from './report.ts';
import type { ResourceDraft } from './resource-draft.ts';
import type { Site } from './site.ts';
import type { Request, Survey } from './survey.ts';

/** What is known beyond the state and the HCL. */
export interface MigrationContext {
  target: Release;
  /** From `--template NAME=ID`. */
  templates: ReadonlyMap<string, number>;
  /** A module has a caller out of view, so no input changes its form. */
  keepsInputs?: boolean;
}

/** One object in state, and the guest that it stands for. */
export interface Instance {
  address: string;
  /** Set only when several roots are migrated. */
  root?: string;
  workspace: string;
  /** A tfvars file that was not passed, so that inputs may not have their real values. */
  forgottenVarFile?: string;
  stored: StateInstance;
  /** The newest release that could have written it. */
  source: Release;
  /** The guest as the old state alone describes it. A pool has none. */
  recorded?: Guest;
  facts?: GuestFacts;
  /** The best that is known: the facts, with the node, pool and power of the state where they lack those. */
  guest?: Guest;
}

export interface Reporter {
  /** Tells what was done. */
  note: (message: Message) => void;
  /** Tells what can go wrong later. */
  warn: (message: Message) => void;
  block: (message: Message) => void;
}

/** One upstream change. It edits the HCL, and the state then follows that HCL, so the two cannot drift. */
export interface Step {
  id: string;
  /** The first target that needs it. */
  since?: string;
  /** The target refuses or misreads HCL that this step would change. */
  breaking?: boolean;
  /** It only compares the target's syntax with the guests, so it also suits a block that has moved already. */
  matchesGuests?: boolean;
  /** Old attributes, as `disk.aio`, whose values it carries over under other names or types. */
  converts?: readonly string[];
  /** Old attributes that have no place in the target, each with the reason. */
  drops?: Readonly<Record<string, string>>;
  /** Says what stands in the way of one guest, with or without HCL. */
  check?: (instance: Instance, report: Reporter, context: ReadBackContext) => void;
  migrate?: (resource: ResourceDraft) => void;
}

export interface ReadBackContext extends MigrationContext {
  /** The instance's own cluster. Another root's may use the same ids. */
  cluster: ClusterFacts;
  schema: BlockSchema;
  /** The instance's migrated HCL, if there is any. */
  declared?: Site;
  /** What the steps did to that HCL's attributes. */
  renames?: Renames;
  ignores: (path: AttributePath) => boolean;
}

/** How one type of resource gets to the target. */
export interface ResourceRoute {
  targetType: string;
  /** In order. Those that only change syntax come first, and work without state. */
  steps: readonly Step[];
  /** Run in their place on HCL that has moved ahead of its state. They edit nothing. */
  stepsIfMoved?: readonly Step[];
  /** The attributes that the target stores for this guest after a refresh. What is left out is unset. */
  readBack: (instance: Instance, context: ReadBackContext) => JsonObject;
  /** Where an old attribute's value is in the new attributes, if anywhere. */
  movePath: (
    path: AttributePath,
    instance: Instance,
    attributes: JsonObject,
    renames?: Renames,
  ) => AttributePath | undefined;
}

/** Resources that become blocks of the guest that they belong to. */
export interface Parts {
  ownersIn: (workspace: Workspace) => { part: ResourceAddress; owner: ResourceAddress }[];
  /** Runs before any step. It edits the drafts, and takes what it folds out of `found`. */
  fold: (request: Request, found: Survey, drafts: Drafts, remarks: Remarks) => void;
}

/** The way from one provider to a release of the same or another. */
export interface Route {
  from: ProviderName;
  /** By old type. A type that is not here is left as it is, unless the provider changes. */
  resources: ReadonlyMap<string, ResourceRoute>;
  parts?: Parts;
  /** What to do about a resource or data source that has no route and cannot stay. */
  wayOutFor?: (type: string, mode: 'managed' | 'data', source: Release) => string | undefined;
  /** Types that only change their name, in HCL and in state. */
  renamedTypes?: ReadonlyMap<string, string>;
  /** The releases that could have written these attributes, oldest first. `admits` asks the HCL's constraints. */
  versionsOf: (
    type: string,
    attributes: JsonObject,
    pinned?: Release,
    admits?: (version: string) => boolean,
  ) => readonly string[];
  migrateProvider?: (block: DraftBlock, source: Release, report: Reporter, module: Module) => void;
  /** What everyone who takes this way must know. */
  notes?: readonly Message[];
}
