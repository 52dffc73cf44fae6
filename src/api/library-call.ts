import { abortedBy, stopIfInterrupted } from '../util/interruption.ts';
import { Masker, withMasker } from '../util/masker.ts';
import { checkOptions, type Kinds } from './check-options.ts';
import type { Abortable } from './options.ts';

/** One call of a script: with checked options, and with secrets and a signal that no other call shares. */
export async function call<Options extends Abortable, Result>(
  name: string,
  command: (options: Options) => Promise<Result>,
  kinds: NoInfer<Kinds<Options>>,
  given: Options,
): Promise<Result> {
  const options = checkOptions(name, kinds, given);
  async function run(): Promise<Result> {
    // The caller goes on first, and may abort before anything is done.
    await stopIfInterrupted();
    try {
      // Exactly what `--format json` prints, and the caller's own: a report shares constants with the next one.
      return JSON.parse(JSON.stringify(await command(options))) as Result;
    } catch (error) {
      // Node's streams wrap the reason in an error of their own.
      if (error instanceof Error && error.name === 'AbortError') options.signal?.throwIfAborted();
      throw error;
    }
  }
  return abortedBy(options.signal, () => withMasker(new Masker(), run));
}
