import { InputError } from '../util/errors.ts';

/** No argument can hold it. */
const SHIELD = '\0';

/**
 * yargs drops a lone `-`, an empty string and all that follows `--`, and takes a last `help` for the flag.
 * Behind a shield, each is an ordinary word, which a command takes or yargs refuses.
 */
export function shielded(args: readonly string[]): string[] {
  if (args[0] === '--get-yargs-completions') return [...args];
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.flatMap((arg, index) => {
    if (index === end) return [];
    return index > end || arg === '-' || arg === '' || (arg === 'help' && index > 0) ? SHIELD + arg : arg;
  });
}

export function unshielded(text: string): string {
  return text.replaceAll(SHIELD, '');
}

/** Gives the parsed options their real values. An empty one is nearly always a shell variable that is not set. */
export function restoreArguments(options: Record<string, unknown>): void {
  for (const [name, given] of Object.entries(options)) {
    const restore = (value: unknown): unknown => {
      if (typeof value !== 'string') return value;
      // `--allow` reports a value that names nothing.
      if (unshielded(value) !== '' || name === 'allow') return unshielded(value);
      throw new InputError(`An argument is empty${name === '_' ? '' : ` (${name})`}. Is a shell variable not set?`);
    };
    options[name] = Array.isArray(given) ? given.map(restore) : restore(given);
  }
}

/** yargs takes the positional of `usage` as a flag too, and drops the flag's value if it gets both. */
export function refuseDroppedFlag(usage: string, options: Record<string, unknown>, args: readonly string[]): void {
  const name = /[[<](\w+)/.exec(usage)?.[1];
  if (name === undefined) return;
  const kept = [options[name]].flat();
  for (const [index, arg] of args.entries()) {
    const [flag, value = args[index + 1]] = arg.split(/=(.*)/s);
    if (flag === `--${name}` && !kept.includes(value)) throw new InputError(`Leave out --${name}: tfpx ${usage}`);
  }
}
