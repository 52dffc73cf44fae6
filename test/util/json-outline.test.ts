import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_JSON_DEPTH, outlineJson } from '../../src/util/json-outline.ts';

const parse = (bytes: Uint8Array) => JSON.parse(Buffer.from(bytes).toString());

function throughOutline(text: string) {
  const members = outlineJson(Buffer.from(text));
  return members && Object.fromEntries(members.map(({ name, value }) => [parse(name), parse(value)]));
}

function throughParse(text: string) {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' && value && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const documents = fc
  .tuple(
    fc.dictionary(fc.string({ unit: 'grapheme' }), fc.jsonValue({ maxDepth: 3 })),
    fc.constantFrom('', '\t', ' \r'),
  )
  .map(([value, indent]) => JSON.stringify(value, null, indent));

test('agrees with JSON.parse on whole and damaged documents', () => {
  const patches = fc.constantFrom('', ...'{}[]",:\\ \n\0-+.eE019utnx');
  fc.assert(
    fc.property(documents, fc.nat(), fc.nat(2), patches, (whole, offset, removed, patch) => {
      const at = offset % whole.length;
      for (const text of [whole, whole.slice(0, at), whole.slice(0, at) + patch + whole.slice(at + removed)]) {
        const written = Buffer.from(text).toString();
        expect(throughOutline(written)).toEqual(throughParse(written));
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  '01',
  '1.',
  '.1',
  '-',
  '1e',
  '1e+',
  '+1',
  'nul',
  '"\\x"',
  '"\\u12"',
  '"\t"',
  '[1,]',
  '{"a":1,}',
  '[1}',
  '{"a"}',
  '1 2',
])('refuses %s', (value) => {
  expect(outlineJson(Buffer.from(`{"a":${value}}`))).toBeUndefined();
});

test('tells which members hold a number that may be rounded', () => {
  const members = outlineJson(
    Buffer.from('{"a":[9007199254740993],"b":[123456789012345,"9007199254740993"],"c":1e400}'),
  );
  expect(members.map(({ mayRound }) => mayRound)).toEqual([true, false, true]);
});

test('refuses nesting past the limit', () => {
  const nested = (depth: number) => Buffer.from(`{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`);
  expect(outlineJson(nested(MAX_JSON_DEPTH))).toHaveLength(1);
  expect(() => outlineJson(nested(MAX_JSON_DEPTH + 1))).toThrow('limit of 200 levels');
});
