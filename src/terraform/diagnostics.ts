import { withoutColour } from '../util/log-lines.ts';
import { isSecretName, MASK, SecretSet } from '../util/secrets.ts';
import type { RunResult } from './process.ts';

const MAX_LINES = 30;
/** A numbered line of the user's HCL, the values that Terraform prints under it, and a crashed provider's stack. */
const QUOTED_LINE = /^\s*(\d+:|[├│])|^\t|^goroutine /;
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)[^\s/]+@/g;

/** The values of environment variables that are named like secrets, as far as they could appear in a message. */
export function secretsInEnvironment(): SecretSet {
  const secrets = new SecretSet();
  for (const [name, value = ''] of Object.entries(process.env)) {
    if (isSecretName(name) || /_(PASS|TICKET|CONN_STR)$|^TF_ENCRYPTION$/.test(name)) secrets.add(value);
  }
  return secrets;
}

/** The errors of a failed run, indented, without the user's own text and without `secrets`. */
export function errorsOf({ stdout, stderr }: RunResult, secrets: SecretSet = secretsInEnvironment()): string {
  const text = secrets.mask(
    withoutColour(stderr.trim() ? stderr : (/^Error: .*/ms.exec(stdout.toString())?.[0] ?? '')),
  );
  const lines = text
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .split(/\r?\n/)
    .map((line) => line.replace(/^[│╷╵] ?/, '').trimEnd())
    .filter((line) => line !== '' && !QUOTED_LINE.test(line));
  const shown = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), '(more lines left out)'] : lines;
  return shown.map((line) => `  ${line}`).join('\n') || '  (no message)';
}
