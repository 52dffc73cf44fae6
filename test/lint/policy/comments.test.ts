import { beforeAll, expect, test } from 'vitest';
import { initParser, parseFile } from '../../../src/hcl/parse.ts';
import { readAllowComments } from '../../../src/lint/policy/comments.ts';
import { finding } from '../../support/reports.ts';

beforeAll(initParser);

const read = (text: string) => readAllowComments(parseFile('main.tf', text), { ids: ['core/tainted'] });
const ALLOW = 'tfpx:allow core/tainted -- Rebuilt -- on purpose';

test.each([
  ['above the block', `# ${ALLOW}\nresource "vm" "web" {\n}\n`],
  ['above other comments', `// ${ALLOW}\n# More.\nresource "vm" "web" {\n}\n`],
  ['after the brace', `resource "vm" "web" { # ${ALLOW}\n  a = 1\n}\n`],
  ['after an attribute', `resource "vm" "web" {\n  a = "#" #${ALLOW}\n}\n`],
  ['in a nested block', `resource "vm" "web" {\n  disk {\n    /* ${ALLOW} */\n  }\n}\n`],
  ['with CRLF', `# ${ALLOW}\r\nresource "vm" "web" {\r\n}\r\n`],
])('reads a comment %s', (_, text) => {
  expect(read(text)).toMatchObject([
    { rule: 'core/tainted', reason: 'Rebuilt -- on purpose', subject: 'core/tainted on resource vm web' },
  ]);
});

test('reads an expiry', () => {
  const [{ expires }] = read('# tfpx:allow core/tainted expires=2030-01-31 -- Meant\nresource "vm" "web" {}\n');
  expect(expires).toBe('2030-01-31');
});

test('covers its own block, and neither its neighbours nor another file', () => {
  const [allowance] = read(`resource "vm" "a" {}\n# ${ALLOW}\nresource "vm" "b" {\n}\nresource "vm" "c" {}\n`);
  const covers = (line: number, file = 'main.tf') => allowance.covers(finding({ location: { file, line, column: 1 } }));
  expect([1, 3, 4, 5].map((line) => covers(line))).toEqual([false, true, true, false]);
  expect(covers(3, 'other.tf')).toBe(false);
  expect(allowance.covers(finding({ location: null }))).toBe(false);
});

test.each([
  ['a string', `resource "vm" "web" {\n  a = "# ${ALLOW}"\n}\n`],
  ['a heredoc', `resource "vm" "web" {\n  a = <<END\n# ${ALLOW}\nEND\n}\n`],
  ['a block that is commented out', `/*\n# ${ALLOW}\nresource "vm" "old" {}\n*/\nresource "vm" "web" {}\n`],
  ['prose about tfpx', '# tfpx: see the wiki\n# Use tfpx:allow here.\nresource "vm" "web" {}\n'],
])('takes nothing from %s', (_, text) => {
  expect(read(text)).toEqual([]);
});

test.each([
  ['# tfpx:allow core/tainted\nresource "vm" "web" {}\n', 'main.tf:1:1: This comment needs a reason.'],
  ['# tfpx:allow core/tainted because\nresource "vm" "web" {}\n', 'not understood'],
  ['# tfpx:ignore core/tainted -- Meant\nresource "vm" "web" {}\n', 'Write it as: # tfpx:allow RULE'],
  ['# tfpx: allow core/tainted -- Meant\nresource "vm" "web" {}\n', 'not understood'],
  ['# tfpx:allow core/taint -- Meant\nresource "vm" "web" {}\n', 'Did you mean "core/tainted"?'],
  ['# tfpx:allow core/tainted expires=soon -- Meant\nresource "vm" "web" {}\n', 'YYYY-MM-DD'],
  [`# ${ALLOW}\n\nresource "vm" "web" {}\n`, 'no empty line between'],
  [`resource "vm" "a" {} # ${ALLOW}\nresource "vm" "b" {}\n`, 'inside a block'],
  [`resource "vm" "a" {}\n# ${ALLOW}\n`, 'inside a block'],
])('refuses %j', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
