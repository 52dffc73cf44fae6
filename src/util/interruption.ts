import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { InputError } from './errors.ts';
import { ownsProcess } from './own-process.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** One Ctrl-C arrives twice under `npx`, which passes it on. Only a later one means "now". */
const REPEAT_MILLISECONDS = 1000;

const controller = new AbortController();
const calls = new AsyncLocalStorage<AbortSignal>();
let depth = 0;
let received: { signal: NodeJS.Signals; time: number } | undefined;

/** Aborted once the user, or the script that made this call, has asked to stop. */
export function interruption(): AbortSignal {
  return calls.getStore() ?? controller.signal;
}

/** Makes `signal` the `interruption` of `work` and of all that it awaits. */
export function abortedBy<Result>(signal: AbortSignal | undefined, work: () => Result): Result {
  signal?.throwIfAborted();
  // A signal of its own, because Node prints a warning once eleven calls listen to the same one.
  return calls.run(AbortSignal.any(signal ? [signal] : []), work);
}

/** For work that must not stop halfway, such as undoing a write. */
export function uninterrupted<Result>(work: () => Result): Result {
  return abortedBy(undefined, work);
}

/** A signal is delivered, and a timer fires, only between two turns of the event loop. */
export async function stopIfInterrupted(): Promise<void> {
  if (depth === 0 && !calls.getStore()) return;
  await setImmediate();
  await setImmediate();
  interruption().throwIfAborted();
}

function stopListening(): void {
  for (const signal of SIGNALS) process.off(signal, onSignal);
}

/** Dying of the signal itself tells a calling shell script to stop too. */
function die(signal: NodeJS.Signals): void {
  stopListening();
  process.kill(process.pid, signal);
}

function onSignal(signal: NodeJS.Signals): void {
  if (received && Date.now() - received.time > REPEAT_MILLISECONDS) return die(signal);
  received ??= { signal, time: Date.now() };
  controller.abort();
}

/**
 * For work that holds a lock, a child process or a scratch folder. A signal then aborts `interruption`, lets the
 * `finally` blocks run, and ends the process afterwards. At any other time it ends the process at once.
 */
export async function deferringSignals<Result>(work: () => Promise<Result>): Promise<Result> {
  if (!ownsProcess()) return work();
  if (depth++ === 0) for (const signal of SIGNALS) process.on(signal, onSignal);
  let hasMessage = false;
  try {
    return await work();
  } catch (error) {
    // Such as an undo that failed. The command ends with that message instead.
    hasMessage = error instanceof InputError;
    throw error;
  } finally {
    if (--depth === 0) {
      if (received && !hasMessage) {
        die(received.signal);
        // A progress spinner listens too, restores the cursor and raises the signal again.
        await setTimeout(REPEAT_MILLISECONDS);
      }
      stopListening();
    }
  }
}
