// What yargs uses of `node:assert`, for the bundle.

export function strictEqual(actual, expected, message) {
  if (!Object.is(actual, expected)) throw new Error(message ?? `Expected ${expected}.`);
}

export function notStrictEqual(actual, expected, message) {
  if (Object.is(actual, expected)) throw new Error(message ?? `Did not expect ${expected}.`);
}
