import { InputError } from '../../util/errors.ts';
import type { Location } from '../../util/location.ts';
import { didYouMean } from '../../util/suggest.ts';
import type { Allowed, Finding } from '../report.ts';
import type { Sameness } from './equality.ts';
import type { PathPattern } from './path-pattern.ts';

export const RULE_LEVELS = ['error', 'warning', 'off'] as const;
export type RuleLevel = (typeof RULE_LEVELS)[number];

/** A user's decision to accept some findings: an entry of the config file, or a comment in HCL. */
export interface Allowance extends Allowed {
  by: 'config' | 'comment';
  rule: string;
  /** What it is for, in words. */
  subject: string;
  location: Location;
  /** Whether a finding of its rule is in its scope. */
  covers(finding: Finding): boolean;
}

/** A user's word that two spellings of an attribute mean the same. */
export interface NoiseEntry extends Sameness {
  type: string;
  path: PathPattern;
  reason: string;
  location: Location;
}

export interface Policy {
  levels: ReadonlyMap<string, RuleLevel>;
  allowances: readonly Allowance[];
  noise?: readonly NoiseEntry[];
}

export interface KnownRules {
  ids: readonly string[];
  /** Plugins were left unread, so any id that is not built in may be one of theirs. */
  skipsOwn?: boolean;
}

/** Each may get a new built-in rule in any release. */
export const RESERVED_PREFIXES = ['core/', 'telmate/', 'bpg/', 'pulumi/', 'telmate-to-bpg/', 'tfpx/'];

export function isOwnRuleId(id: string): boolean {
  return /^[a-z][a-z0-9-]*\/[a-z0-9-]+$/.test(id) && !RESERVED_PREFIXES.some((prefix) => id.startsWith(prefix));
}

export const isSkipped = (id: string, { skipsOwn = false }: KnownRules): boolean => skipsOwn && isOwnRuleId(id);

export function errorAt({ file, line, column }: Location, message: string): InputError {
  return new InputError(`${file}:${line}:${column}: ${message}`);
}

export function checkRuleId(id: string, known: KnownRules, location: Location): string {
  if (known.ids.includes(id) || isSkipped(id, known)) return id;
  throw errorAt(location, `There is no rule ${JSON.stringify(id)}.${didYouMean(id, known.ids) || ' See tfpx rules.'}`);
}

export function checkDate(text: string, location: Location): string {
  // Date rolls 30 February over into March, so only a date that comes back unchanged exists.
  if (new Date(text).toJSON()?.slice(0, 10) === text) return text;
  throw errorAt(location, '"expires" must be a date in the form YYYY-MM-DD.');
}
