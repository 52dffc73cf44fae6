import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, normalize, resolve, sep } from 'node:path';
import { readText } from '../../files/read.ts';
import { isOverride } from '../../hcl/file-names.ts';
import { blocksIn, type Module } from '../../hcl/module.ts';
import { constantOf } from '../../hcl/settings.ts';
import type { Block } from '../../hcl/syntax.ts';
import { attributesOf, blocksOf } from '../../hcl/walk.ts';
import { InputError } from '../../util/errors.ts';
import { isJsonObject, type Json, jsonIn, type JsonObject, objectsIn, stringIn } from '../../util/json.ts';
import { currentMasker } from '../../util/masker.ts';
import { cliArgs, flagsIn } from '../../hcl/cli-args.ts';
import { UnsettledBackend } from './unsettled.ts';

interface Backend {
  type: string;
  /** An argument that is written but not constant is `undefined`. */
  config: JsonObject;
  /** The release that ran `init`. OpenTofu and older releases of Terraform do not record it. */
  initialisedBy?: string;
}

export interface LocalPaths {
  /** The state of the default workspace. */
  path: string;
  workspaceDir: string;
}

export function dataDirOf(dir: string): string {
  return resolve(dir, process.env.TF_DATA_DIR || '.terraform');
}

/** Where `init` records the backend, with the `-backend-config` values that the HCL lacks. */
export function pointerPathOf(dataDir: string): string {
  return join(dataDir, 'terraform.tfstate');
}

export function parseJsonFile(path: string, text: string): JsonObject {
  const value = jsonIn(text);
  if (isJsonObject(value)) return value;
  throw new InputError(`${path} is not a JSON object, so the backend is not known. Fix it, or run init again.`);
}

/** Terraform's JSON syntax takes an object or a list of objects for blocks. */
export function jsonBlocks(value: Json | undefined): JsonObject[] {
  return isJsonObject(value) ? [value] : objectsIn(value);
}

export function initialisedBackend(dataDir: string): Backend | undefined {
  const path = pointerPathOf(dataDir);
  const { backend, terraform_version: version } = existsSync(path) ? parseJsonFile(path, readText(path) || '{}') : {};
  if (!isJsonObject(backend) || typeof backend.type !== 'string' || backend.type === '') return undefined;
  return {
    type: backend.type,
    config: isJsonObject(backend.config) ? backend.config : {},
    initialisedBy: stringIn(version),
  };
}

function backendOf(block: Block): Backend {
  const config = Object.fromEntries(attributesOf(block).map(({ name }) => [name, stringIn(constantOf(block, name))]));
  return { type: block.labels[0] ?? block.type, config };
}

export function declaredBackend(module: Module): Backend | undefined {
  const declared = blocksIn(module, 'terraform').flatMap(({ file, block }) =>
    [...blocksOf(block, 'backend'), ...blocksOf(block, 'cloud')].map((it) => ({ path: file.path, ...backendOf(it) })),
  );
  const overrides = declared.filter(({ path }) => isOverride(path));
  return overrides.sort((left, right) => (left.path < right.path ? -1 : 1)).at(-1) ?? declared[0];
}

/** What Terraform opens for `path` when it runs in `dir`. After a link, `..` goes up from where the link leads. */
function placeOf(dir: string, path: string): string {
  const written = isAbsolute(path) ? path : `${dir}${sep}${path}`;
  const tidy = normalize(written);
  if (!existsSync(written)) return written;
  const real = realpathSync.native(written);
  return existsSync(tidy) && realpathSync.native(tidy) === real ? tidy : real;
}

/** Where a local backend keeps its files, or `undefined` for any other backend. */
export function localPathsOf(module: Module): LocalPaths | undefined {
  const [declared, initialised] = [declaredBackend(module), initialisedBackend(dataDirOf(module.dir))];
  // `key` is the path of the state.
  for (const backend of [declared, initialised]) currentMasker().addNamed({ ...backend?.config, key: null });
  const unsettled = (): Error =>
    new UnsettledBackend(`The backend of ${module.dir} is not initialised as it is written. Run init first.`);
  if (initialised ? initialised.type !== (declared?.type ?? 'local') : declared && declared.type !== 'local') {
    throw unsettled();
  }
  if (declared && declared.type !== 'local') return undefined;

  function setting(name: string, fallback: string): string {
    const [written, recorded] = [stringIn(declared?.config[name]), stringIn(initialised?.config[name])];
    const isExpression = written === undefined && name in (declared?.config ?? {});
    if (initialised ? (written ?? recorded) !== recorded || (!declared && recorded) : isExpression) throw unsettled();
    return written || recorded || fallback;
  }
  const flagged = flagsIn(cliArgs(process.env, 'plan'), ['state']).at(-1)?.value;
  // Terraform tidies the path of a workspace's state before it opens it, and the default one not.
  return {
    path: placeOf(module.dir, flagged || setting('path', 'terraform.tfstate')),
    workspaceDir: placeOf(module.dir, normalize(setting('workspace_dir', 'terraform.tfstate.d'))),
  };
}
