import { InputError } from '../../util/errors.ts';
import type { Location } from '../../util/location.ts';
import { didYouMean } from '../../util/suggest.ts';
import type { Allowed, Finding } from '../report.ts';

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

export interface Policy {
  levels: ReadonlyMap<string, RuleLevel>;
  allowances: readonly Allowance[];
}

export function errorAt({ file, line, column }: Location, message: string): InputError {
  return new InputError(`${file}:${line}:${column}: ${message}`);
}

export function checkRuleId(id: string, ruleIds: readonly string[], location: Location): string {
  if (ruleIds.includes(id)) return id;
  throw errorAt(location, `There is no rule ${JSON.stringify(id)}.${didYouMean(id, ruleIds) || ' See tfpx rules.'}`);
}

export function checkDate(text: string, location: Location): string {
  // Date rolls 30 February over into March, so only a date that comes back unchanged exists.
  if (new Date(text).toJSON()?.slice(0, 10) === text) return text;
  throw errorAt(location, '"expires" must be a date in the form YYYY-MM-DD.');
}
