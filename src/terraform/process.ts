// The only module that starts processes. No shell is involved.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { InputError, messageOf } from '../util/errors.ts';
import { deferringSignals, interruption } from '../util/interruption.ts';

export interface Program {
  /** What messages and next steps call it. */
  name: 'terraform' | 'tofu';
  command: string;
  /** The user's root module. Version managers such as tfenv choose by the folder that a program starts in. */
  cwd: string;
}

/** Terragrunt is started in the same way. */
type Startable = Pick<Program, 'command' | 'cwd'>;

export interface RunOptions {
  /** The scratch folder to work in. */
  dir?: string;
  env?: NodeJS.ProcessEnv;
  input?: Uint8Array;
  /** Ctrl-C does not reach it: cutting off a push could leave a backend locked. */
  mustFinish?: boolean;
}

export interface RunResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** These would add arguments, redirect the run to the real folder's data, or fill its output with logs. */
const NOT_INHERITED = /^TF_(CLI_ARGS.*|DATA_DIR|WORKSPACE|INPUT|LOG.*)$/;
const PROMPT_TIMEOUT_MILLISECONDS = 60_000;
/** Terraform waits for its providers before it stops, and they may wait for a cluster that does not answer. */
const GRACE_MILLISECONDS = 3000;

function start(program: Startable, args: readonly string[], options: RunOptions): ChildProcessWithoutNullStreams {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const child = spawn(program.command, options.dir ? [`-chdir=${options.dir}`, ...args] : args, {
    cwd: program.cwd,
    env: { ...Object.fromEntries(inherited), CHECKPOINT_DISABLE: '1', TF_IN_AUTOMATION: '1', ...options.env },
    // In a group of its own, so that it gets one signal from us and not a second from the terminal: two abort it.
    detached: process.platform !== 'win32',
  });
  // A child that ends early closes its input. Its exit code tells why.
  child.stdin.on('error', () => undefined);
  return child;
}

async function resultOf(program: Startable, child: ChildProcessWithoutNullStreams): Promise<RunResult> {
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
  try {
    const [code] = (await once(child, 'close')) as [number | null];
    return { ok: code === 0, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() };
  } catch (error) {
    throw new InputError(`Cannot run ${program.command}: ${messageOf(error)}.`);
  }
}

/** Also ends what the child has started, such as providers. */
function killGroup(child: ChildProcessWithoutNullStreams): void {
  try {
    if (child.pid !== undefined) process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
  } catch {
    // It has just ended.
  }
}

/** Waits for `awaited`. An interruption meanwhile asks the child to stop, then kills it, and is thrown. */
async function stoppable<Result>(child: ChildProcessWithoutNullStreams, awaited: Promise<Result>): Promise<Result> {
  const signal = interruption();
  let timer: NodeJS.Timeout | undefined;
  function stop(): void {
    child.kill('SIGINT');
    timer = setTimeout(killGroup, GRACE_MILLISECONDS, child);
  }
  signal.addEventListener('abort', stop);
  try {
    const result = await awaited;
    signal.throwIfAborted();
    return result;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}

export function run(program: Startable, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  return deferringSignals(async () => {
    if (!options.mustFinish) interruption().throwIfAborted();
    const child = start(program, args, options);
    child.stdin.end(options.input);
    const ended = resultOf(program, child);
    return options.mustFinish ? ended : stoppable(child, ended);
  });
}

/**
 * Does `work` while the program waits at a prompt. If it ends without asking, `otherwise` gets its result.
 * The program ends when its input closes, which also happens if this process is killed.
 */
export function whilePrompting<Result>(
  program: Program,
  args: readonly string[],
  options: RunOptions,
  { work, otherwise }: { work: () => Promise<Result>; otherwise: (result: RunResult) => Promise<Result> },
): Promise<Result> {
  return deferringSignals(async () => {
    interruption().throwIfAborted();
    const child = start(program, args, options);
    const ended = resultOf(program, child);
    const asked = new Promise<undefined>((resolve) => {
      let printed = '';
      child.stdout.on('data', (chunk: Buffer) => {
        if ((printed += chunk.toString()).includes('Enter a value')) resolve(undefined);
      });
    });
    // A wrapper that holds back the output would otherwise wait for ever.
    const timer = setTimeout(() => child.stdin.end(), PROMPT_TIMEOUT_MILLISECONDS);
    try {
      const early = await stoppable(child, Promise.race([ended, asked])).finally(() => clearTimeout(timer));
      return await (early ? otherwise(early) : work());
    } finally {
      child.stdin.end();
      await ended;
    }
  });
}
