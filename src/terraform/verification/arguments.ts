// Of the user's TF_CLI_ARGS*, only variables and plugin folders count. `-target` or `-destroy` would spoil the plan.
import { join, resolve } from 'node:path';
import { Sources } from '../../hcl/sources.ts';
import { InputError } from '../../util/errors.ts';
import { jsonIn, stringsIn } from '../../util/json.ts';
import { dataDirOf } from '../backend/settings.ts';
import { cliArgs, flagsIn } from '../../hcl/cli-args.ts';
import { run, type Program } from '../process.ts';
import { isOlderRelease } from '../version-constraint.ts';

/** From these releases on, a module's `source` may hold variables, and so every command takes them. */
const EARLY_VARIABLES = { terraform: '1.15', tofu: '1.8' };

/** The variables that the user's own `command` gets from the environment when it runs in `dir`. */
export function variablesFromEnvironment(dir: string, command: string, env: NodeJS.ProcessEnv): string[] {
  return flagsIn(cliArgs(env, command), ['var', 'var-file']).map(
    ({ name, value }) => `-${name}=${name === 'var' ? value : resolve(dir, value)}`,
  );
}

export async function takesVariablesEarly(program: Program): Promise<boolean> {
  const [, version] = /^(?:Terraform|OpenTofu) v(\S+)/m.exec((await run(program, ['version'])).stdout.toString()) ?? [];
  return version !== undefined && !isOlderRelease(version, EARLY_VARIABLES[program.name]);
}

function recordedPluginDirs(dir: string): string[] {
  const path = join(dataDirOf(dir), 'plugin_path');
  const folders = jsonIn(new Sources().read(path) ?? '[]');
  if (Array.isArray(folders)) return stringsIn(folders);
  throw new InputError(`${path} is not a JSON list. Delete it, and run init again.`);
}

/** The `-plugin-dir` flags to try `init` with, in turn. What a past `init` recorded outlives its use, and may be stale. */
export function pluginDirChoices(dir: string, env: NodeJS.ProcessEnv): string[][] {
  const flags = (folders: string[]): string[] =>
    folders.filter(Boolean).map((folder) => `-plugin-dir=${resolve(dir, folder)}`);
  const given = flagsIn(cliArgs(env, 'init'), ['plugin-dir']).map(({ value }) => value);
  if (given.length > 0) return [flags(given)];
  const recorded = flags(recordedPluginDirs(dir));
  return recorded.length > 0 ? [recorded, []] : [[]];
}
