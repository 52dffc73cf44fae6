import { InputError } from '../../util/errors.ts';

/** The lines of one program's output, which may be only some of a file's lines. */
export interface Output {
  name: string;
  /** The Terragrunt unit that printed them. It is empty in a run of only one. */
  unit?: string;
  lines: string[];
  /** Each line's number in the file, where that is not its position. */
  numbers?: number[];
}

export class LineReader {
  private index = 0;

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
    const number = this.output.numbers?.[this.index - 1] ?? this.index;
    return new InputError(
      `Line ${number} of ${this.output.name} ${problem}. Restore it, or lint the output of "terraform show -json PLANFILE".`,
    );
  }
}
