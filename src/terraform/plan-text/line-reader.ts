import { InputError } from '../../util/errors.ts';

/** The lines of one program's output, which may be only some of a file's lines. */
export interface Output {
  name: string;
  /** The Terragrunt unit that printed them. It is empty in a run of only one. */
  unit?: string;
  lines: string[];
  /** Each line's number in the file, where that is not its position. */
  numbers?: number[];
  /** Terragrunt itself reported an error here. */
  failed?: boolean;
  /** 1 for each line that a reader has taken as part of a plan. */
  read?: Uint8Array;
}

/** Records that the lines from `start` up to `end` are accounted for. */
export function markRead(output: Output, start: number, end: number): void {
  (output.read ??= new Uint8Array(output.lines.length)).fill(1, start, end);
}

/** The lines, with an empty one in place of each that a reader has taken. */
export function unreadLines({ lines, read }: Output): string[] {
  return read ? lines.map((line, index) => (read[index] ? '' : line)) : lines;
}

export function lineNumber({ numbers }: Output, index: number): number {
  return numbers?.[index] ?? index + 1;
}

export class LineReader {
  /** Of the next line. */
  index = 0;

  constructor(private readonly output: Output) {}

  next(): string | undefined {
    return this.output.lines[this.index++];
  }

  /** The next line that is not blank, left unread. */
  peek(): string | undefined {
    while (this.output.lines[this.index]?.trim() === '') this.index++;
    return this.output.lines[this.index];
  }

  /** Names the line last read, but does not quote it: it may hold a secret. */
  error(problem: string): InputError {
    const number = lineNumber(this.output, this.index - 1);
    return new InputError(
      `Line ${number} of ${this.output.name} ${problem}. Restore it, or lint the output of "terraform show -json PLANFILE".`,
    );
  }
}
