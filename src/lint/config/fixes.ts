import { isDeepStrictEqual } from 'node:util';
import type { ResourceInstance } from '../../hcl/configuration.ts';
import { draftFile, draftsIn } from '../../hcl/edit/draft.ts';
import { printFile } from '../../hcl/edit/print.ts';
import { storedText } from '../../hcl/sources.ts';
import type { Block, SourceFile } from '../../hcl/syntax.ts';
import type { ConfigClaim } from '../../rules/config-contract.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import type { Json } from '../../util/json.ts';
import { remembered } from '../../util/memo.ts';
import { type Edit, editFor, readsInput } from './fix-edits.ts';
import type { Evaluated } from './subject.ts';

export interface FixedFile {
  path: string;
  before: string;
  after: string;
}

/** A value that one instance needs, and that its block takes from an input. */
export interface InputFix {
  instance: ResourceInstance;
  path: AttributePath;
  to: Json;
}

/** What the instances of one block ask for. */
interface Requests {
  file: SourceFile;
  /** How often the block was checked: once for each instance and release. */
  checks: number;
  proposals: Map<string, { edits: Edit[]; count: number }>;
}

/** Two additions to one block may be the same argument. */
function clash(one: Edit, other: Edit): boolean {
  return (one.start < other.end && other.start < one.end) || (one.start === other.start && one.end === other.end);
}

/** Proposals are made whole or not at all. One that clashes with an earlier one is left out. */
function agreedEdits({ proposals, checks }: Requests): Edit[] {
  const agreed: Edit[] = [];
  for (const { edits, count } of proposals.values()) {
    if (count === checks && !edits.some((edit) => agreed.some((other) => clash(edit, other)))) agreed.push(...edits);
  }
  return agreed;
}

/** One block's text serves all its instances, under each release. A fix is made only if all of them ask for it. */
export class AgreedFixes {
  readonly #requests = new Map<Block, Requests>();

  readonly #inputFixes = new Map<ResourceInstance, InputFix[]>();

  constructor(private readonly followsInputs = false) {}

  add({ instance, expanded }: Evaluated, claims: readonly ConfigClaim[]): void {
    const { block, file, remote, written } = instance;
    // Taking an argument out of an override would bring back the one that it hides.
    if (remote || written.length > 1) return;
    const requests = remembered(this.#requests, block, (): Requests => ({ file, checks: 0, proposals: new Map() }));
    requests.checks++;
    if (this.followsInputs)
      this.#addInputFixes(
        instance,
        claims.flatMap(({ fixes: [fix, ...others] = [] }) =>
          fix && others.length === 0 && 'set' in fix && readsInput(fix.set, expanded)
            ? [{ instance, path: fix.set, to: fix.to }]
            : [],
        ),
      );
    const proposed = claims
      .map(({ fixes = [] }) => fixes.map((fix) => editFor(fix, expanded, file.text)))
      .filter((edits): edits is Edit[] => edits.length > 0 && !edits.includes(undefined));
    for (const [key, edits] of new Map(proposed.map((each) => [JSON.stringify(each), each]))) {
      remembered(requests.proposals, key, () => ({ edits, count: 0 })).count++;
    }
  }

  /** An instance is checked once for each release, and all of them must ask for a fix. */
  #addInputFixes(instance: ResourceInstance, fixes: InputFix[]): void {
    const agreed = (this.#inputFixes.get(instance) ?? fixes).filter(({ path, to }) =>
      fixes.some((fix) => isDeepStrictEqual([fix.path, fix.to], [path, to])),
    );
    this.#inputFixes.set(instance, agreed);
  }

  inputFixes(): InputFix[] {
    return [...this.#inputFixes.values()].flat();
  }

  fixedFiles(): FixedFile[] {
    return [...groupBy(this.#requests.values(), ({ file }) => file)].flatMap(([file, blocks]) => {
      const edits = blocks.flatMap(agreedEdits);
      if (edits.length === 0) return [];
      const draft = draftFile(file);
      const draftOf = draftsIn(draft);
      for (const { make } of edits) make(draftOf);
      const after = printFile(draft);
      return after === file.text ? [] : [{ path: file.path, before: storedText(file), after: storedText(file, after) }];
    });
  }
}
