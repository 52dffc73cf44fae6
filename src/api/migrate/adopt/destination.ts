import { basename } from 'node:path';
import { cacheHolding } from '../../../files/caches.ts';
import { isFolder, namesIn } from '../../../files/read.ts';
import { type Configuration, loadConfiguration, selectedWorkspace } from '../../../hcl/configuration.ts';
import { isConfigurationFile } from '../../../hcl/file-names.ts';
import type { Place } from '../../../migrate/adopt/adopt.ts';
import { newFile, providerUse, targetFor } from '../../../migrate/adopt/provider.ts';
import { describeReader, writeInCache } from '../../../migrate/engine/checks/shared-files.ts';
import type { Workspace } from '../../../migrate/engine/instances.ts';
import { valuesIn } from '../../../migrate/engine/migrate.ts';
import { type Remark, remarkOf } from '../../../migrate/engine/report.ts';
import { programNameFor } from '../../../terraform/program.ts';
import { findReaders } from '../../../terraform/readers/find-readers.ts';
import { recover } from '../../../terraform/restore.ts';
import { parseState } from '../../../terraform/state/parse.ts';
import { InputError } from '../../../util/errors.ts';
import type { AdoptOptions } from '../../options.ts';
import { openRoot, type Root } from '../root.ts';

export type LoadedWorkspace = Pick<Workspace, 'name' | 'state'> & { configuration: Configuration };

/** The root module that gets the guests. */
export interface Destination {
  root: Root;
  /** The selected one, which may have no state yet. */
  workspace: LoadedWorkspace;
  /** Those of the others that have a state. */
  others: LoadedWorkspace[];
  /** The names of the files that a new one must not take. */
  names: string[];
}

/** Reads a folder, which may be empty. It changes nothing, but undoes a write there that was killed. */
export async function openDestination(dir: string, options: AdoptOptions): Promise<Destination> {
  if (!isFolder(dir)) throw new InputError(`${dir} is not a folder. --dir takes a root module.`);
  await recover(dir, options.onWarning);
  const root = await openRoot(dir, options);
  if (root.unread) throw root.unread;
  const own = namesIn(dir);
  const hasHcl = root.unit !== undefined || own.some(isConfigurationFile);

  async function load(name: string): Promise<LoadedWorkspace> {
    const opened = root.states.find(({ workspace }) => workspace === name);
    const state = opened && parseState(opened.text, opened.store.name);
    const configuration = hasHcl ? await root.load?.(name, { resourceValues: valuesIn(state) }) : undefined;
    return { name, state, configuration: configuration ?? (await loadConfiguration(dir)) };
  }
  const workspace = await load(selectedWorkspace((await root.unit?.workingDir()) ?? dir));
  if (!workspace.state && !root.begin)
    throw new InputError(`The unit ${dir} has no state yet, and would keep it in its cache. Give it a remote_state.`);
  const others: LoadedWorkspace[] = [];
  for (const { workspace: name } of root.states) if (name !== workspace.name) others.push(await load(name));
  const loaded = workspace.configuration.root.files.map(({ path }) => basename(path));
  return { root, workspace, others, names: [...own, ...loaded] };
}

const REGISTRIES = { terraform: 'registry.terraform.io', tofu: 'registry.opentofu.org' };

export function placeIn({ root, workspace, others, names }: Destination, to: string | undefined): Place {
  const [{ dir }, { configuration }] = [root, workspace];
  const target = targetFor(configuration, to);
  const states = [workspace, ...others].flatMap(({ state }) => state ?? []);
  const host = REGISTRIES[programNameFor(root.dir)];
  const provider = providerUse(configuration, states, target, { path: newFile(dir, 'providers', names), host });
  if (root.unit && provider.files.length > 0)
    throw new InputError(
      `The unit ${dir} does not require ${target.provider}/proxmox. Add it to its required_providers, and run init.`,
    );
  return {
    ...{ target, provider, states, module: configuration.root, path: newFile(dir, 'adopted', names) },
    workspace: others.length > 0 ? workspace.name : undefined,
  };
}

/** Whoever calls the folder as a module, or links to an edited file, would get the new blocks without their state. */
export async function checkPlaces({ root, workspace }: Destination, { provider }: Place): Promise<Remark[]> {
  const local = root.program ? [] : root.states.map(({ store }) => store.name);
  const cached = [root.dir, ...local].flatMap((path) => {
    const cache = cacheHolding(path);
    return cache ? [writeInCache(path, cache)] : [];
  });
  const own = root.unit ? [] : workspace.configuration.root.files.map(({ path }) => path);
  const edited = provider.files.filter(({ before }) => before !== undefined).map(({ path }) => path);
  const { readers } = await findReaders(own, [root.dir]);
  const sharing = readers.filter(
    ({ kind, files: read }) =>
      kind !== 'library' && (read.length === own.length || edited.some((it) => read.includes(it))),
  );
  const help = 'Adopt them in a root module that shares no file: name it, or a new folder, with --dir.';
  return [
    ...cached.slice(0, 1),
    ...sharing.map((reader) =>
      remarkOf('core/shared-file', { message: `${describeReader(reader)}, and would get the new blocks too.`, help }),
    ),
  ];
}
