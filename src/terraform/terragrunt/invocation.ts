// How Terragrunt would start Terraform or OpenTofu for a unit.
import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import which from 'which';
import { cliArgs, flagsIn } from '../../hcl/cli-args.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';
import { Sources } from '../../hcl/sources.ts';
import { InputError } from '../../util/errors.ts';
import { objectIn, stringsIn, textIn } from '../../util/json.ts';
import { currentMasker } from '../../util/masker.ts';
import { shellWord } from '../../util/shell.ts';
import type { Program } from '../process.ts';
import { namedBinary } from './command.ts';
import type { Unit } from './unit.ts';

/** Any other flag, such as `-target` or `-migrate-state`, would spoil a plan or do harm. */
const KEPT_FLAGS = ['var', 'var-file', 'backend-config', 'plugin-dir'];

/** As Terragrunt chooses. But where nothing names one, the lock file tells which of the two has been used. */
export function programOf({ dir, rendered }: Unit): Program {
  const lockFile = new Sources().read(join(dir, LOCK_FILE)) ?? '';
  const [isTofu, isTerraform] = ['opentofu.org', 'terraform.io'].map((it) => lockFile.includes(`"registry.${it}/`));
  const named = namedBinary() ?? textIn(rendered.settings.terraform_binary);
  const candidates = named ? [named] : isTofu ? ['tofu'] : isTerraform ? ['terraform', 'tofu'] : ['tofu', 'terraform'];
  const command = candidates.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!command)
    throw new InputError(
      `${dir} runs ${candidates.join(' or ')}, which is not on PATH. Install it, or name it in TG_TF_PATH.`,
    );
  const name = /tofu/i.test(basename(command)) ? 'tofu' : 'terraform';
  // Terraform silently drops the resources whose provider addresses it cannot read.
  if (isTofu && name !== 'tofu')
    throw new InputError(
      `The lock file of ${dir} is OpenTofu's, and Terragrunt would run ${command}. Set TG_TF_PATH=tofu.`,
    );
  return { name, command: resolve(command), cwd: dir };
}

/** What `TF_CLI_ARGS` and then `extra_arguments` add to a command, with each path made absolute. */
export function extraArguments(
  { dir, moduleDir, rendered }: Unit,
  command: string,
): { args: string[]; env: NodeJS.ProcessEnv } {
  const blocks = Object.values(objectIn(rendered.terraform.extra_arguments))
    .map(objectIn)
    .filter(({ commands }) => stringsIn(commands).includes(command));
  const env = Object.assign({}, ...blocks.map((block) => objectIn(block.env_vars))) as Record<string, string>;
  currentMasker().addNamed(env);
  const words = blocks.flatMap((block) => {
    const optional = stringsIn(block.optional_var_files).filter((path) => existsSync(resolve(dir, path)));
    const varFiles = [...stringsIn(block.required_var_files), ...optional].map((path) => `-var-file=${path}`);
    return [...stringsIn(block.arguments), ...varFiles];
  });
  const args = flagsIn([...cliArgs({ ...process.env, ...env }, command), ...words], KEPT_FLAGS).map(
    ({ name, value }) => {
      const assigned = /^(var|backend-config)$/.test(name) && /^([^=]+)=(.*)/s.exec(value);
      if (assigned && assigned[1] !== 'key') currentMasker().addNamed({ [assigned[1] ?? '']: assigned[2] });
      if (assigned || name === 'var') return `-${name}=${value}`;
      // A relative path starts in the cache, where the unit's files lie over the source's.
      return `-${name}=${resolve(isAbsolute(value) || existsSync(join(dir, value)) ? dir : moduleDir, value)}`;
    },
  );
  return { args, env: Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('TF_CLI_ARGS'))) };
}

/** The environment in which Terraform alone would get all that Terragrunt gives it, but for the inputs. */
export function environmentOf(unit: Unit): NodeJS.ProcessEnv {
  const flags = ['init', 'plan', 'apply'].map(
    (command) => [`TF_CLI_ARGS_${command}`, extraArguments(unit, command).args.map(shellWord).join(' ')] as const,
  );
  return { ...process.env, ...extraArguments(unit, 'plan').env, TF_CLI_ARGS: undefined, ...Object.fromEntries(flags) };
}
