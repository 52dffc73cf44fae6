import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder, namesIn, readText } from '../../files/read.ts';
import type { Configuration } from '../../hcl/configuration.ts';
import { isConfigurationFile } from '../../hcl/file-names.ts';
import type { SourceFile } from '../../hcl/syntax.ts';
import type { PlanContext } from '../../lint/plan/context.ts';
import { LOCK_FILE, lockedProviders } from '../../hcl/lock-file.ts';
import type { Plan } from '../../terraform/plan.ts';
import { proxmoxBlocks } from '../../providers/block-names.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import type { JsonObject } from '../../util/json.ts';
import type { LintOptions, LintPlanOptions } from '../options.ts';

interface LoadedContext extends PlanContext {
  /** The user's own HCL, without downloaded modules. */
  sources?: SourceFile[];
  providerSettings?: () => JsonObject[];
}

type PlanOrigin = Pick<Plan, 'form' | 'files' | 'variables'>;

/** A mistyped path must not pass for a module that has no HCL. */
export function checkPaths({ configDir, varFile = [] }: LintPlanOptions): void {
  if (Array.isArray(configDir)) throw new InputError('Give --config-dir once.');
  if (configDir !== undefined && !isFolder(configDir))
    throw new InputError(`--config-dir ${configDir} is not a folder.`);
  const missing = varFile.find((path) => !existsSync(path));
  if (missing !== undefined) throw new InputError(`--var-file ${missing} does not exist.`);
}

/** The plan is the authority, so HCL that cannot be read costs only what it would have added. */
async function tryConfiguration(
  plan: PlanOrigin,
  folder: string,
  options: LintOptions,
): Promise<Configuration | undefined> {
  const { loadConfiguration } = await import('../../hcl/configuration.ts');
  try {
    return await loadConfiguration(folder, {
      overlay: plan.files && new Map([...plan.files].map(([path, text]) => [join(folder, path), text])),
      overlayOnly: plan.files !== undefined,
      blocks: proxmoxBlocks,
      variables: plan.variables,
      vars: options.var,
      varFiles: options.varFile,
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    options.onWarning?.(`going on without the HCL, so findings have no file or line. ${messageOf(error)}`);
    return undefined;
  }
}

/** What the root module in `folder` tells about a plan. A binary plan brings its own files. */
export async function loadPlanContext(
  plan: PlanOrigin,
  folder: string,
  options: LintOptions = {},
): Promise<LoadedContext> {
  if (plan.form === 'pulumi') return {};
  const lockFile = join(folder, LOCK_FILE);
  const locked = lockedProviders(plan.files?.get(LOCK_FILE) ?? (existsSync(lockFile) ? readText(lockFile) : ''));
  const holdsHcl = namesIn(folder).some(isConfigurationFile);
  const configuration = plan.files || holdsHcl ? await tryConfiguration(plan, folder, options) : undefined;
  if (!configuration) return { locked };

  const { constraintsOf, providerSettingsIn, resourceConfigIn } = await import('../../lint/configured.ts');
  return {
    locked,
    constraints: constraintsOf(configuration),
    configOf: (address) => resourceConfigIn(configuration, address),
    sources: configuration.modules.filter(({ remote }) => !remote).flatMap(({ files }) => files),
    providerSettings: () => providerSettingsIn(configuration),
  };
}
