/**
 * As `{ ...base, ...more }`, for code that runs for each guest. Where a spread copy gains a key, V8 makes a new layout
 * every time, and all code that reads such objects slows down. Not for keys that a user's files choose freely:
 * `__proto__` would set the prototype.
 */
export const merged = <Base extends object, More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More => Object.assign({}, base, more);
