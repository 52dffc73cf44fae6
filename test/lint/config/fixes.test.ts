import { describe, expect, it } from 'vitest';
import { loadConfiguration } from '../../../src/hcl/configuration.ts';
import { assertValidHcl } from '../../../src/hcl/parse.ts';
import { AgreedFixes } from '../../../src/lint/config/fixes.ts';
import { evaluateInstance } from '../../../src/lint/config/subject.ts';

const resource = (body) => `resource "vm" "a" {\n${body}\n}\n`;

/** Each instance makes the claims that `claimsOf` gives: a list of fixes for each. */
async function fixed(text, claimsOf, others = {}) {
  const overlay = new Map(Object.entries<string>({ 'main.tf': text, ...others }));
  const configuration = await loadConfiguration('.', { overlay, overlayOnly: true, env: {} });
  const agreed = new AgreedFixes();
  for (const instance of configuration.instances()) {
    agreed.add(
      evaluateInstance(instance),
      claimsOf(instance).map((fixes) => ({ message: '', help: '', fixes })),
    );
  }
  const after = agreed.fixedFiles()[0]?.after ?? text;
  await assertValidHcl('main.tf', after);
  return after;
}

describe.each(['\n', '\r\n'])('with the line end %j', (lineEnd) => {
  it.each([
    [{ remove: ['b'] }, '  a   = 1\n  b   = 2\n  c   = 3', '  a = 1\n  c = 3'],
    [{ remove: ['b'] }, '  b = 2 # why\n  c = 3', '  # why\n\n  c = 3'],
    [{ remove: ['d', 0, 'b'] }, '  d { b = 2 }', '  d {}'],
    [{ remove: ['d', 0] }, '  a = 1\n\n  d {\n    b = 0\n  }\n\n  c = 3', '  a = 1\n\n  c = 3'],
    [{ remove: ['d', 0] }, '  a = 1\n\n  d {\n    b = 0\n  }', '  a = 1'],
    [{ remove: ['d', 0] }, '  d {\n  }\n\n  c = 3', '  c = 3'],
    [{ set: ['a'], to: 'x${y}"' }, '\ta\t= "b" // é', '\ta\t= "x$${y}\\"" // é'],
    [{ set: ['a', 1], to: 3 }, '  a = [var.b, 2]', '  a = [var.b, 3]'],
    [{ set: ['b'], to: true }, '  long = 1 # c\n\n  d {}', '  long = 1 # c\n  b    = true\n\n  d {}'],
    [{ set: ['d', 0, 'b'], to: 1 }, '  d { a = 1 }', '  d {\n    a = 1\n    b = 1\n  }'],
    [{ wrap: ['a', 0], in: 'trimspace' }, '  a = [file("k")]', '  a = [trimspace(file("k"))]'],
    [{ wrap: ['a'], in: 'trimspace' }, '  a = <<E\n k\nE', '  a = trimspace(<<E\n k\nE\n  )'],
  ])('makes %j of %j', async (fix, before, after) => {
    const saved = (body) => resource(body).replaceAll('\n', lineEnd);
    expect(await fixed(saved(before), () => [[fix]])).toBe(saved(after));
  });
});

it.each([
  ['a reference', { remove: ['a'] }, 'a = var.b'],
  ['a reference', { set: ['a'], to: 1 }, 'a = "${var.b}G"'],
  ['a file', { set: ['a'], to: 1 }, 'a = file("b")'],
  ['a comment', { remove: ['d', 0] }, 'd {\n# why\n}'],
  ['a comment', { set: ['a'], to: [] }, 'a = [\n1, # why\n]'],
  ['a dynamic block', { remove: ['d', 0, 'a'] }, 'dynamic "d" {\nfor_each = [1, 2]\ncontent { a = 1 }\n}'],
  ['a list that is not written out', { wrap: ['a', 0], in: 'trimspace' }, 'a = split(",", "b")'],

  ['the resource itself', { remove: [] }, 'a = 1'],
])('leaves %s alone: %j', async (_, fix, body) => {
  expect(await fixed(resource(body), () => [[fix]])).toBe(resource(body));
});

it('makes a fix only if every instance asks for it', async () => {
  const text = resource('count = 2\na = 1');
  const claims = [[{ remove: ['a'] }]];
  expect(await fixed(text, ({ address }) => (address.key === 0 ? claims : []))).toBe(text);
  expect(await fixed(text, () => claims)).toBe(resource('count = 2'));
});

it('makes all of a claim or none, and only the first of two that overlap', async () => {
  const text = resource('a = 1\nb = var.b');
  expect(await fixed(text, () => [[{ remove: ['a'] }, { remove: ['b'] }]])).toBe(text);
  expect(await fixed(text, () => [[{ set: ['a'], to: 2 }], [{ remove: ['a'] }]])).toBe(resource('a = 2\nb = var.b'));
});

it('removes neighbours that share a blank line, and adds an argument once', async () => {
  const removals = [[{ remove: ['d', 0] }, { remove: ['d', 1] }]];
  expect(await fixed(resource('d {}\n\nd {}'), () => removals)).toBe('resource "vm" "a" {}\n');
  const additions = [[{ set: ['b'], to: 1 }], [{ set: ['b'], to: 2 }]];
  expect(await fixed(resource('a = 1'), () => additions)).toBe(resource('a = 1\nb = 1'));
});

it('leaves an overridden resource alone', async () => {
  const text = resource('a = 1');
  expect(await fixed(text, () => [[{ remove: ['a'] }]], { 'override.tf': resource('a = 2') })).toBe(text);
});
