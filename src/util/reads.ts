import { remembered } from './memo.ts';

type Key = PropertyKey;
type Holder = Record<Key, unknown>;

const isHolder = (value: unknown): value is Holder => typeof value === 'object' && value !== null;

/** What a key gave: a plain value, or what was seen of it in turn. */
interface Read {
  key: Key;
  value: unknown;
  inner: Seen | undefined;
  /** Set if a loose comparison leaves this value to its caller. */
  mark: unknown;
}

type Accepts<Mark> = (mark: Mark, value: unknown) => boolean;
type MarkOf<Mark> = (path: Key[], value: unknown) => Mark | undefined;

/** All that was asked of one object or array. */
class Seen {
  readonly reads: Read[] = [];
  /** The keys that it was asked for and has as its own, unless their values were read. */
  owned: Key[] = [];
  readonly lacking: Key[] = [];
  keys: string[] | undefined = undefined;

  private readonly isArray: boolean;
  /** Whether any read below it has a mark. Unset until the reads are marked. */
  private hasMarks: boolean | undefined = undefined;

  constructor(private readonly holder: Holder) {
    this.isArray = Array.isArray(holder);
  }

  fits(other: unknown, accepts?: Accepts<unknown>): boolean {
    if (other === this.holder && !(accepts && this.hasMarks)) return true;
    if (!isHolder(other) || Array.isArray(other) !== this.isArray) return false;
    const { reads, keys } = this;
    for (let at = 0; at < reads.length; at++) {
      const { key, value, inner, mark } = reads[at] as Read;
      const found = other[key];
      if (inner ? inner.fits(found, accepts) : mark && accepts ? accepts(mark, found) : Object.is(value, found))
        continue;
      // The next input is likely to differ in the same place.
      if (at > 0) reads.unshift(...reads.splice(at, 1));
      return false;
    }
    if (keys) return isSameList(keys, Object.keys(other));
    for (const key of this.owned) if (!Object.hasOwn(other, key)) return false;
    for (const key of this.lacking) if (Object.hasOwn(other, key)) return false;
    return true;
  }

  mark(markOf: MarkOf<unknown>, path: Key[]): boolean {
    if (this.hasMarks !== undefined) return this.hasMarks;
    this.hasMarks = false;
    for (const read of this.reads) {
      const place = [...path, read.key];
      if (!read.inner) read.mark = markOf(place, read.value);
      if (read.inner?.mark(markOf, place) ?? read.mark) this.hasMarks = true;
    }
    return this.hasMarks;
  }

  copy(valueOf: (mark: unknown) => unknown, copies: Map<Seen, Holder>): Holder {
    return remembered(copies, this as Seen, () => {
      const copy = (Array.isArray(this.holder) ? [...this.holder] : { ...this.holder }) as Holder;
      for (const { key, inner, mark } of this.reads) {
        if (inner ?? mark) copy[key] = inner ? inner.copy(valueOf, copies) : valueOf(mark);
      }
      return copy;
    });
  }
}

const isSameList = (one: string[], other: string[]): boolean =>
  one.length === other.length && one.every((key, at) => key === other[at]);

/** The reads of a run, of which some are marked as values that may differ. */
export interface Loosened<Input, Mark> {
  /** As `Watched.fits`, but `accepts` decides on what the other input has in each marked place. */
  fits(other: Input, accepts: Accepts<Mark>): boolean;
  /** The input with other values in the marked places. */
  inputWith(valueOf: (mark: Mark) => unknown): Input;
}

export interface Watched<Input, Result> {
  input: Input;
  result: Result;
  /** Whether another input has the same wherever this one was read. A pure function then gives the same result. */
  fits(other: object): boolean;
  /** Asks `markOf` about each plain value that was read. A run has one set of marks. */
  loosen<Mark extends object>(markOf: MarkOf<Mark>): Loosened<Input, Mark>;
}

/**
 * Runs `compute` on a view of `input` that notes each read, at any depth. The result must hold no part of the view,
 * and the input must stay as it is.
 * If `compute` writes to the input or takes a function from it, there is no telling what it depends on, and nothing fits.
 */
export function watchReads<Input extends object, Result>(
  input: Input,
  compute: (input: Input) => Result,
): Watched<Input, Result> {
  const views = new Map<Holder, { view: Holder; seen: Seen }>();
  let isPlain = true;

  function watch(holder: Holder): { view: Holder; seen: Seen } {
    const isArray = Array.isArray(holder);
    const seen = new Seen(holder);
    const [given, asked] = [new Map<Key, unknown>(), new Map<Key, boolean>()];

    function read(key: Key): unknown {
      const value = holder[key];
      if (typeof value === 'function') {
        // The methods of an array read it through the view.
        if (isArray) return value;
        isPlain = false;
        return value.bind(holder);
      }
      const inner = isHolder(value) ? remembered(views, value, watch) : undefined;
      // An element is found much faster by its number than by its name.
      const index = isArray && typeof key === 'string' && /^(0|[1-9]\d*)$/.test(key) ? Number(key) : key;
      seen.reads.push({ key: index, value: inner ? undefined : value, inner: inner?.seen, mark: undefined });
      if (value !== undefined) seen.owned = seen.owned.filter((owned) => owned !== key);
      return inner ? inner.view : value;
    }

    function ask(key: Key): boolean {
      const isOwned = Object.hasOwn(holder, key);
      if (!isOwned) seen.lacking.push(key);
      else if (given.get(key) === undefined) seen.owned.push(key);
      return isOwned;
    }

    const get = (key: Key): unknown => (isPlain ? remembered(given, key, read) : read(key));
    const owns = (key: Key): boolean => (isPlain ? remembered(asked, key, ask) : ask(key));

    function written(hasWorked: boolean): boolean {
      isPlain = false;
      return hasWorked;
    }

    // The target is a blank, since a proxy may not hide what a frozen target holds.
    const view = new Proxy((isArray ? [] : {}) as Holder, {
      get: (_, key) => get(key),
      has: (_, key) => owns(key) || key in holder,
      ownKeys() {
        seen.keys = Object.keys(holder);
        return isArray ? [...seen.keys, 'length'] : seen.keys;
      },
      getOwnPropertyDescriptor(_, key) {
        if (isArray && key === 'length') return { value: get(key), writable: true };
        // A getter, so that listing the keys does not count as reading their values.
        return owns(key) ? { get: () => get(key), enumerable: true, configurable: true } : undefined;
      },
      set: (_, key, value) => written(Reflect.set(holder, key, value)),
      deleteProperty: (_, key) => written(Reflect.deleteProperty(holder, key)),
    });
    return { view, seen };
  }

  const { view, seen } = remembered(views, input as Holder, watch);
  const result = compute(view as Input);
  return {
    input,
    result,
    fits: (other) => isPlain && seen.fits(other),
    loosen(markOf) {
      seen.mark(markOf, []);
      return {
        fits: (other, accepts) => isPlain && seen.fits(other, accepts as Accepts<unknown>),
        inputWith: (valueOf) => seen.copy(valueOf as (mark: unknown) => unknown, new Map()) as Input,
      };
    },
  };
}
