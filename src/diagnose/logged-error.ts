import type { Location } from '../util/location.ts';

export type Stage = 'init' | 'validate' | 'plan' | 'apply' | 'destroy';
export type Operation = 'create' | 'update' | 'delete' | 'read';

/** One error as a log shows it. Nothing in it is masked yet. */
export interface LoggedError {
  tool: 'terraform' | 'pulumi';
  /** A `stall` is an operation that never ends, and an `excerpt` is text that has lost its `Error:`. */
  form: 'error' | 'warning' | 'stall' | 'excerpt';
  summary: string;
  /** On one line, without the user's HCL and values that Terraform quotes. */
  detail: string;
  /** For patterns, and never shown: the functions in a crash's stack trace, or a value that Terraform says is empty. */
  clues?: string;
  /** Only if the error itself names it. */
  address?: string;
  /** The type of the resource that failed. For Pulumi, it is the bpg type behind the token, or else the token. */
  type?: string;
  /** The name of the provider that the error names, with its namespace if it gives one: `telmate/proxmox`. */
  source?: string;
  location?: Location;
  stage?: Stage;
  operation?: Operation;
  /** The run had already destroyed the object that this one was to replace. */
  isReplacement?: boolean;
  /** The Terragrunt unit. */
  unit?: string;
}

/** Longer text is cut before any pattern sees it, so the time grows only with the length of the log. */
export const MAX_MESSAGE = 4000;
export const MAX_MESSAGE_LINES = 80;

export const oneLine = (lines: readonly string[]): string =>
  lines.join(' ').slice(0, MAX_MESSAGE).replace(/\s+/g, ' ').trim();
