import { newestRelease } from '../../providers/releases.ts';
import { loadSchema, type ProviderSchema } from '../../providers/schema.ts';
import { InputError } from '../../util/errors.ts';
import { changedFiles } from '../engine/config/edit-config.ts';
import { Drafts, editResource, finishResource } from '../engine/config/hcl-drafts.ts';
import { rootAmong, type Workspace } from '../engine/instances.ts';
import { downloadedFiles, type Migration, unlistedGuests } from '../engine/migrate.ts';
import { withoutRepeats, type Remarks } from '../engine/report.ts';
import type { Step } from '../engine/route.ts';
import { oldestOf, type Request, survey } from '../engine/survey.ts';
import type { FixSettings } from './cause.ts';
import { tell } from './remarks.ts';
import { schemaOf } from './review.ts';
import { FIX_ROUTES } from './route.ts';
import { settle, type Settled } from './settle.ts';

export interface Fix {
  request: Request;
  migration: Migration;
  guests: Settled[];
}

/** Only the survey reads this. Each block is then edited under its own release. */
function bothSchemas(): ProviderSchema {
  const [telmate, bpg] = [loadSchema(newestRelease('telmate')), loadSchema(newestRelease('bpg'))];
  return { ...bpg, resources: new Map([...telmate.resources, ...bpg.resources]) };
}

/** Works out the edits that end the false diffs of every guest in `workspaces`. Nothing is written. */
export function fixAll(workspaces: Workspace[], settings: FixSettings): Fix {
  const request: Request = {
    ...{ keeps: 'both', workspaces, routes: FIX_ROUTES, templates: new Map() },
    ...{ target: newestRelease('telmate'), schema: bothSchemas() },
  };
  const found = survey(request);
  const release = found.routed[0]?.instance.source;
  if (!release) throw new InputError('There is nothing to fix: the state holds no VM or container of Telmate or bpg.');

  const remarks: Remarks = { blockers: [], notes: unlistedGuests(found) };
  const drafts = new Drafts(workspaces.flatMap(({ configuration }) => configuration ?? []));
  const guests: Settled[] = [];
  const step: Step = {
    id: 'fix/false-diff',
    migrate(resource) {
      for (const settled of settle(resource, settings)) {
        guests.push(settled);
        tell(resource, settled, settings);
      }
    },
  };
  const edits = found.declared.flatMap((declared) => {
    const target = oldestOf(declared.scopes.flatMap(({ instance }) => instance?.source ?? []));
    if (!target) return [];
    const block = { ...declared, source: target, schema: schemaOf(target, declared.resource.type) };
    return { declared, ...editResource(block, [step], drafts, { target, templates: request.templates }) };
  });
  for (const { declared, draft, remarks: own } of edits) {
    finishResource(draft, drafts.fileOf(declared.resource.file));
    remarks.blockers.push(...own.blockers);
    remarks.notes.push(...own.notes);
  }
  const files = changedFiles(
    workspaces.flatMap(({ configuration }) => configuration?.modules ?? []),
    drafts,
  );
  const remote = new Set(workspaces.flatMap(downloadedFiles));
  const migration: Migration = {
    from: release,
    changesProvider: false,
    roots: found.roots.map(({ dir }) => dir),
    files: files.filter(({ path }) => !remote.has(path)),
    moduleFiles: files.filter(({ path }) => remote.has(path)),
    states: [],
    instances: [],
    resources: found.routed
      .filter(({ instance }) => guests.some(({ first, last }) => first.site.instance === instance && first !== last))
      .map(({ instance, workspace }) => ({
        ...{ address: instance.address, steps: [step.id], firstUpdateRestarts: false },
        ...rootAmong(workspaces, workspace.root),
      })),
    unverified: [],
    blockers: withoutRepeats(remarks.blockers),
    notes: withoutRepeats(remarks.notes),
  };
  return { request: { ...request, target: release }, migration, guests };
}
