import { blocksOf } from '../../../hcl/edit/body.ts';
import { printFile } from '../../../hcl/edit/print.ts';
import { storedText } from '../../../hcl/sources.ts';
import type { Module } from '../../../hcl/module.ts';
import { groupBy } from '../../../util/group.ts';
import { type Declared, Drafts, type Edited, editResource, finishResource } from './hcl-drafts.ts';
import { generatedFiles, spellOutObjectLists } from './json-files.ts';
import { rewriteReferences } from './references/files.ts';
import type { Remarks } from '../report.ts';
import { admitsVersion } from './requirements.ts';
import { schemaCheck } from './schema-check.ts';
import type { Request, Survey } from '../survey.ts';
import { shareTemplateIds } from '../values/template-table.ts';
import { moveProviders } from './two-providers.ts';
import { overriddenBlocks, unreadHcl } from './unreachable-hcl.ts';
import { unusedVariables } from './unused-variables.ts';

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

export interface BlockEdit {
  declared: Declared;
  edited: Edited;
  /** The HCL that the state follows: the edited block, or the user's own if that already suits the target. */
  followed: Edited;
}

export function editBlocks(request: Request, { declared, roots }: Survey, drafts: Drafts): BlockEdit[] {
  const isPinned = roots.every(({ configuration }) => configuration && admitsVersion(configuration, request.target));
  const untouched = new Drafts();
  return declared.map((block) => {
    const hasMoved = block.resource.type === block.way.targetType && block.source.provider !== request.target.provider;
    const readOnly = (hasMoved && block.way.stepsIfMoved) || [];
    // A downloaded module may have moved with other callers' guests in view.
    const matching = block.way.steps.filter(({ matchesGuests }) => matchesGuests && block.resource.remote);
    const edited = editResource(
      block,
      hasMoved ? [...readOnly, ...matching] : [...block.way.steps, schemaCheck],
      drafts,
      request,
    );
    const suits =
      isPinned && block.resource.type === block.way.targetType && !edited.steps.some(({ breaking }) => breaking);
    return {
      declared: block,
      edited,
      followed: request.keeps === 'state' && suits ? editResource(block, readOnly, untouched, request) : edited,
    };
  });
}

function typeRenames({ roots }: Survey): Map<string, string> {
  const routes = roots.flatMap(({ sources }) => [...sources.keys()]);
  const pairs = routes.flatMap(({ resources, renamedTypes = [] }) => [
    ...[...resources].map(([type, { targetType }]) => [type, targetType] as const),
    ...renamedTypes,
  ]);
  return new Map(pairs.filter(([type, renamed]) => type !== renamed));
}

export const printDrafts = ({ files }: Drafts): Map<string, string> =>
  new Map(files.map((file) => [file.source.path, printFile(file)]));

/** The edits outside resource blocks: requirements, types, references. Returns the files that change, downloaded ones too. */
export function finishConfiguration(
  request: Request,
  found: Survey,
  edits: BlockEdit[],
  drafts: Drafts,
  remarks: Remarks,
): FileChange[] {
  const { target, only } = request;
  const roots = found.roots.flatMap(({ configuration, sources }) =>
    configuration ? [{ configuration, sources }] : [],
  );
  const configurations = roots.map(({ configuration }) => configuration);
  const modules = configurations.flatMap((configuration) => configuration.modules);
  const unlinked = edits.filter(({ declared }) => declared.moduleDirs.size === 1);
  for (const [, inModule] of groupBy(unlinked, ({ declared }) => declared.resource.module.dir)) {
    const module = inModule[0]?.declared.resource.module;
    if (module)
      shareTemplateIds(
        module,
        inModule.map(({ edited }) => edited.draft),
        drafts,
      );
  }
  for (const { declared, edited } of edits) {
    finishResource(edited.draft, drafts.fileOf(declared.resource.file));
    const stored = request.schema.resources.get(declared.way.targetType);
    if (declared.resource.file.json && stored) spellOutObjectLists(edited.draft.block, stored);
    remarks.blockers.push(...edited.remarks.blockers);
    remarks.notes.push(...edited.remarks.notes);
  }
  const types = typeRenames(found);
  const stays = (module: Module, type: string, name: string): boolean =>
    only?.staysIn(module, { mode: 'managed', type, name }) ?? false;
  for (const module of types.size > 0 ? modules : []) {
    for (const block of module.files.flatMap((file) => blocksOf(drafts.fileOf(file), 'resource'))) {
      const [type = '', name = ''] = block.labels;
      if (!stays(module, type, name)) block.labels = block.labels.with(0, types.get(type) ?? type);
    }
  }
  for (const { configuration, sources } of roots) {
    moveProviders(configuration, sources, request, drafts, remarks);
    remarks.notes.push(...unreadHcl(configuration));
  }
  remarks.blockers.push(...overriddenBlocks(edits.map(({ declared, edited }) => [declared, edited])));

  const reshaped = edits.filter(
    ({ declared, edited }) => edited.steps.length > 0 || declared.source.version !== target.version,
  );
  const placed = reshaped.flatMap((edit) => [...edit.declared.moduleDirs].map((dir) => ({ ...edit, dir })));
  const byModule = [...groupBy(placed, ({ dir }) => dir)].map(([dir, inModule]) => {
    const entries = inModule.map(
      ({ declared: { resource }, edited }) => [`${resource.type}.${resource.name}`, edited.draft.renames] as const,
    );
    return [dir, new Map(entries)] as const;
  });
  const texts = printDrafts(drafts);
  rewriteReferences(
    configurations,
    texts,
    { renames: new Map(byModule), types, stays },
    found.routed.length > 0,
    remarks,
  );
  remarks.notes.push(...configurations.flatMap((configuration) => unusedVariables(configuration, texts)));
  remarks.notes.push(...configurations.flatMap((configuration) => generatedFiles(configuration, texts)));

  return changedFiles(modules, drafts, texts);
}

/** The files that differ from their edited `texts`, and the edited files of inputs. */
export function changedFiles(modules: readonly Module[], drafts: Drafts, texts = printDrafts(drafts)): FileChange[] {
  const sourceFiles = modules.flatMap(({ files }) => files);
  return [...new Map(sourceFiles.map((file) => [file.path, file]))]
    .map(([path, file]) => ({ path, before: storedText(file), after: storedText(file, texts.get(path)) }))
    .filter(({ before, after }) => before !== after)
    .concat(drafts.roots.changes);
}
