import type { Location } from '../util/location.ts';
import type { Left } from './leftovers.ts';
import type { LoggedError, Stage } from './logged-error.ts';

/** What holds only for some releases, where the release is not known. */
export interface ReleaseCause {
  releases: string;
  cause: string;
  fix: string;
  fixedIn?: string;
}

/** One error, with its repeats folded in. What only the catalogue can tell is null for an error that it does not know. */
export interface DiagnosedError {
  id: string | null;
  severity: 'error' | 'warning';
  message: string;
  /** The resources that the error itself names. */
  addresses: string[];
  /** The Terragrunt unit. */
  unit?: string;
  stage: Stage | null;
  release: string | null;
  location: Location | null;
  cause: string | null;
  left: { kind: Left['kind']; text: string };
  fix: string | null;
  fixedIn?: string;
  byRelease: ReleaseCause[];
  report?: string;
}

/** What `diagnose` gives, and `--format json` prints. */
export interface Diagnosis {
  formatVersion: 1;
  tool: LoggedError['tool'];
  /** The furthest that any error had come. */
  stage: Stage | null;
  errors: DiagnosedError[];
  /** Counts errors, and no warnings. */
  summary: { known: number; unknown: number };
}

export const knowsAll = ({ summary }: Diagnosis): boolean => summary.known > 0 && summary.unknown === 0;
