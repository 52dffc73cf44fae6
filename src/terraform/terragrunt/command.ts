import { resolve } from 'node:path';
import which from 'which';
import { namesIn } from '../../files/read.ts';
import { isConfigurationFile } from '../../hcl/file-names.ts';
import { InputError } from '../../util/errors.ts';
import { errorsOf } from '../diagnostics.ts';
import { run, type RunOptions, type RunResult } from '../process.ts';
import { isUnit } from './unit-file.ts';

const OVERRIDE = 'TFPX_TERRAGRUNT';

/** These would aim a run at other units, write reports, empty the cache, answer a prompt or create a bucket. */
const NOT_INHERITED =
  /^(TG|TERRAGRUNT)_(ALL|GRAPH.*|FILTER.*|QUEUE_.*|CONFIG|WORKING_DIR|RENDER_.*|JSON_.*|OUT_DIR|REPORT_.*|LOG_.*|(INPUTS_)?DEBUG|SOURCE_UPDATE|NON_INTERACTIVE|BACKEND_BOOTSTRAP)$/;

const SETTINGS = {
  TG_NO_COLOR: 'true',
  TG_NO_TIPS: 'true',
  TG_LOG_LEVEL: 'warn',
  TG_LOG_CUSTOM_FORMAT: '%msg',
  TG_TF_FORWARD_STDOUT: 'true',
  TG_NO_AUTO_RETRY: 'true',
  // Releases that make a bucket unasked then fail instead.
  TG_BACKEND_REQUIRE_BOOTSTRAP: 'true',
  TG_DISABLE_BUCKET_UPDATE: 'true',
};

export function findTerragrunt(): string | undefined {
  const found = which.sync(process.env[OVERRIDE] || 'terragrunt', { nothrow: true });
  return found ? resolve(found) : undefined;
}

/** Where Terragrunt is not installed, a unit with `.tf` files of its own is still a module that can be converted. */
export const needsTerragrunt = (dir: string): boolean =>
  isUnit(dir) && (findTerragrunt() !== undefined || !namesIn(dir).some(isConfigurationFile));

export const noTerragrunt = (dir: string): string =>
  `${dir} is a Terragrunt unit, and terragrunt is not on PATH. Install it, or name it in ${OVERRIDE}.`;

/** The Terraform or OpenTofu that the environment names. It wins over a unit's `terraform_binary`. */
export function namedBinary(): string | undefined {
  const { TG_TF_PATH, TERRAGRUNT_TFPATH, TFPX_TERRAFORM } = process.env;
  return TG_TF_PATH || TERRAGRUNT_TFPATH || TFPX_TERRAFORM || undefined;
}

/** Runs Terragrunt for the unit in `unitDir`, or for a stand-in of it in `options.dir`. */
export function runTerragrunt(unitDir: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  const command = findTerragrunt();
  if (!command) throw new InputError(noTerragrunt(unitDir));
  const dropped = Object.keys(process.env).filter((name) => NOT_INHERITED.test(name));
  const env = {
    ...Object.fromEntries(dropped.map((name) => [name, undefined])),
    ...SETTINGS,
    TG_TF_PATH: namedBinary(),
    TG_WORKING_DIR: resolve(options.dir ?? unitDir),
    ...options.env,
  };
  return run({ command, cwd: unitDir }, args, { ...options, dir: undefined, env });
}

export function terragruntFailure(action: string, result: RunResult, help: string = ''): InputError {
  // Terragrunt prints the values that a faulty expression refers to, which may come from a vault.
  const stderr = result.stderr.replace(/^(with | {5})\S+ (as|set to) .*/gm, '');
  return new InputError(`terragrunt could not ${action}:\n${errorsOf({ ...result, stderr })}${help && `\n${help}`}`);
}
