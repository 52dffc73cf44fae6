import type { LoadOptions } from '../../hcl/configuration.ts';
import { migrate, valuesIn, type Migration, type Reload } from '../../migrate/engine/migrate.ts';
import type { Workspace } from '../../migrate/engine/instances.ts';
import { select } from '../../migrate/engine/only.ts';
import type { Route } from '../../migrate/engine/route.ts';
import type { AnyRequest, Request } from '../../migrate/engine/survey.ts';
import { loadRoutes } from '../../migrate/targets.ts';
import type { Release } from '../../providers/releases.ts';
import { isModelledGuest } from '../../providers/resource-types.ts';
import { loadSchema } from '../../providers/schema.ts';
import type { WantedGuests } from '../../pve/facts.ts';
import { findReaders } from '../../terraform/readers/find-readers.ts';
import { parseState } from '../../terraform/state/parse.ts';
import { InputError } from '../../util/errors.ts';
import { groupBy } from '../../util/group.ts';
import { stringIn } from '../../util/json.ts';
import { loadGuestFacts } from '../guest-facts.ts';
import type { AnyMigrationOptions } from '../options.ts';
import { migrateWithModules, type Modules } from './modules/migrate.ts';
import { withRoot } from './open-roots.ts';
import type { Root } from './root.ts';

export interface LoadedMigration<Asked extends AnyRequest = Request> {
  request: Asked;
  migration: Migration;
  modules?: Modules;
}

export type AnyMigration = LoadedMigration<AnyRequest>;

function templatesIn(assignments: string[] = []): Map<string, number> {
  const entries = assignments.map((assignment) => {
    const [, name, id] = /^(.+)=([1-9]\d{2,8})$/.exec(assignment.trim()) ?? [];
    if (!name) throw new InputError(`--template ${assignment} is not NAME=ID, with an id from 100 up.`);
    return [name, Number(id)] as const;
  });
  return new Map(entries);
}

function wantedGuests(workspaces: Workspace[], routes: Route[]): WantedGuests {
  const guests = workspaces
    .flatMap(({ state }) => state?.resources ?? [])
    .filter(
      ({ mode, type }) =>
        mode === 'managed' && isModelledGuest(type) && routes.some(({ resources }) => resources.has(type)),
    )
    .flatMap(({ instances }) => instances.map(({ attributes }) => attributes));
  return {
    vmids: guests.map(({ id }) => Number(/\d+$/.exec(stringIn(id) ?? ''))),
    names: guests.flatMap(({ clone }) => stringIn(clone) ?? []),
  };
}

/** Roots and workspaces may be on different clusters, whose ids collide. Each cluster is read once. */
export async function addFacts(workspaces: Workspace[], routes: Route[], options: AnyMigrationOptions): Promise<void> {
  const { guestConfigs, fromApi } = options;
  const settingsIn = fromApi ? (await import('../../lint/configured.ts')).providerSettingsIn : undefined;
  const sources = workspaces.map((workspace) => ({
    workspace,
    folder:
      typeof guestConfigs === 'string'
        ? withRoot(guestConfigs, workspace.root).replaceAll('{workspace}', workspace.name)
        : guestConfigs,
    settings: (workspace.configuration && settingsIn?.(workspace.configuration)) ?? [],
  }));
  const hasGuests = (group: Workspace[]): boolean => [...wantedGuests(group, routes).vmids].length > 0;
  for (const alike of groupBy(sources, ({ folder, settings }) => JSON.stringify([folder, settings])).values()) {
    const [{ folder, settings }] = alike as [(typeof sources)[number]];
    const group = alike.map(({ workspace }) => workspace);
    const request = { ...wantedGuests(group, routes), providerSettings: () => settings };
    const facts = await loadGuestFacts({ fromApi, guestConfigs: folder }, request).catch((error: unknown) => {
      if (!(error instanceof InputError) || group.length === workspaces.length) throw error;
      // Roots with no guests yet need a cluster only for its templates, and a step says so if one is missing.
      if (!hasGuests(group) && hasGuests(workspaces)) return undefined;
      throw new InputError(`${[...new Set(group.map(({ root }) => root))].join(', ')}: ${error.message}`);
    });
    for (const workspace of group) workspace.cluster = facts ?? workspace.cluster;
  }
}

async function workspacesOf(root: Root, reading: LoadOptions): Promise<Workspace[]> {
  const states = root.states.map(({ workspace, store, text }) => ({
    name: workspace,
    state: parseState(text, store.name),
  }));
  const workspaces: Workspace[] = [];
  for (const { name, state } of states.length > 0 ? states : [{ name: 'default', state: undefined }]) {
    const configuration = await root.load?.(name, { ...reading, resourceValues: valuesIn(state) });
    workspaces.push({
      root: root.dir,
      name,
      state,
      configuration,
      cluster: new Map(),
      forgottenVarFile: root.forgottenVarFile,
    });
  }
  return workspaces;
}

export async function workspacesIn(roots: readonly Root[], reading: LoadOptions): Promise<Workspace[]> {
  const workspaces: Workspace[] = [];
  for (const root of roots) workspaces.push(...(await workspacesOf(root, reading)));
  return workspaces;
}

export const reloadIn =
  (roots: readonly Root[], reading: LoadOptions): Reload =>
  ({ root, name }, overlay, resourceValues) =>
    roots
      .find(({ dir }) => dir === root)
      ?.load?.(name, { ...reading, overlay: new Map([...(reading.overlay ?? []), ...overlay]), resourceValues });

async function workOut(
  keeps: Request['keeps'],
  roots: readonly Root[],
  target: Release,
  options: AnyMigrationOptions,
  reading: LoadOptions,
): Promise<LoadedMigration> {
  const templates = templatesIn(options.template);
  const workspaces = await workspacesIn(roots, reading);
  const schema = loadSchema(target);
  const routes = await loadRoutes(target, schema, options.shortNames);
  await addFacts(workspaces, routes, options);
  const request = {
    keeps,
    target,
    workspaces,
    routes,
    schema,
    templates,
    only: options.only?.length ? select(options.only, routes, target, workspaces) : undefined,
  };
  const reload = reloadIn(roots, reading);
  let migration = await migrate(request, reload);
  // An example, or a module that no root calls, would go on passing the old form.
  const { convertedIn = [] } = migration;
  const readers =
    convertedIn.length > 0
      ? (
          await findReaders(
            convertedIn,
            roots.map(({ dir }) => dir),
          )
        ).readers
      : [];
  if (readers.some(({ kind }) => kind === 'library'))
    migration = await migrate({ ...request, keepsInputs: true }, reload);
  const units = roots.flatMap(({ unit }) => unit ?? []);
  if (units.length > 0) (await import('./unit-edits.ts')).finishUnits(units, migration, keeps);
  return { request, migration };
}

/** Reads all that a migration needs, and works it out. Nothing is written. */
export function loadMigration(
  keeps: Request['keeps'],
  roots: readonly Root[],
  target: Release,
  options: AnyMigrationOptions,
): Promise<LoadedMigration> {
  return migrateWithModules(keeps, options.module ?? [], (reading) => workOut(keeps, roots, target, options, reading));
}
