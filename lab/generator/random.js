// Seeded choices: one seed gives one case, on any machine.

export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  // Mulberry32.
  function next() {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  }
  const int = (low, high) => low + Math.floor(next() * (high - low + 1));
  const pick = (...items) => items[int(0, items.length - 1)];
  const chance = (share) => next() < share;
  return {
    int,
    pick,
    chance,
    /** One of `items` in that share of the draws. Otherwise undefined, which leaves the attribute out. */
    maybe: (share, ...items) => (chance(share) ? pick(...items) : undefined),
    other: (current, ...items) => pick(...items.filter((item) => item !== current)),
    some: (count, items) =>
      items
        .map((item) => [next(), item])
        .sort(([a], [b]) => a - b)
        .slice(0, count)
        .map(([, item]) => item),
    /** A key of `weights`, as often as its value says. */
    weighted: (weights) => pick(...Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key))),
  };
}
