type Results<Key, Value> = Pick<Map<Key, Value>, 'get' | 'has'> & { set(key: Key, value: Value): unknown };

/** What `results` holds for `key`, which is computed and kept there the first time. */
export function remembered<Key, Value>(results: Results<Key, Value>, key: Key, compute: (key: Key) => Value): Value {
  const known = results.get(key);
  if (known !== undefined || results.has(key)) return known as Value;
  const value = compute(key);
  results.set(key, value);
  return value;
}

/** Computes once for each object, and keeps the result for as long as the object lives. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const results = new WeakMap<Key, Value>();
  return (key) => remembered(results, key, compute);
}

const MOST_VALUES = 10_000;
const LONGEST_VALUE = 200;

/** The same for names and versions. They outlive the run, so what a user's files say belongs in `perRun`. */
export function oncePerValue<Key extends string, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const results = new Map<Key, Value>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Value;
    if (key.length > LONGEST_VALUE) return compute(key);
    if (results.size > MOST_VALUES) results.clear();
    // A copy, because V8 keeps the whole of a file's text for as long as a slice of it lives.
    return remembered(results, JSON.parse(JSON.stringify(key)) as Key, compute);
  };
}

/** Computes on first use. */
export function once<Value>(compute: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => (result ??= { value: compute() }).value;
}
