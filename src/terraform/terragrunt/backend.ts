import { basename, join } from 'node:path';
import { readText } from '../../files/read.ts';
import { type Scratch, withScratch } from '../../files/scratch.ts';
import { literalText } from '../../hcl/edit/source-text.ts';
import { InputError } from '../../util/errors.ts';
import { objectIn, type JsonObject, textIn } from '../../util/json.ts';
import { writeBackendOnly } from '../backend/backend-only.ts';
import { RemoteBackend } from '../backend/remote-backend.ts';
import { initialisedBackend, pointerPathOf } from '../backend/settings.ts';
import type { Program, RunOptions, RunResult } from '../process.ts';
import { runTerragrunt, terragruntFailure } from './command.ts';
import { extraArguments, programOf } from './invocation.ts';
import { loadRendered, readUnit, type Unit } from './unit.ts';

const argumentsText = (values: JsonObject): string =>
  Object.entries(values)
    .flatMap(([name, value]) => (value === null ? [] : `${name} = ${literalText(value)}\n`))
    .join('');

/** Of a unit, only what leads to its state. So no hook runs, no provider is installed and no lock file is copied. */
function backendUnit({ rendered: { remoteState, settings, inputs } }: Unit, program: Program): string {
  const roles = Object.entries(settings).filter(([name]) => name.startsWith('iam_'));
  // OpenTofu evaluates variables in a backend and in its encryption.
  const given = program.name === 'tofu' ? [...inputs].map(([name, { value }]) => [name, value] as const) : [];
  const top = argumentsText({ ...Object.fromEntries(roles), inputs: Object.fromEntries(given) });
  return remoteState ? `${top}remote_state {\n${argumentsText(remoteState)}}\n` : top;
}

/** A unit's state, reached by Terragrunt in a stand-in for the unit. */
export class UnitBackend extends RemoteBackend {
  /** What `init` recorded, for later runs. */
  #pointer?: string;

  constructor(
    dir: string,
    private unit?: Unit,
  ) {
    super(dir);
  }

  override get program(): Program {
    if (!this.unit) throw new Error(`${this.dir} has not been read yet.`);
    return programOf(this.unit);
  }

  async #standIn(scratch: Scratch, unit: Unit): Promise<string> {
    // Below the unit's own folder, where a version manager finds the same files.
    const dir = scratch.makeFolder(scratch.enter(unit.dir));
    writeBackendOnly(scratch, await loadRendered(unit), dir, this.program);
    const { path, if_exists: ifExists } = objectIn(unit.rendered.remoteState?.generate);
    if (textIn(path) && ifExists !== 'skip') scratch.remove(join(dir, basename(textIn(path) ?? '')));
    scratch.write(join(dir, 'terragrunt.hcl'), backendUnit(unit, this.program));
    return dir;
  }

  protected override async run(args: string[], options: RunOptions): Promise<RunResult> {
    const unit = (this.unit ??= await readUnit(this.dir));
    if (unit.rendered.remoteState?.disable_init === true) {
      throw new InputError(`The remote_state of ${this.dir} has disable_init set, so its state cannot be reached.`);
    }
    return withScratch(async (scratch) => {
      const [dir, dataDir] = [await this.#standIn(scratch, unit), scratch.makeFolder(scratch.path)];
      const init = extraArguments(unit, 'init');
      const env = {
        ...init.env,
        ...extraArguments(unit, 'state').env,
        TG_TF_PATH: this.program.command,
        TG_DOWNLOAD_DIR: join(scratch.path, 'cache'),
        TG_NO_AUTO_INIT: 'true',
        TG_PROVIDER_CACHE: undefined,
        TF_DATA_DIR: dataDir,
      };
      if (this.#pointer === undefined) {
        // It goes on to look for the state's providers, and finds none. By then the backend is recorded.
        const flags = ['-input=false', '-no-color', `-plugin-dir=${scratch.makeFolder(scratch.path)}`];
        const configs = init.args.filter((flag) => flag.startsWith('-backend-config='));
        const result = await runTerragrunt(unit.dir, ['run', '--', 'init', ...flags, ...configs], {
          dir,
          env,
          mustFinish: options.mustFinish,
        });
        if (!initialisedBackend(dataDir)) throw terragruntFailure(`reach the backend of ${unit.dir}`, result);
        this.#pointer = readText(pointerPathOf(dataDir));
      }
      scratch.write(pointerPathOf(dataDir), this.#pointer);
      return runTerragrunt(unit.dir, ['run', '--', ...args], { ...options, dir, env: { ...env, ...options.env } });
    });
  }
}
