import type { Block, SourceFile } from '../../hcl/syntax.ts';
import type { ConfigClaim } from '../../rules/config-contract.ts';
import { groupBy } from '../../util/group.ts';
import { editFor, type TextEdit } from './fix-edits.ts';
import type { Evaluated } from './subject.ts';

export interface FixedFile {
  path: string;
  before: string;
  after: string;
}

interface Poll {
  file: SourceFile;
  voters: number;
  proposals: Map<string, { edits: TextEdit[]; votes: number }>;
}

function applyEdits(text: string, proposals: TextEdit[][]): string {
  const accepted: TextEdit[] = [];
  // Proposals are whole or nothing. One that touches another's text waits for the next run.
  const clashes = (edit: TextEdit): boolean => accepted.some(({ start, end }) => edit.start < end && start < edit.end);
  for (const edits of proposals) if (!edits.some(clashes)) accepted.push(...edits);
  let [result, copied] = ['', 0];
  for (const edit of accepted.sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** One block's text serves all its instances, under each release. A fix is made only if all of them ask for it. */
export class FixBallot {
  readonly #polls = new Map<Block, Poll>();

  vote({ instance, expanded }: Evaluated, claims: readonly ConfigClaim[]): void {
    const { block, file, remote, written } = instance;
    // Taking an argument out of an override would bring back the one that it hides.
    if (remote || written.length > 1) return;
    const poll: Poll = this.#polls.get(block) ?? { file, voters: 0, proposals: new Map() };
    this.#polls.set(block, poll);
    poll.voters++;
    const proposed = claims
      .map(({ fixes = [] }) => fixes.map((fix) => editFor(fix, expanded, file.text)))
      .filter((edits): edits is TextEdit[] => edits.length > 0 && !edits.includes(undefined));
    for (const [key, edits] of new Map(proposed.map((each) => [JSON.stringify(each), each]))) {
      poll.proposals.set(key, { edits, votes: (poll.proposals.get(key)?.votes ?? 0) + 1 });
    }
  }

  fixedFiles(): FixedFile[] {
    return [...groupBy(this.#polls.values(), ({ file }) => file)].flatMap(([{ path, text }, polls]) => {
      const agreed = polls.flatMap(({ proposals, voters }) =>
        [...proposals.values()].filter(({ votes }) => votes === voters),
      );
      const after = applyEdits(
        text,
        agreed.map(({ edits }) => edits),
      );
      return after === text ? [] : [{ path, before: text, after }];
    });
  }
}
