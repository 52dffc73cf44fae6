import { basename } from 'node:path';
import { types } from 'node:util';
import type { OwnClaim, OwnReporter } from '../../rules/own-contract.ts';
import type { Verdict } from '../../rules/verdict.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { maskName } from '../../util/masker.ts';
import { isRecord, type LoadedRule, strayKeyIn } from './validate.ts';

export interface OwnRuling {
  rule: string;
  verdict: Verdict;
  claim: OwnClaim;
}

/** The engine's line for one that a rule was given. */
type LineOf = (given: unknown) => Line | undefined;

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
const isStep = (step: unknown): step is string | number => typeof step === 'string' || Number.isInteger(step);

function validClaim(claim: unknown, lineOf: LineOf | undefined): OwnClaim {
  const { message, help, path, lines } = isRecord(claim) ? claim : ({} as Record<string, unknown>);
  const stray = isRecord(claim) && strayKeyIn(claim, ['message', 'help', 'path', ...(lineOf ? ['lines'] : [])]);
  if (stray) throw new TypeError(stray);
  if (!isText(message) || !isText(help)) throw new TypeError('A finding needs a "message" and a "help", as strings.');
  if (path !== undefined && !(Array.isArray(path) && path.every(isStep)))
    throw new TypeError(`"path" must be a list of names and indexes, such as ['disk', 0, 'size'].`);
  if (lines === undefined) return { message, help, path: path?.slice() };
  const own = Array.isArray(lines) ? lines.map((line) => lineOf?.(line)) : [undefined];
  if (!own.every((line) => line !== undefined)) throw new TypeError('"lines" must be a list of items of change.lines.');
  return { message, help, path: path?.slice(), lines: own };
}

/** The plugin, with the line at which it threw if the stack tells. */
function placeOf(error: unknown, file: string): string {
  const frames = error instanceof Error ? (error.stack?.split('\n') ?? []) : [];
  const frame = frames.find((text) => /^\s+at /.test(text) && text.includes(`${basename(file)}:`));
  return file + (/(:\d+):\d+\)?$/.exec(frame ?? '')?.[1] ?? '');
}

/** What a rule says of one resource. A rule that fails has not passed it, so that ends the run. */
export function rulingsOf(
  { id, file }: LoadedRule,
  address: string,
  check: (report: OwnReporter) => unknown,
  lineOf?: LineOf,
): OwnRuling[] {
  const rulings: OwnRuling[] = [];
  const failure = (cause: string, place = file): InputError =>
    new InputError(`${place}: rule ${id} failed on ${maskName(address)}: ${cause}`);
  const tooLate = 'It must report before it returns, so it cannot use a promise or a timer.';
  let hasReturned = false;
  const take = (verdict: Verdict) => (given: unknown) => {
    if (hasReturned) throw failure(tooLate);
    const claim = validClaim(given, lineOf);
    if (claim.lines?.length !== 0) rulings.push({ rule: id, verdict, claim });
  };

  let result: unknown;
  try {
    result = check({ noise: take('noise'), real: take('real'), hazard: take('hazard') });
  } catch (error) {
    const isEdit = error instanceof TypeError && /read only|not extensible|Cannot delete/.test(error.message);
    const hint = isEdit ? '. What a rule is given is frozen: copy it first.' : '';
    throw failure(messageOf(error) + hint, placeOf(error, file));
  } finally {
    hasReturned = true;
  }
  if (!types.isPromise(result)) return rulings;
  // Its rejection would end the process of a script that has caught this error.
  result.catch(() => undefined);
  throw failure(tooLate);
}
