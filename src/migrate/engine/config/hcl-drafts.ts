import type { Configuration, ResourceInstance } from '../../../hcl/configuration.ts';
import { insertAbove, insertAt } from '../../../hcl/edit/body.ts';
import { draftFile, type DraftBlock, type DraftFile } from '../../../hcl/edit/draft.ts';
import { printItems } from '../../../hcl/edit/print.ts';
import { type Snapshot, snapshotOf, whileUnchanged } from '../../../hcl/edit/snapshot.ts';
import { locate } from '../../../hcl/locate.ts';
import type { Scope } from '../../../hcl/scope.ts';
import { ignoredPaths } from '../../../hcl/settings.ts';
import type { Block, Expression, SourceFile } from '../../../hcl/syntax.ts';
import type { Release } from '../../../providers/releases.ts';
import type { BlockSchema } from '../../../providers/schema.ts';
import { isFrom } from '../../../providers/span.ts';
import { isWithin, type AttributePath } from '../../../util/attribute-path.ts';
import { oncePer, remembered } from '../../../util/memo.ts';
import { translateIgnoreChanges, translatePath } from './references/ignore-changes.ts';
import type { Workspace } from '../instances.ts';
import { EditedRoots } from '../inputs/edited-roots.ts';
import { Inputs } from '../inputs/inputs.ts';
import { asWarning, remarkOf, type Remark, type Remarks } from '../report.ts';
import type { PlacedMessage, ResourceDraft } from '../resource-draft.ts';
import type { Instance, ResourceRoute, Step, MigrationContext } from '../route.ts';
import { Site } from '../site.ts';
import { hoistTemplateTable } from '../values/template-table.ts';

/** The files being edited, each drafted when first needed. */
export class Drafts {
  readonly #files = new Map<string, DraftFile>();
  readonly #newLocals = new Set<string>();
  readonly #visited = new Set<DraftBlock>();
  readonly roots: EditedRoots;

  constructor(configurations: readonly Configuration[] = []) {
    this.roots = new EditedRoots(configurations, (source) => this.fileOf(source));
  }

  get files(): DraftFile[] {
    return [...this.#files.values()];
  }

  fileOf(source: SourceFile): DraftFile {
    return remembered(this.#files, source.path, () => draftFile(source));
  }

  blockOf(source: SourceFile, block: Block): DraftBlock {
    return this.fileOf(source).original[
      source.body.items.findIndex(({ start }) => start === block.start)
    ] as DraftBlock;
  }

  /** True the first time only. Each root that shares a module comes by its blocks. */
  isFirstVisit(block: DraftBlock): boolean {
    return !this.#visited.has(block) && Boolean(this.#visited.add(block));
  }

  freeLocalName({ dir, locals }: Configuration['root'], wish: string): string {
    let name = wish;
    for (let suffix = 2; locals.has(name) || this.#newLocals.has(`${dir} ${name}`); suffix++)
      name = `${wish}_${suffix}`;
    this.#newLocals.add(`${dir} ${name}`);
    return name;
  }
}

/** A `resource` block, and every instance that it has. */
export interface Declared {
  resource: ResourceInstance;
  way: ResourceRoute;
  schema: BlockSchema;
  source: Release;
  /** The folders of the modules that hold it: several, if they link to one file. */
  moduleDirs: Set<string>;
  /** Blocks that must say what the guest has, even where `ignore_changes` covers them. */
  heeded?: string[];
  scopes: { scope: Scope; workspace: Workspace; instance?: Instance }[];
}

export interface Edited {
  draft: ResourceDraft;
  /** The steps that changed the HCL. */
  steps: Step[];
  remarks: Remarks;
}

function addressOf({ resource }: Declared): string {
  return [...resource.address.modules.map(({ name }) => `module.${name}`), resource.type, resource.name].join('.');
}

type ReadBack = ResourceDraft['readBack'];

function sharedWhileUnchanged(readBack: ReadBack, snapshot: () => Snapshot): ReadBack {
  const current = whileUnchanged(snapshot, () => oncePer(readBack));
  return (site) => current()(site);
}

/** Gives a test of whether the block's text or an input has changed since the test before. */
function watching(block: DraftBlock, roots: EditedRoots): () => boolean {
  const print = whileUnchanged(
    () => snapshotOf(block),
    () => printItems([block]),
  );
  let last = { text: print(), edits: roots.edits };
  return () => {
    const before = last;
    last = { text: print(), edits: roots.edits };
    return last.text !== before.text || last.edits !== before.edits;
  };
}

/** Runs steps on a draft of one block. With none, it only gives access to the block's values. */
export function editResource(
  declared: Declared,
  steps: readonly Step[],
  drafts: Drafts,
  migrationContext: MigrationContext,
): Edited {
  const { resource, way, schema, source, scopes } = declared;
  const block = drafts.blockOf(resource.file, resource.block);
  const remarks: Remarks = { blockers: [], notes: [] };
  const ignored = ignoredPaths(resource.block)
    .map(({ path }) => path)
    .filter(([name]) => !declared.heeded?.includes(String(name)));
  let rule = '';
  const remark = ({ at, instance, ...message }: PlacedMessage): Remark => {
    const location = locate(resource.file, at && at.start >= 0 ? at.start : block.start);
    return remarkOf(rule, message, {
      address: instance?.address ?? addressOf(declared),
      root: instance?.root,
      location,
    });
  };
  const ignores = (path: AttributePath): boolean =>
    ignored.some((old) => {
      const translated = translatePath(old, draft.renames);
      return translated !== undefined && isWithin(path, translated);
    });
  const [added, parsed] = [new Set<DraftBlock>(), new Map<string, Expression>()];
  const readBack: ReadBack = (site) =>
    way.readBack(site.instance, { ...migrationContext, cluster: site.cluster, schema, declared: site, ignores });
  const draft: ResourceDraft = {
    ...migrationContext,
    block,
    module: resource.module,
    source,
    schema,
    sites: scopes.map(
      ({ scope, workspace: { cluster }, instance }, at) =>
        new Site(
          { instance, cluster, added, parsed, edited: drafts.roots },
          block,
          () => drafts.roots.scopeOf(resource, scope),
          String(at),
        ),
    ),
    inputs: new Inputs(drafts.roots, drafts.fileOf(resource.file), () => draft),
    renames: new Map(),
    added,
    before: [],
    companions: [],
    ignores,
    readBack,
    freeLocalName: (wish) => drafts.freeLocalName(resource.module, wish),
    note: (message) => void remarks.notes.push(remark(message)),
    warn: (message) => void remarks.notes.push(asWarning(remark(message))),
    refuse: (message) => void remarks.blockers.push(remark(message)),
  };

  // Steps in a row ask for the same guest. What it stores follows from the block, its inputs and what is ignored.
  draft.readBack = sharedWhileUnchanged(readBack, () => {
    const translated = JSON.stringify(ignored.map((old) => translatePath(old, draft.renames)));
    return snapshotOf(block, [drafts.roots.edition, drafts.roots.edits, added.size, translated]);
  });
  const hasChanged = watching(block, drafts.roots);
  const changedBy = steps.filter((step) => {
    if (!step.migrate || (step.since && !isFrom(migrationContext.target, step.since))) return false;
    rule = step.id;
    step.migrate(draft);
    return hasChanged();
  });
  // The draft lives to the end of the run, and the guests that were read need not.
  draft.readBack = readBack;
  return { draft, steps: changedBy, remarks };
}

/** The last edits, after which the draft can no longer be evaluated. */
export function finishResource(draft: ResourceDraft, file: DraftFile): void {
  const { block, before } = draft;
  hoistTemplateTable(draft);
  translateIgnoreChanges(block, draft.renames);
  for (const added of before) insertAbove(file, added, block);
  for (const companion of draft.companions)
    if (companion.block) insertAt(file, companion.block, file.items.indexOf(block) + 1);
}
