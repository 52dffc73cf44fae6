type Results<Key, Value> = Pick<Map<Key, Value>, 'get' | 'has'> & { set(key: Key, value: Value): unknown };

function remembering<Key, Value>(results: Results<Key, Value>, compute: (key: Key) => Value): (key: Key) => Value {
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Value;
    const value = compute(key);
    results.set(key, value);
    return value;
  };
}

/** Computes once for each object, and keeps the result for as long as the object lives. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return remembering(new WeakMap<Key, Value>(), compute);
}

/** The same for keys that are plain values. Each is kept for good, so they must come from a small set. */
export function oncePerValue<Key extends string, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return remembering(new Map<Key, Value>(), compute);
}
