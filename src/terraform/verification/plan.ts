import { basename, dirname, join, resolve } from 'node:path';
import { realPathOf } from '../../files/journal.ts';
import { type Scratch, withScratch } from '../../files/scratch.ts';
import { loadConfiguration, type Configuration } from '../../hcl/configuration.ts';
import { LOCK_FILE, lockedProviders, type ProviderVersion } from '../../hcl/lock-file.ts';
import { Sources } from '../../hcl/sources.ts';
import { InputError } from '../../util/errors.ts';
import { initialisedBackend } from '../backend/settings.ts';
import { errorsOf } from '../diagnostics.ts';
import { run, type Program, type RunResult } from '../process.ts';
import { requireProgram } from '../program.ts';
import { pluginDirChoices, takesVariablesEarly, variablesFromEnvironment } from './arguments.ts';
import { copyForVerification } from './copy.ts';

export interface VerificationRequest {
  dir: string;
  /** The edited files. */
  files: readonly { path: string; after: string }[];
  workspace: string;
  /** That workspace's edited state. */
  state: string;
  /** Each is `NAME=VALUE`. */
  vars?: readonly string[];
  /** Relative to the working folder. */
  varFiles?: readonly string[];
  /** The last part of the source of a provider that tfpx has no model of. It is chosen anew, and its schema is read. */
  provider?: string;
  /** Plans with the providers that the lock file names. None is chosen anew. */
  keepsLock?: boolean;
  onProgress?: (step: string) => void;
}

interface VerificationFailure {
  step: 'init' | 'state push' | 'providers schema' | 'plan' | 'show';
  /** The program's errors, as indented lines, with secrets masked. */
  errors: string;
}

export interface Verification {
  program: Program['name'];
  /** What `init` installed. */
  providers: ProviderVersion[];
  /** The `-plugin-dir` flags that it took. */
  pluginDirs: string[];
  /** The output of `show -json`, which holds secrets in clear. */
  json?: string;
  /** The output of `providers schema -json`, if a provider was named. */
  schemas?: string;
  /** The verification stops at the first. */
  failure?: VerificationFailure;
}

/** The last part of the source of the providers that `init` is to choose anew. Empty for none. */
export const renewedBy = ({ provider = 'proxmox', keepsLock }: Omit<VerificationRequest, 'dir'>): string =>
  keepsLock ? '' : provider;

/** An edit reaches every module that links to the edited file. */
async function editedConfiguration(request: VerificationRequest): Promise<[Configuration, Map<string, string>]> {
  const { vars, varFiles } = request;
  const dir = realPathOf(request.dir);
  const byRealPath = new Map(request.files.map(({ path, after }) => [realPathOf(path), after]));
  const { modules } = await loadConfiguration(dir, { overlay: byRealPath, vars, varFiles });
  const edits = new Map(byRealPath);
  for (const { path } of modules.flatMap((module) => module.files)) {
    const text = byRealPath.get(realPathOf(path));
    if (text !== undefined) edits.set(path, text);
  }
  return [await loadConfiguration(dir, { overlay: edits, vars, varFiles }), edits];
}

/** What is planned: a root module, or a Terragrunt unit. */
export interface Subject {
  name: string;
  program: Program;
  /** Where the user's own plan runs. */
  workingDir: string;
  /** Holds the `TF_CLI_ARGS` of that plan. */
  flagsEnv: NodeJS.ProcessEnv;
  /** What it has beyond this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** Makes the stand-in, and returns its folder. */
  copy(scratch: Scratch): string;
}

export async function runVerificationPlan(request: VerificationRequest): Promise<Verification> {
  const program = requireProgram(request.dir, 'verify the upgrade (--no-verify skips that)');
  const [configuration, edits] = await editedConfiguration(request);
  return planInScratch(request, {
    name: request.dir,
    program,
    workingDir: configuration.root.dir,
    flagsEnv: process.env,
    copy: (scratch) => copyForVerification(scratch, configuration, edits, renewedBy(request)),
  });
}

/** Plans the edited HCL and state in a scratch folder. Providers refresh, so the cluster is read but not changed. */
export async function planInScratch(
  request: Omit<VerificationRequest, 'dir'>,
  subject: Subject,
): Promise<Verification> {
  const { workspace, state, vars = [], varFiles = [], onProgress } = request;
  const { program, workingDir: realDir, flagsEnv } = subject;
  const verification: Verification = { program: program.name, providers: [], pluginDirs: [] };

  return withScratch(async (scratch) => {
    const dir = subject.copy(scratch);
    const asEdited = (path: string): string => {
      const edit = request.files.find((file) => realPathOf(file.path) === realPathOf(path));
      const copy = edit ? join(scratch.enter(dirname(resolve(path))), basename(path)) : resolve(path);
      if (edit) scratch.write(copy, edit.after);
      return copy;
    };
    const variables = [
      ...variablesFromEnvironment(realDir, 'plan', flagsEnv).map((flag) =>
        flag.replace(/(?<=^-var-file=).*/s, asEdited),
      ),
      ...varFiles.map((path) => `-var-file=${asEdited(path)}`),
      ...vars.map((it) => `-var=${it}`),
    ];
    const forLoading = [...variablesFromEnvironment(realDir, 'init', flagsEnv), ...variables];
    const early = forLoading.length > 0 && (await takesVariablesEarly(program)) ? forLoading : [];
    async function attempt(
      step: VerificationFailure['step'],
      args: string[],
      input?: Buffer,
    ): Promise<RunResult | undefined> {
      const options = { dir, input, env: { ...subject.env, TF_WORKSPACE: step === 'init' ? undefined : workspace } };
      const result = await run(program, [...step.split(' '), '-no-color', ...args], options);
      if (result.ok) return result;
      verification.failure ??= { step, errors: errorsOf(result).replaceAll(scratch.tree, '') };
      return undefined;
    }

    onProgress?.(`Verifying: ${program.name} init`);
    for (const pluginDirs of pluginDirChoices(realDir, flagsEnv)) {
      if (!(await attempt('init', ['-input=false', ...pluginDirs, ...early]))) continue;
      Object.assign(verification, { pluginDirs, failure: undefined });
      break;
    }
    if (verification.failure) return verification;
    if (initialisedBackend(join(dir, '.terraform'))?.config.path !== '.terraform/default.tfstate') {
      throw new InputError(`The verification plan could not replace the backend of ${subject.name}. Use --no-verify.`);
    }
    verification.providers = lockedProviders(new Sources().read(join(dir, LOCK_FILE)) ?? '');

    const planFile = join(scratch.path, 'plan');
    onProgress?.(`Verifying: ${program.name} plan`);
    // A push finds the workspace's own place, and encrypts the state where the configuration asks for it.
    if (!(await attempt('state push', [...early, '-'], Buffer.from(state)))) return verification;
    if (request.provider !== undefined)
      verification.schemas = (await attempt('providers schema', ['-json', ...early]))?.stdout.toString();
    const shown =
      (await attempt('plan', ['-input=false', '-lock=false', `-out=${planFile}`, ...variables])) &&
      (await attempt('show', ['-json', ...early, planFile]));
    return { ...verification, json: shown?.stdout.toString() };
  });
}
