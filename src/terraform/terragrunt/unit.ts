// A unit as Terraform gets to see it: its source, under its own files, under those that it generates.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isFolder } from '../../files/read.ts';
import { type Configuration, loadConfiguration, type LoadOptions } from '../../hcl/configuration.ts';
import type { UnitInputs } from '../../hcl/inputs.ts';
import type { RemoteCall } from '../../hcl/module-tree.ts';
import { initParser } from '../../hcl/parse.ts';
import { Sources } from '../../hcl/sources.ts';
import { InputError } from '../../util/errors.ts';
import { textIn } from '../../util/json.ts';
import { localPathOf } from '../readers/source-pattern.ts';
import { download, workingDirOf } from './cache.ts';
import { type Generated, generatedFiles } from './generated.ts';
import { inputsOf, withoutMocks } from './inputs.ts';
import { environmentOf } from './invocation.ts';
import { pinnedIn, sourceCall } from './remote-source.ts';
import { besideUnit, render, type Rendered } from './render.ts';
import { UnitSources } from './sources.ts';
import { STAND_INS } from './template.ts';
import { unitFileIn } from './unit-file.ts';

export interface Unit {
  dir: string;
  rendered: Rendered;
  /** The root module: a local `source`, a remote one in the cache, or with neither the unit's own folder. */
  moduleDir: string;
  /** Its `source`, if that is downloaded. */
  call?: RemoteCall;
  generated: Generated[];
  /** Where Terragrunt runs it. That need not exist yet. */
  workingDir(): Promise<string>;
}

/** Nothing for a source that is downloaded. Terragrunt also takes a path that does not start with a dot. */
export function localSourceOf(dir: string, { terraform }: Rendered): string | undefined {
  const source = textIn(terraform.source) ?? '.';
  const path = localPathOf(source) ?? (existsSync(join(dir, source)) ? source : undefined);
  return path && besideUnit(dir, resolve(dir, path));
}

/** `rendered` is given by a caller that had to look at it first. */
export async function readUnit(dir: string, rendered?: Rendered): Promise<Unit> {
  const replaced = ['TG_SOURCE', 'TG_SOURCE_MAP', 'TERRAGRUNT_SOURCE', 'TERRAGRUNT_SOURCE_MAP'].find(
    (it) => process.env[it],
  );
  if (replaced)
    throw new InputError(
      `${replaced} replaces the source that ${dir} names. Unset it, and use --module for a checkout.`,
    );
  const known = rendered ?? (await render(dir));
  const local = localSourceOf(dir, known);
  if (local && !isFolder(local)) throw new InputError(`The source of ${dir} is ${local}, which is not a folder.`);
  await initParser();
  const source = textIn(known.terraform.source) ?? '.';
  const place = local === undefined ? await download(dir, known, source) : { moduleDir: local, workingDir: undefined };
  const { moduleDir } = place;
  let asked: Promise<string> | undefined;
  const workingDir = async (): Promise<string> => place.workingDir ?? (asked ??= workingDirOf(dir, known));
  const exists = (name: string): boolean => [dir, moduleDir].some((folder) => existsSync(join(folder, name)));
  const call = local === undefined ? sourceCall(dir, source, moduleDir) : undefined;
  return { dir, rendered: known, moduleDir, call, generated: generatedFiles(dir, known, exists), workingDir };
}

/** The unit with the release that the texts in `overlay` pin it to. */
export async function withPinnedSource(unit: Unit, overlay: ReadonlyMap<string, string>): Promise<Unit> {
  const source = unit.call && pinnedIn(unit.call, overlay);
  if (source === undefined || source === unit.call?.source) return unit;
  return { ...unit, moduleDir: (await download(unit.dir, unit.rendered, source)).moduleDir };
}

/** Once the texts in `overlay` are written. What a mock gave is as Terragrunt rendered it. */
export function editedInputs({ dir, rendered }: Unit, overlay?: ReadonlyMap<string, string>): UnitInputs {
  return inputsOf(besideUnit(dir, resolve(unitFileIn(dir) ?? '')), rendered, new Sources(overlay));
}

async function load(unit: Unit, texts: [string, string][], options: LoadOptions): Promise<Configuration> {
  const { dir, rendered } = unit;
  const moduleDir = options.rootCall?.dir ?? unit.moduleDir;
  const overlay = new Map([...texts, ...(options.overlay ?? [])]);
  const { values, addTo } = editedInputs(unit, overlay);
  const known = [...values].map(
    ([name, { value, place }]) => [name, { value: withoutMocks(value, place?.expression, rendered), place }] as const,
  );
  const layers = { moduleDir, unitDir: besideUnit(dir, resolve(dir)) };
  const sources = new UnitSources(layers, overlay, options.nameOf);
  const all = { ...options, sources, env: environmentOf(unit), inputs: { values: new Map(known), addTo } };
  // Only the modules that it downloads are worth asking for the cache.
  const alone = await loadConfiguration(moduleDir, { ...all, workingDir: dir });
  if (alone.remoteCalls.every((call) => call === options.rootCall)) return alone;
  return loadConfiguration(moduleDir, { ...all, workingDir: await unit.workingDir() });
}

/** With the generated files as Terragrunt writes them. */
export function loadRendered(unit: Unit, options: LoadOptions = {}): Promise<Configuration> {
  return load(
    unit,
    unit.generated.map(({ path, rendered }) => [path, rendered]),
    options,
  );
}

/** With the generated files as a migration can edit them. `options.overlay` may hold those, and files with inputs. */
export function loadUnit(unit: Unit, options: LoadOptions = {}): Promise<Configuration> {
  const { rendered, generated, call } = unit;
  const rootCall = call && { ...call, dir: options.folderOf?.(call) ?? unit.moduleDir };
  const holes = generated.flatMap(({ template }) => template?.stretches ?? []).flatMap((stretch) => stretch.holes);
  const standIns = holes.map(({ name, value }) => [name, withoutMocks(value, undefined, rendered)] as const);
  const names = { [STAND_INS]: Object.fromEntries(standIns) };
  return load(
    unit,
    generated.map(({ path, text }) => [path, text]),
    { ...options, names, rootCall },
  );
}
