import { once, remembered } from './memo.ts';
import { watchReads, type Watched } from './reads.ts';

/** Watching is slow, so it waits until a kind has proved common. */
const FIRST_WATCHED = 8;
/** After the first, each watched run must have been paid for by this many hits. */
const HITS_PER_WATCH = 4;
const MOST_KEPT = 16;

/** Gives the result for an input from that of an earlier run, if it can. */
export type Reuse<Input, Result> = (input: Input) => { result: Result } | undefined;

interface Kind<Input, Result> {
  /** The last to be used comes first. */
  kept: Reuse<Input, Result>[];
  misses: number;
  hits: number;
  watches: number;
}

/**
 * Gives an earlier result again if the input is the same wherever `compute` was seen to read it.
 * Beside its input, `compute` may depend only on what stays the same for as long as the cache lives.
 */
export class ReadCache<Input extends object, Result> {
  private readonly kinds = new Map<string, Kind<Input, Result>>();

  /** `adapt` may make a run serve inputs that do differ where it was read. */
  constructor(
    private readonly compute: (input: Input) => Result,
    private readonly adapt?: (run: Watched<Input, Result>) => Reuse<Input, Result> | undefined,
  ) {}

  /** `name` only narrows the search: it says which inputs are likely to be alike. */
  get(name: string, input: Input): Result {
    const kind = remembered(this.kinds, name, () => ({ kept: [], misses: 0, hits: 0, watches: 0 }));
    const { kept } = kind;
    for (let at = 0; at < kept.length; at++) {
      const reused = kept[at]?.(input);
      if (!reused) continue;
      kind.hits += 1;
      if (at > 0) kept.unshift(...kept.splice(at, 1));
      return reused.result;
    }
    kind.misses += 1;
    // Without hits it tries ever more rarely, in case the watched inputs were the odd ones out.
    const isDue = kind.misses === FIRST_WATCHED * 4 ** kind.watches || kind.hits > HITS_PER_WATCH * kind.watches;
    if (!isDue) return this.compute(input);
    kind.watches += 1;
    const run = watchReads(input, this.compute);
    const adapted = once(() => this.adapt?.(run));
    if (kept.unshift((other) => (run.fits(other) ? run : adapted()?.(other))) > MOST_KEPT) kept.pop();
    return run.result;
  }
}
