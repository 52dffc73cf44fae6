import { readdirSync } from 'node:fs';
import { isFolder } from '../../files/read.ts';
import type { Configuration, LoadOptions } from '../../hcl/configuration.ts';
import { isLoadedVarFile, isVarFile } from '../../hcl/file-names.ts';
import { migrate, valuesIn, type Migration } from '../../migrate/engine/migrate.ts';
import type { Workspace } from '../../migrate/engine/instances.ts';
import type { Route } from '../../migrate/engine/route.ts';
import type { Request } from '../../migrate/engine/survey.ts';
import { loadRoutes } from '../../migrate/targets.ts';
import type { Release } from '../../providers/releases.ts';
import { isModelledGuest } from '../../providers/resource-types.ts';
import { loadSchema } from '../../providers/schema.ts';
import type { ClusterFacts } from '../../pve/facts.ts';
import type { OpenedState } from '../../terraform/backend/open-states.ts';
import { parseState } from '../../terraform/state/parse.ts';
import { InputError } from '../../util/errors.ts';
import { stringIn } from '../../util/json.ts';
import { loadGuestFacts } from '../guest-facts.ts';
import type { AnyMigrationOptions } from '../options.ts';

export interface LoadedMigration {
  request: Request;
  migration: Migration;
}

/** Workspaces often have a file each. */
export function varFilesFor(workspace: string, { varFile = [] }: AnyMigrationOptions): string[] {
  return varFile.map((path) => path.replaceAll('{workspace}', workspace));
}

function templatesIn(assignments: string[] = []): Map<string, number> {
  const entries = assignments.map((assignment) => {
    const [, name, id] = /^(.+)=([1-9]\d{2,8})$/.exec(assignment.trim()) ?? [];
    if (!name) throw new InputError(`--template ${assignment} is not NAME=ID, with an id from 100 up.`);
    return [name, Number(id)] as const;
  });
  return new Map(entries);
}

async function load(
  dir: string,
  workspace: string,
  options: AnyMigrationOptions,
  more: LoadOptions,
): Promise<Configuration> {
  if (!isFolder(dir)) throw new InputError(`${dir} is not a folder.`);
  const { loadConfiguration } = await import('../../hcl/configuration.ts');
  const configuration = await loadConfiguration(dir, {
    ...more,
    workspace,
    vars: options.var,
    varFiles: varFilesFor(workspace, options),
  });
  const { files, jsonFiles } = configuration.root;
  if (files.length + jsonFiles.length === 0) throw new InputError(`${dir} holds no .tf or .tofu file.`);
  return configuration;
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

/** A file of values that Terraform reads only when told to. If it was forgotten here, inputs have their defaults. */
function forgottenVarFile(dir: string | undefined, { varFile = [] }: AnyMigrationOptions): string | undefined {
  const names = dir === undefined || varFile.length > 0 ? [] : readdirSync(dir);
  return names.find((name) => isVarFile(name) && !isLoadedVarFile(name) && !/example|sample/.test(name));
}

/** Reads all that a migration needs, and works it out. Nothing is written. */
export async function loadMigration(
  keeps: Request['keeps'],
  states: OpenedState[],
  dir: string | undefined,
  target: Release,
  options: AnyMigrationOptions,
): Promise<LoadedMigration> {
  const templates = templatesIn(options.template);
  const workspaces: Workspace[] = states.map(({ workspace, store, text }) => ({
    name: workspace,
    state: parseState(text, store.name),
  }));
  if (workspaces.length === 0) workspaces.push({ name: 'default' });
  for (const workspace of dir === undefined ? [] : workspaces) {
    workspace.configuration = await load(dir ?? '', workspace.name, options, {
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
    forgottenVarFile: forgottenVarFile(dir, options),
  };
  const migration = await migrate(request, (workspace, overlay, resourceValues) =>
    load(dir ?? '', workspace, options, { overlay, resourceValues }),
  );
  return { request, migration };
}
