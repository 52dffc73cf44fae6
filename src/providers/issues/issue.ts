import type { Impact } from '../../pve/impact.ts';
import type { Action } from '../../terraform/plan.ts';
import type { Span } from '../span.ts';

/** A value, a pattern of text, or a kind of value. `unset` is also "", false, 0 and no blocks. */
export type Shape = boolean | number | RegExp | 'set' | 'unset' | 'not-false' | 'unknown';

/** The lines of a plan that show an issue. */
export interface Symptom {
  /** Dotted, and without indexes. */
  path: RegExp;
  before?: Shape;
  after?: Shape;
  /** Whether the line forces a replacement. */
  forces?: boolean;
  /** Which way a number or a size goes. */
  trend?: 'down' | 'up';
  /** Attributes of the same block that must change too, or must not. */
  beside?: Record<string, 'changed' | 'unchanged'>;
}

/** What else must be true of the resource. Plan text may hide it, and the finding then starts with `clause`. */
export interface Condition {
  /** Dotted, with indexes. `*` is the index in the symptom's path. */
  path: string;
  is: Shape;
  /** Plan text hides blocks and attributes apart. */
  isBlock?: true;
  clause: string;
}

/** Something that a provider does and that its users report. */
export interface Issue {
  name: string;
  /** By the provider's oldest name for them. */
  types: readonly string[];
  releases: Span;
  /** By default, the release after `releases`. Null if that only hides it for a while. */
  fixedIn?: string | null;
  /** The fix, or the source that shows it. */
  link: `https://github.com/${string}`;
  /** Lines of an update or a replacement, or whole actions. */
  plan?: Symptom | readonly Action[];
  /** The argument that foretells it, dotted and with indexes, or `*` for each. */
  hcl?: { path: string; is: Shape; verdict: 'noise' | 'hazard' };
  when?: readonly Condition[];
  /** By default an issue only explains. `noise` takes proof that the provider sends nothing, or the same. */
  verdict?: 'noise' | 'hazard';
  impact?: Impact;
  /** With braces around each of Terraform's terms, and around a version. */
  cause: string;
  /** What to do short of an upgrade. */
  fix: string;
}

export const CLONE: Condition = { path: 'clone', is: 'set', isBlock: true, clause: 'it is a clone' };
export const NO_CLONE: Condition = { path: 'clone', is: 'unset', isBlock: true, clause: 'it is no clone' };

/** A line that takes a value away, or brings one. */
export const removed = (path: RegExp): Symptom => ({ path, before: 'set', after: 'unset' });
export const added = (path: RegExp): Symptom => ({ path, before: 'unset', after: 'set' });

export const commitsOf =
  (repository: string) =>
  (hash: string): Issue['link'] =>
    `https://github.com/${repository}/commit/${hash}`;
