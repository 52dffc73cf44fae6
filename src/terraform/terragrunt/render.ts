// What the real Terragrunt says of a unit. tfpx evaluates none of its configuration.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { readText } from '../../files/read.ts';
import { withScratch } from '../../files/scratch.ts';
import { InputError } from '../../util/errors.ts';
import { objectIn, isJsonObject, type Json, jsonIn, type JsonObject, stringIn, textIn } from '../../util/json.ts';
import { currentMasker } from '../../util/masker.ts';
import { runTerragrunt, terragruntFailure } from './command.ts';

/** A rendered value, and the file that gave it. */
export interface Found {
  value: Json;
  file?: string;
}

export interface Rendered {
  inputs: Map<string, Found>;
  /** The `generate` blocks, by label. */
  generate: Map<string, Found>;
  dependencies: JsonObject[];
  /** The names of those that gave mocks for outputs. */
  mocked: string[];
  /** The mock values that may be among the inputs. */
  mocks: Json[];
  /** Why `inputs` could not be worked out. Terragrunt then renders the rest without them. */
  inputsFailure?: InputError;
  terraform: JsonObject;
  remoteState?: JsonObject;
  /** The top-level settings that are not empty, such as `terraform_binary` and `iam_role`. */
  settings: JsonObject;
}

const MOCKED = /^(?:Config (.+) is a dependency of .* mock outputs|Failed to read outputs from (.+?) referenced in )/gm;

/** An absolute path, spelt as the unit's folder `dir` is: in full, or from the working folder. */
export const besideUnit = (dir: string, path: string): string => (isAbsolute(dir) ? path : relative('', path) || '.');

/** The absolute folder of a dependency of the unit in `dir`. Its path may name the file. */
export function folderOf({ config_path: path }: JsonObject, dir: string): string {
  const target = resolve(dir, stringIn(path) ?? '');
  return /\.hcl(\.json)?$/.test(target) ? dirname(target) : target;
}

function mockedAmong(dependencies: JsonObject[], dir: string, log: string): string[] {
  const configs = [...log.matchAll(MOCKED)].map(([, empty, unread]) => resolve(dir, empty ?? unread ?? ''));
  return dependencies
    .filter((dependency) => configs.some((config) => dirname(config) === folderOf(dependency, dir)))
    .flatMap(({ name }) => stringIn(name) ?? []);
}

/** Mocks then fill the gaps in real outputs, and Terragrunt does not say which. */
function mergesMocks({ mock_outputs: mocks, ...settings }: JsonObject): boolean {
  const { mock_outputs_merge_strategy_with_state: strategy, mock_outputs_merge_with_state: merges } = settings;
  return isJsonObject(mocks) && (merges === true || (strategy ?? 'no_merge') !== 'no_merge');
}

function readRendered(document: JsonObject, dir: string): Omit<Rendered, 'mocked' | 'mocks'> {
  function found(entry: Json | undefined): Found {
    const { value = null, metadata } = objectIn(entry);
    const file = textIn(objectIn(metadata).found_in_file);
    return { value, file: file && besideUnit(dir, file) };
  }
  const named = (entries: Json | undefined): Map<string, Found> =>
    new Map(Object.entries(objectIn(entries)).map(([name, entry]) => [name, found(entry)]));
  const values = (all: Map<string, Found>): JsonObject =>
    Object.fromEntries([...all].flatMap(([name, { value }]) => (value ? [[name, value]] : [])));
  const [inputs, terraform] = [named(document.inputs), found(document.terraform)];
  const { remote_state: remoteState, ...settings } = values(named(document));

  // A backend's `key` is the path of its state.
  const { config, encryption } = objectIn(remoteState);
  const secrets = [values(inputs), values(named(document.locals)), settings, { ...objectIn(config), key: null }];
  currentMasker().addNamed([...secrets, encryption ?? null]);
  return {
    inputs,
    generate: named(document.generate),
    dependencies: [...named(document.dependency).values()].map(({ value }) => objectIn(value)),
    terraform: objectIn(terraform.value),
    remoteState: isJsonObject(remoteState) ? remoteState : undefined,
    settings,
  };
}

/** This runs the unit's `run_cmd` calls, and reads the outputs of its dependencies. */
export async function render(dir: string): Promise<Rendered> {
  // To read a dependency, Terragrunt may run init in its cache, and would copy a changed lock file out of it.
  const env = { TF_CLI_ARGS_init: `${process.env.TF_CLI_ARGS_init ?? ''} -input=false -lockfile=readonly` };
  // Not on stdout, where `run_cmd` prints too.
  const [result, document] = await withScratch(async (scratch) => {
    const out = join(scratch.path, 'rendered.json');
    const ran = await runTerragrunt(dir, ['render', '--json', '--with-metadata', '--write', '--out', out], { env });
    return [ran, existsSync(out) ? jsonIn<Json>(readText(out)) : undefined] as const;
  });
  if (!result.ok || !isJsonObject(document)) {
    const isOld = /flag provided but not defined|no command named "render"/.test(result.stderr);
    throw terragruntFailure(`render ${dir}`, result, isOld ? 'tfpx needs Terragrunt 1.0 or later.' : '');
  }
  const rendered = readRendered(document, dir);
  const mocked = mockedAmong(rendered.dependencies, dir, result.stderr);
  const help =
    mocked.length > 0 ? `Run terragrunt output in the dependency ${mocked.join(' and ')}: it must work.` : '';
  const lacksInputs = /^Failed to decode inputs/m.test(result.stderr);
  const inputsFailure = lacksInputs ? terragruntFailure(`work out the inputs of ${dir}`, result, help) : undefined;
  const mocks = rendered.dependencies
    .filter((dependency) => mocked.includes(stringIn(dependency.name) ?? '') || mergesMocks(dependency))
    .map((dependency) => dependency.mock_outputs ?? null);
  return { ...rendered, mocked, mocks, inputsFailure };
}
