import type { KnownError } from '../known-error.ts';
import { ACCESS } from './access.ts';
import { CRASHES } from './crashes.ts';
import { FILES } from './files.ts';
import { GUESTS } from './guests.ts';
import { STORAGE } from './storage.ts';
import { TERRAFORM_ERRORS } from './terraform.ts';
import { VAGUE } from './vague.ts';

/** The first that matches counts. One message often wraps another, so the vague ones come last. */
export const CATALOGUE: readonly KnownError[] = [
  ...CRASHES,
  ...TERRAFORM_ERRORS,
  ...ACCESS,
  ...FILES,
  ...STORAGE,
  ...GUESTS,
  ...VAGUE,
];
