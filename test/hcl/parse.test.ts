import { readFileSync } from 'node:fs';
import fg from 'fast-glob';
import { beforeAll, describe, expect, it } from 'vitest';
import { locate } from '../../src/hcl/locate.ts';
import { assertValidHcl, initParser, parseExpression, parseFile } from '../../src/hcl/parse.ts';
import { childrenOf } from '../../src/hcl/walk.ts';
import { recording } from '../support/folders.ts';

beforeAll(initParser);

const source = (text, span) => text.slice(span.start, span.end);
const childTexts = (text) => childrenOf(parseExpression(text)).map((child) => source(text, child));

describe('parseExpression', () => {
  it('reads a plain literal as the grammar does', () => {
    const printable = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at));
    const signs = printable.filter((character) => !/["\\]|[b-zB-Z2-9]/.test(character));
    const strings = ['', ...signs, ...signs.flatMap((one) => signs.map((other) => one + other))];
    const texts = [
      ...strings.filter((text) => !/[$%]\{/.test(text)).map((text) => `"${text}"`),
      ...['"1e3 [ * ] /* a */ <<E"', 'true', 'false', 'null', '0', '007', '4096', '9007199254740993'],
    ];
    const { items } = parseFile('main.tf', texts.map((text, at) => `a${at} = ${text}\n`).join('')).body;
    const fromZero = ({ expression }) => ({ ...expression, start: 0, end: expression.end - expression.start });
    expect(texts.map(parseExpression)).toEqual(items.map(fromZero));
  });

  it.each([
    ['a ? b : c ? d : e', ['a', 'b', 'c ? d : e']],
    ['a ? b : c ? d : e ? f : g', ['a', 'b', 'c ? d : e ? f : g']],
    ['(a ? b : c) ? d : e', ['(a ? b : c)', 'd', 'e']],
    ['a.b == c.d[0] && !e.f', ['a.b == c.d[0]', '!e.f']],
    ['a - b - c', ['a - b', 'c']],
    ['-a.b * 1e3', ['-a.b', '1e3']],
    ['a.0[1].b', ['a', '0', '1']],
    ['(a /* x */ + # y\n b).c', ['(a /* x */ + # y\n b)']],
    ['provider::a::b(1, x...)', ['1', 'x']],
    ['{\n  a = b\n  (c) = 1\n}', ['a', 'b', '(c)', '1']],
    ['{ for k, v in m : k => v... if v }', ['m', 'k', 'v', 'v']],
    ['"é😀 ${a} %{ if b }${c}%{ endif }"', ['a', 'b', 'c']],
    ['<<E\nE${a}\nE', ['a']],
  ])('splits %j', (text, children) => {
    expect(childTexts(text)).toEqual(children);
    expect(source(text, parseExpression(text))).toBe(text);
  });

  it('reads a bare key as a string, and one in parentheses as an expression', () => {
    const { entries } = parseExpression('{ a = 1, null = 2, (b) = 3 }');
    expect(entries.map(({ key }) => key.value ?? key.kind)).toEqual(['a', 'null', 'parentheses']);
  });

  it('gives each step its span', () => {
    const text = 'a[ * ].b.*.0[c]';
    expect(parseExpression(text).steps.map((step) => source(text, step))).toEqual(['[ * ]', '.b', '.*', '.0', '[c]']);
  });

  it('keeps the line ends of a heredoc', () => {
    expect(parseExpression('<<-E\r\n  a\r\n\r\n   b\r\n  E').parts[0].value).toBe('a\r\n\r\n b\r\n');
  });

  it.each(['', '1 +', 'a\nb = 1', '"a\nb"', '0x10', '"${}"'])('refuses %j', (text) => {
    expect(() => parseExpression(text)).toThrow(/cannot read the syntax/);
  });
});

describe('parseFile', () => {
  it('reads labels, one-line blocks and comments, with no final line end', () => {
    const text = '# a\nresource /* b */ t "n\\u00e9" { a = 1 } // c\n\nb = 2 # d';
    const [block, attribute] = parseFile('main.tf', text).body.items;
    expect(block).toMatchObject({ type: 'resource', labels: ['t', 'né'], items: [{ name: 'a' }] });
    expect(text.slice(block.bodyStart, block.end)).toBe(' a = 1 }');
    expect(source(text, attribute)).toBe('b = 2');
  });

  it.each(['', '\n', '# only a comment'])('reads %j as empty', (text) => {
    expect(parseFile('main.tf', text).body.items).toEqual([]);
  });

  it.each([
    ['a = 1 b = 2', /^main.tf:1:7: /],
    ['a = 1\na = 2', /^main.tf:2:1: this argument is set twice/],
    ['{ "a": 1 }', /^main.tf:1:1: /],
    [`a = ${'['.repeat(5000)}${']'.repeat(5000)}`, /deeper than the limit of 200/],
    [`a =${' '.repeat(1001)}1`, /^main.tf:1:4: .* the limit of 1000/],
  ])('refuses what HCL refuses, and what is past a limit (%#)', (text, message) => {
    expect(() => parseFile('main.tf', text)).toThrow(message);
  });

  it('gives every recorded argument a span that reads back as the same kind of expression', () => {
    const check = (text, item) =>
      item.kind === 'block'
        ? item.items.forEach((child) => check(text, child))
        : expect(parseExpression(source(text, item.expression)).kind).toBe(item.expression.kind);
    const paths = fg.sync('**/*.tf', { cwd: recording('upgrades'), absolute: true });
    expect(paths.length).toBeGreaterThan(0);
    for (const path of paths) {
      const { text, body } = parseFile(path, readFileSync(path, 'utf8'));
      body.items.forEach((item) => check(text, item));
    }
  });
});

describe('assertValidHcl', () => {
  it('passes valid text', () => expect(assertValidHcl('main.tf', 'a = 1\n')).resolves.toBeUndefined());

  it("names the file and line, in HCL's words", () =>
    expect(assertValidHcl('my vms/main.tf', 'a {\n  b =\n}\n')).rejects.toThrow(
      /^my vms\/main.tf:2:6: Invalid expression; Expected the start/,
    ));
});

it('locates an offset', () => {
  const file = { path: 'main.tf', text: 'ab\r\n\ncd' };
  const places = [0, 3, 4, 6].map((offset) => locate(file, offset)).map(({ line, column }) => `${line}:${column}`);
  expect(places).toEqual(['1:1', '1:4', '2:1', '3:2']);
});
