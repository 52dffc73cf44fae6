import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { attributeOf, blocksOf, gather, remove, setAttribute } from '../../../src/hcl/edit/body.ts';
import { draftFile } from '../../../src/hcl/edit/draft.ts';
import { maskSecrets } from '../../../src/hcl/edit/mask.ts';
import { printFile } from '../../../src/hcl/edit/print.ts';
import { literalText, templateText } from '../../../src/hcl/edit/source-text.ts';
import { evaluate } from '../../../src/hcl/evaluate.ts';
import { initParser, parseExpression, parseFile } from '../../../src/hcl/parse.ts';
import { Masker } from '../../../src/util/masker.ts';
import { recording } from '../../support/folders.ts';

beforeAll(initParser);

function edited(text: string, edit: (block) => void) {
  const file = draftFile(parseFile('main.tf', text));
  edit(blocksOf(file)[0]);
  return printFile(file);
}

test('an edit of nothing keeps every byte, however the file is laid out', () => {
  const texts = fastGlob
    .sync('upgrades/**/*.tf', { cwd: recording(), absolute: true })
    .map((path) => readFileSync(path, 'utf8'));
  const layouts = [
    (text: string) => text.replaceAll('\n', '\r\n'),
    (text: string) => text.trimEnd(),
    (text: string) => text.replace(/^ +/gm, (spaces) => '\t'.repeat(spaces.length / 2)),
    (text: string) => text.replace(/ += /g, '='),
    (text: string) => text.replace(/^([^#\n]*\{)$/gm, '$1 /* a\nb */ // c'),
    (text: string) => `\n\n# header\n${text}\n# footer`,
  ];
  const property = fc.property(fc.constantFrom(...texts), fc.subarray(layouts), (original, changes) => {
    const text = changes.reduceRight((result, change) => change(result), original);
    expect(edited(text, () => {})).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('only the lines that stand with a changed name are aligned again', () => {
  const text = 'a {\n  x=1\n\n  y = 2 # two\n  z = 30 # thirty\n}\n';
  expect(edited(text, (block) => (attributeOf(block, 'y').name = 'long'))).toBe(
    'a {\n  x=1\n\n  long = 2  # two\n  z    = 30 # thirty\n}\n',
  );
});

test('new lines take the tabs and the line ends of the file', () => {
  const text = 'a {\r\n\tx = 1\r\n\ty = 2\r\n}\r\n';
  expect(edited(text, (block) => gather(block, 'b', { x: 'x' }))).toBe(
    'a {\r\n\ty = 2\r\n\r\n\tb {\r\n\t\tx = 1\r\n\t}\r\n}\r\n',
  );
});

test('a one-line block is opened up when it grows', () => {
  expect(edited('a { x = 1 }\n', (block) => setAttribute(block, 'yy', '2'))).toBe('a {\n  x  = 1\n  yy = 2\n}\n');
});

test('a moved heredoc keeps its value', () => {
  const text = 'a {\n  x = <<EOF\n  one\n  EOF\n  y = <<-EOF\n    two\n  EOF\n}\n';
  expect(edited(text, (block) => gather(block, 'b', { x: 'x', y: 'y' }))).toBe(
    'a {\n  b {\n    x = <<EOF\n  one\n  EOF\n    y = <<-EOF\n      two\n    EOF\n  }\n}\n',
  );
});

test('the comments of a deleted attribute stay', () => {
  const text = 'a {\n  x = 1\n  # why\n  y = 2 # beside\n  z = 3\n}\n';
  expect(edited(text, (block) => remove(block, attributeOf(block, 'y')))).toBe(
    'a {\n  x = 1\n  # why\n  # beside\n\n  z = 3\n}\n',
  );
});

test('any text stays text in HCL', () => {
  const tricky = fc
    .array(fc.constantFrom('$', '%', '{', '}', '"', '\\', '\n', '\t', '\u0001', 'é', 'a', ' ', '~', '@'))
    .map((parts) => parts.join(''));
  const property = fc.property(tricky, (text) => {
    expect(evaluate(parseExpression(literalText({ [text]: [text] })), {})).toEqual({ [text]: [text] });
    expect(evaluate(parseExpression(templateText([text, { expression: '"x"' }, text])), {})).toBe(`${text}x${text}`);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test('passwords, keys and sensitive defaults are masked, and line numbers stay', () => {
  const text = [
    'variable "a" {\n  sensitive = true\n  default   = "first-secret"\n}',
    'locals {\n  vms = { a = { cipassword = "second-secret", name = "web" } }\n}',
    'resource "a" "b" {\n  ssh_private_key = <<EOF\nthird-secret\nEOF\n  password = var.x\n}\n',
  ].join('\n');
  const masked = maskSecrets('main.tf', text, new Masker({}));
  expect(masked).not.toContain('-secret');
  expect(masked).toContain('name = "web"');
  expect(masked.split('\n').indexOf('  password = var.x')).toBe(text.split('\n').indexOf('  password = var.x'));
});
