import { remembered } from './memo.ts';
import { watchReads, type Watched } from './reads.ts';

/** Watching is slow, so it waits until a kind has proved common. */
const FIRST_WATCHED = 8;
/** After the first, each watched run must have been paid for by this many hits. */
const HITS_PER_WATCH = 4;
const MOST_KEPT = 16;

interface Kind<Result> {
  /** The last to be used comes first. */
  kept: Watched<Result>[];
  misses: number;
  hits: number;
  watches: number;
}

/**
 * Gives an earlier result again if the input is the same wherever `compute` was seen to read it.
 * Beside its input, `compute` may depend only on what stays the same for as long as the cache lives.
 */
export class ReadCache<Input extends object, Result> {
  private readonly kinds = new Map<string, Kind<Result>>();

  constructor(private readonly compute: (input: Input) => Result) {}

  /** `name` only narrows the search: it says which inputs are likely to be alike. */
  get(name: string, input: Input): Result {
    const kind = remembered(this.kinds, name, () => ({ kept: [], misses: 0, hits: 0, watches: 0 }));
    const at = kind.kept.findIndex((run) => run.fits(input));
    let [run] = at < 0 ? [] : kind.kept.splice(at, 1);
    if (run) kind.hits += 1;
    else {
      kind.misses += 1;
      // Without hits it tries ever more rarely, in case the watched inputs were the odd ones out.
      const isDue = kind.misses === FIRST_WATCHED * 4 ** kind.watches || kind.hits > HITS_PER_WATCH * kind.watches;
      if (!isDue) return this.compute(input);
      kind.watches += 1;
      run = watchReads(input, this.compute);
    }
    if (kind.kept.unshift(run) > MOST_KEPT) kind.kept.pop();
    return run.result;
  }
}
