import { withoutColour } from '../util/log-lines.ts';
import { currentMasker } from '../util/masker.ts';
import type { RunResult } from './process.ts';

const MAX_LINES = 30;
/** A numbered line of the user's HCL, the values that Terraform prints under it, and a crashed provider's stack. */
const QUOTED_LINE = /^\s*(\d+:|[├│])|^\t|^goroutine /;

/** The errors of a failed run, indented, without the user's own text and without secrets. */
export function errorsOf({ stdout, stderr }: RunResult): string {
  const text = currentMasker().mask(
    withoutColour(stderr.trim() ? stderr : (/^Error: .*/ms.exec(stdout.toString())?.[0] ?? '')),
  );
  const lines = text
    .split(/\r?\n/)
    .map((line) => line.replace(/^[│╷╵] ?/, '').trimEnd())
    .filter((line) => line !== '' && !QUOTED_LINE.test(line));
  const shown = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), '(more lines left out)'] : lines;
  return shown.map((line) => `  ${line}`).join('\n') || '  (no message)';
}
