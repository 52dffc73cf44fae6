import { currentMasker } from '../util/masker.ts';
import { suspectedSecrets } from '../util/secret-shapes.ts';
import { MASK, maskStretches } from '../util/secrets.ts';
import type { KnownError } from './known-error.ts';
import type { LoggedError } from './logged-error.ts';

const MAX_QUOTED = 300;

/** What Terraform and the providers quote of a user's values, which may be a secret in the wrong argument. */
const VALUES = [
  /(?<=cty\.StringVal\()"(?:[^"\\]|\\.)*"?/g,
  /(?<=Error running command ).*/g,
  // The secret of an API token.
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
];

/**
 * As much of an error as it takes to find it in the log, without secrets. The words of an unknown one may be anyone's,
 * so it gets the masks of a comment or a script.
 */
export function quote({ summary, detail }: LoggedError, known: KnownError | undefined): string {
  const isEnough = !detail || summary.startsWith('panic: ') || (known?.pattern.test(summary) && summary.length > 60);
  const whole = isEnough ? summary : `${summary.replace(/[.:]$/, '')}: ${detail}`;
  const withoutValues = VALUES.reduce((text, value) => text.replace(value, MASK), currentMasker().mask(whole));
  const text = known ? withoutValues : maskStretches(withoutValues, suspectedSecrets(withoutValues));
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED).trimEnd()}…` : text;
}
