import { printable } from '../report/printable.ts';

export function print(text: string): void {
  process.stdout.write(text);
}

/** One line on stderr. */
export function warn(message: string): void {
  process.stderr.write(`tfpx: ${printable(message)}\n`);
}
