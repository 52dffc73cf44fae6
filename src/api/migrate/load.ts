import { migrate, valuesIn, type Migration } from '../../migrate/engine/migrate.ts';
import type { Workspace } from '../../migrate/engine/instances.ts';
import type { Route } from '../../migrate/engine/route.ts';
import type { Request } from '../../migrate/engine/survey.ts';
import { loadRoutes } from '../../migrate/targets.ts';
import type { Release } from '../../providers/releases.ts';
import { isModelledGuest } from '../../providers/resource-types.ts';
import { loadSchema } from '../../providers/schema.ts';
import type { ClusterFacts } from '../../pve/facts.ts';
import { parseState } from '../../terraform/state/parse.ts';
import { InputError } from '../../util/errors.ts';
import { stringIn } from '../../util/json.ts';
import { loadGuestFacts } from '../guest-facts.ts';
import type { AnyMigrationOptions } from '../options.ts';
import type { Root } from './root.ts';

export interface LoadedMigration {
  request: Request;
  migration: Migration;
}

function templatesIn(assignments: string[] = []): Map<string, number> {
  const entries = assignments.map((assignment) => {
    const [, name, id] = /^(.+)=([1-9]\d{2,8})$/.exec(assignment.trim()) ?? [];
    if (!name) throw new InputError(`--template ${assignment} is not NAME=ID, with an id from 100 up.`);
    return [name, Number(id)] as const;
  });
  return new Map(entries);
}

async function factsFor(workspaces: Workspace[], routes: Route[], options: AnyMigrationOptions): Promise<ClusterFacts> {
  if (options.guestConfigs === undefined && !options.fromApi) return new Map();
  const guests = workspaces
    .flatMap(({ state }) => state?.resources ?? [])
    .filter(
      ({ mode, type }) =>
        mode === 'managed' && isModelledGuest(type) && routes.some(({ resources }) => resources.has(type)),
    )
    .flatMap(({ instances }) => instances.map(({ attributes }) => attributes));
  const [configuration] = workspaces.map((workspace) => workspace.configuration);
  const facts = await loadGuestFacts(options, {
    vmids: guests.map(({ id }) => Number(/\d+$/.exec(stringIn(id) ?? ''))),
    names: guests.flatMap(({ clone }) => stringIn(clone) ?? []),
    providerSettings: async () =>
      configuration ? (await import('../../lint/configured.ts')).providerSettingsIn(configuration) : [],
  });
  return facts ?? new Map();
}

/** Reads all that a migration needs, and works it out. Nothing is written. */
export async function loadMigration(
  keeps: Request['keeps'],
  root: Root,
  target: Release,
  options: AnyMigrationOptions,
): Promise<LoadedMigration> {
  const templates = templatesIn(options.template);
  const workspaces: Workspace[] = root.states.map(({ workspace, store, text }) => ({
    root: root.dir,
    name: workspace,
    state: parseState(text, store.name),
  }));
  if (workspaces.length === 0) workspaces.push({ root: root.dir, name: 'default' });
  for (const workspace of workspaces) {
    workspace.configuration = await root.load?.(workspace.name, {
      resourceValues: valuesIn(workspace.state),
    });
  }
  const schema = loadSchema(target);
  const routes = await loadRoutes(target, schema, options.shortNames);
  const cluster = await factsFor(workspaces, routes, options);
  const request = {
    keeps,
    target,
    workspaces,
    routes,
    schema,
    cluster,
    templates,
    forgottenVarFile: root.forgottenVarFile,
  };
  const migration = await migrate(request, ({ name }, overlay, resourceValues) =>
    root.load?.(name, { overlay, resourceValues }),
  );
  return { request, migration };
}
