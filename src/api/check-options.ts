// What yargs does for the command line. A script in plain JavaScript has no types to stop `verify: "false"`.
import { InputError } from '../util/errors.ts';
import { didYouMean } from '../util/suggest.ts';

export interface Kind<Value> {
  /** Completes "must be". */
  wanted: string;
  accepts: (value: unknown) => value is Value;
  isRequired?: true;
}

/** A kind for each option. The compiler refuses a table that lacks one, or that disagrees with its type. */
export type Kinds<Options> = {
  [Name in keyof Required<Options>]: Kind<NonNullable<Options[Name]>> &
    (undefined extends Options[Name] ? { isRequired?: never } : { isRequired: true });
};

type Optional<Value> = Omit<Kind<Value>, 'isRequired'>;

function kind<Value>(wanted: string, accepts: (value: unknown) => boolean): Optional<Value> {
  return { wanted, accepts: accepts as Kind<Value>['accepts'] };
}

const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';
const isTexts = (value: unknown): value is string[] => Array.isArray(value) && Array.from(value).every(isText);

export const FLAG = kind<boolean>('true or false', (value) => typeof value === 'boolean');
export const TEXT = kind<string>('a string that is not empty', isText);
export const TEXTS = kind<string[]>('an array of strings that are not empty', isTexts);
/** For a list whose absence means "all" or "here": a search that found nothing must not come to mean that. */
export const SOME_TEXTS = kind<string[]>(
  'an array of one or more strings that are not empty',
  (value) => isTexts(value) && value.length > 0,
);
export const TEXT_OR_TEXTS = kind<string | string[]>(
  'a string that is not empty, or an array of them',
  (value) => isText(value) || isTexts(value),
);
export const OBJECT = kind<never>('an object', (value) => typeof value === 'object' && value !== null);
export const SOME_IDS = kind<(number | string)[]>(
  'an array of one or more ids of guests',
  (value) =>
    Array.isArray(value) && value.length > 0 && Array.from(value).every((id) => isText(id) || Number.isInteger(id)),
);
export const LISTENER = kind<() => void>('a function', (value) => typeof value === 'function');
export const SIGNAL = kind<AbortSignal>('an AbortSignal', (value) => value instanceof AbortSignal);

export const required = <Value>(optional: Optional<Value>): Kind<Value> & { isRequired: true } => ({
  ...optional,
  isRequired: true,
});

/** Flags that say how a report is printed or judged. */
const NOT_OPTIONS = new Map([
  ['format', ' The result is the JSON report.'],
  ['failOn', ' Pass the report and the level to fails().'],
  ['noPlugins', ' Use plugins: false.'],
  ['noVerify', ' Use verify: false.'],
]);

/** A copy of `given`, so that the caller may reuse it at once. No message shows a value, which may be a secret. */
export function checkOptions<Options>(command: string, kinds: Kinds<Options>, given: unknown = {}): Options {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw new InputError(`${command}() takes an object of options.`);
  }
  const names = Object.keys(kinds);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const hint = NOT_OPTIONS.get(unknown) ?? (didYouMean(unknown, names) || ` It takes ${names.sort().join(', ')}.`);
    throw new InputError(`${command}() has no option "${unknown}".${hint}`);
  }
  const options = Object.entries<Kind<unknown>>(kinds).flatMap(([name, { wanted, accepts, isRequired }]) => {
    const value = (given as Record<string, unknown>)[name];
    if (value === undefined && !isRequired) return [];
    if (value === undefined) throw new InputError(`${command}() needs the option "${name}": ${wanted}.`);
    if (!accepts(value)) throw new InputError(`The option "${name}" of ${command}() must be ${wanted}.`);
    return [[name, Array.isArray(value) ? value.slice() : value]];
  });
  return Object.fromEntries(options) as Options;
}
