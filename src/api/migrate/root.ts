import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { isFolder } from '../../files/read.ts';
import type { Configuration, LoadOptions } from '../../hcl/configuration.ts';
import { isLoadedVarFile, isVarFile } from '../../hcl/file-names.ts';
import { proxmoxBlocks } from '../../providers/block-names.ts';
import { type OpenedStates, openStates } from '../../terraform/backend/open-states.ts';
import { UnreadUnit, UnsettledBackend } from '../../terraform/backend/unsettled.ts';
import { programNameFor } from '../../terraform/program.ts';
import { needsTerragrunt, noTerragrunt } from '../../terraform/terragrunt/command.ts';
import { isUnit } from '../../terraform/terragrunt/unit-file.ts';
import type { Verification, VerificationRequest } from '../../terraform/verification/plan.ts';
import { InputError } from '../../util/errors.ts';
import type { AnyMigrationOptions } from '../options.ts';
import type { OpenedUnit } from './unit.ts';

/** A root module or a Terragrunt unit, with its states. `dir` is as it was named, and holds the lock file and `.tfpx`. */
export interface Root extends OpenedStates {
  unit?: OpenedUnit;
  /** The absolute folders of the units whose outputs it reads. */
  dependsOn?: string[];
  /** Set if there may be a state that could not be found from here. */
  unread?: UnsettledBackend;
  /** A file of values that Terraform reads only when told to. If it was forgotten here, inputs have their defaults. */
  forgottenVarFile?: string;
  /** Reads the configuration with this root's own inputs. A lone state file has none. */
  load?(workspace: string, options: LoadOptions): Promise<Configuration>;
  /** Plans one workspace's edited state and the edited files in a scratch copy. */
  verify(
    request: Pick<
      VerificationRequest,
      'files' | 'workspace' | 'state' | 'vars' | 'provider' | 'keepsLock' | 'onProgress'
    >,
  ): Promise<Verification>;
  /** The words of the user's own command for this root, such as `terraform -chdir=prod init -upgrade`. */
  command(args: string[]): string[];
}

export const mayHaveState = ({ unread, states }: Root): boolean => unread !== undefined || states.length > 0;

/** Workspaces often have a var file each. */
function inputsOf(
  workspace: string,
  { var: vars, varFile = [] }: AnyMigrationOptions,
): Pick<LoadOptions, 'vars' | 'varFiles'> {
  return { vars, varFiles: varFile.map((path) => path.replaceAll('{workspace}', workspace)) };
}

function forgottenVarFile(dir: string, { varFile = [] }: AnyMigrationOptions): string | undefined {
  const names = varFile.length > 0 || !isFolder(dir) ? [] : readdirSync(dir);
  return names.find((name) => isVarFile(name) && !isLoadedVarFile(name) && !/example|sample/.test(name));
}

async function loadModule(dir: string, options: LoadOptions): Promise<Configuration> {
  if (!isFolder(dir)) throw new InputError(`${dir} is not a folder.`);
  const { loadConfiguration } = await import('../../hcl/configuration.ts');
  const configuration = await loadConfiguration(dir, { ...options, blocks: proxmoxBlocks });
  if (configuration.root.files.length === 0) throw new InputError(`${dir} holds no .tf or .tofu file.`);
  return configuration;
}

/** `path` is a root module, or a state file. `options.configDir` names HCL that is kept elsewhere. */
async function openModule(path: string, options: AnyMigrationOptions): Promise<Root> {
  const opened = await openStates(path).catch((error: unknown) => {
    if (error instanceof UnsettledBackend) return { dir: path, states: [], unread: error };
    throw error;
  });
  const hclDir = options.configDir ?? (isFolder(path) ? path : undefined);
  const dir = hclDir ?? opened.dir;
  return {
    ...opened,
    ...(hclDir !== undefined && {
      forgottenVarFile: forgottenVarFile(dir, options),
      load: (workspace, more) => loadModule(dir, { ...more, workspace, ...inputsOf(workspace, options) }),
    }),
    async verify(request) {
      const { runVerificationPlan } = await import('../../terraform/verification/plan.ts');
      return runVerificationPlan({ ...inputsOf(request.workspace, options), ...request, dir });
    },
    command: (args) => [programNameFor(dir), ...(dir === '.' ? [] : [`-chdir=${dir}`]), ...args],
  };
}

/** Reads the states, and changes nothing. */
export async function openRoot(path: string, options: AnyMigrationOptions): Promise<Root> {
  const dir = options.configDir ?? path;
  if (!needsTerragrunt(dir) && !needsTerragrunt(path)) {
    const root = await openModule(path, options);
    return isUnit(dir) && root.states.length === 0 ? { ...root, unread: new UnreadUnit(noTerragrunt(dir)) } : root;
  }
  if (isFolder(path) && resolve(dir) !== resolve(path)) {
    throw new InputError(
      `A Terragrunt unit names its own HCL and state. Leave out --config-dir, or name a state file.`,
    );
  }
  const { openUnit } = await import('./unit.ts');
  return openUnit(
    dir,
    (workspace) => inputsOf(workspace, options),
    isFolder(path) ? undefined : await openStates(path),
  );
}
