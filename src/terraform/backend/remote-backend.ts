import { withScratch } from '../../files/scratch.ts';
import type { Content, Store } from '../../files/store.ts';
import { InputError } from '../../util/errors.ts';
import { errorsOf } from '../diagnostics.ts';
import { run, type Program, type RunOptions, type RunResult } from '../process.ts';
import { requireProgram } from '../program.ts';
import { emptyState, withSerial } from '../state/edit.ts';
import { parseState } from '../state/parse.ts';
import { isOlderRelease } from '../version-constraint.ts';
import { backendOnly } from './backend-only.ts';
import { sameState } from './same-state.ts';
import { dataDirOf, initialisedBackend } from './settings.ts';

/** A pull puts the running release here, whichever wrote the state. */
const releaseIn = (state: string): string => /"terraform_version":\s*"([^"]*)"/.exec(state)?.[1] ?? '';

/** State that only the user's own program can reach: behind a remote backend, or in an encrypted file. */
export class RemoteBackend {
  #program?: Program;

  constructor(readonly dir: string) {}

  get program(): Program {
    return (this.#program ??= requireProgram(this.dir, `reach the state of ${this.dir}`));
  }

  async workspaces(): Promise<string[]> {
    const result = await this.run(['workspace', 'list', '-no-color'], {
      env: { TF_WORKSPACE: process.env.TF_WORKSPACE },
    });
    if (result.ok) return [...result.stdout.toString().matchAll(/^[* ] (\S+)\r?$/gm)].map(([, name = '']) => name);
    if (result.stderr.includes('workspaces not supported')) return ['default'];
    throw this.#failure(`list the workspaces of ${this.dir}`, result);
  }

  storeOf(workspace: string): Store {
    const name = `the state of workspace ${workspace}`;
    return {
      id: { kind: 'workspace', workspace },
      name,
      read: () => this.#pull(workspace, name),
      write: (content, current) => this.#push(workspace, name, content, current),
      same: sameState,
      // A push takes the lock itself. Servers such as GitLab refuse a write under a lock that another process holds.
      whileLocked: (work) => work(),
    };
  }

  /**
   * Gives a workspace an empty state, which Terraform takes for none, unless it has one. The backend may choose the
   * lineage, and cannot be told to forget a state, so a transaction starts from this one and is undone to it.
   */
  async begin(workspace: string): Promise<Buffer> {
    const store = this.storeOf(workspace);
    const found = await store.read();
    if (found) return found;
    const options = { env: { TF_WORKSPACE: workspace }, input: Buffer.from(emptyState()), mustFinish: true };
    const result = await this.run(['state', 'push', '-no-color', '-'], options);
    const begun = result.ok ? await store.read() : undefined;
    if (!begun) throw this.#failure(`create ${store.name}`, result);
    return begun;
  }

  async #pull(workspace: string, name: string): Promise<Content> {
    const result = await this.run(['state', 'pull', '-no-color'], { env: { TF_WORKSPACE: workspace } });
    if (!result.ok) throw this.#failure(`pull ${name}`, result);
    // Warnings and a wrapper's chatter go to stdout too.
    const text = /^\{(?:.*\}|\r?$[^]*?^\})\r?$/m.exec(result.stdout.toString())?.[0] ?? result.stdout.toString();
    if (text.trim() === '') return undefined;
    const { lineage, resources } = parseState(text, name);
    const { initialisedBy = '' } = (this.program.name === 'terraform' && initialisedBackend(dataDirOf(this.dir))) || {};
    const otherwise = ' If that never wrote this state, run init -reconfigure with this one.';
    this.#refuseOlder(releaseIn(text), initialisedBy, `initialised ${this.dir}`, otherwise);
    return lineage === '' && resources.length === 0 ? undefined : Buffer.from(`${text}\n`);
  }

  async #push(workspace: string, name: string, content: Content, current: Content): Promise<void> {
    const [next, stored] = [content, current].map((bytes) => parseState(bytes?.toString() ?? '', name));
    if (!next?.lineage || !stored) throw new InputError(`${name} has no lineage, so a push could overwrite an apply.`);
    this.#refuseOlder(releaseIn(stored.text), releaseIn(next.text), `saved the copy of ${name}`);
    // With exactly the next serial, the push is refused if anyone has applied since `current` was pulled.
    const input = Buffer.from(withSerial(next, stored.serial + 1));
    const options = { env: { TF_WORKSPACE: workspace }, input, mustFinish: true };
    const result = await this.run(['state', 'push', '-no-color', '-'], options);
    if (!result.ok) throw this.#failure(`push ${name}`, result);
  }

  #refuseOlder(running: string, newer: string, deed: string, otherwise: string = ''): void {
    if (!isOlderRelease(running, newer)) return;
    throw new InputError(
      `${this.program.name} ${running} is older than ${newer}, which ${deed}, and would drop the fields that it does not know. Put that release on PATH, or name it in TFPX_TERRAFORM.${otherwise}`,
    );
  }

  protected run(args: string[], options: RunOptions): Promise<RunResult> {
    const { program } = this;
    return withScratch(async (scratch) => {
      const dir = await backendOnly(scratch, this.dir, program);
      return run(program, args, { ...options, dir });
    });
  }

  #failure(action: string, result: RunResult): InputError {
    return new InputError(`${this.program.name} could not ${action}:\n${errorsOf(result)}`);
  }
}
