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

/** Two removals may share a blank line. Two additions in one place may be the same argument. */
function clash(one: TextEdit, other: TextEdit): boolean {
  if (one.text === '' && other.text === '') return false;
  return (one.start < other.end && other.start < one.end) || (one.start === other.start && one.end === other.end);
}

/** Proposals are made whole or not at all. One that clashes with an earlier one is left out. */
function agreedEdits({ proposals, voters }: Poll): TextEdit[] {
  const agreed: TextEdit[] = [];
  for (const { edits, votes } of proposals.values()) {
    if (votes === voters && !edits.some((edit) => agreed.some((other) => clash(edit, other)))) agreed.push(...edits);
  }
  return agreed;
}

function applyEdits(text: string, edits: TextEdit[]): string {
  let [result, copied] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = Math.max(copied, edit.end);
  }
  return result + text.slice(copied);
}

/** One block's text serves all its instances, under each release. A fix is made only if all of them ask for it. */
export class AgreedFixes {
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
      const after = applyEdits(text, polls.flatMap(agreedEdits));
      return after === text ? [] : [{ path, before: text, after }];
    });
  }
}
