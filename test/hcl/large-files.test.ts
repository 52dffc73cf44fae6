import { beforeAll, describe, expect, it } from 'vitest';
import { assertValidHcl, initParser, parseExpression, parseFile } from '../../src/hcl/parse.ts';
import { readItems } from '../../src/hcl/parser/body.ts';
import { concreteTree } from '../../src/hcl/parser/concrete-tree.ts';
import { piecesOf } from '../../src/hcl/parser/pieces.ts';
import type { Item } from '../../src/hcl/syntax.ts';
import { assertValidEdit } from '../../src/hcl/valid-edit.ts';
import { messageOf } from '../../src/util/errors.ts';
import { Masker, withMasker } from '../../src/util/masker.ts';

beforeAll(initParser);

/** Long enough that the first `}` in the first column after it is cut at. */
const FILLER = `# ${'é'.repeat(32_000)}\n`;
const GUEST = 'resource "vm" "a" {\n  name = "a-${var.n}"\n  disk {\n    size = 1e3\n  }\n}\n';

const FILES = {
  blocks: `${FILLER}${GUEST}\n${FILLER}${GUEST}${GUEST}`,
  crlf: `${FILLER}${GUEST}\n${GUEST}`.replaceAll('\n', '\r\n'),
  'a cut in a heredoc': `${FILLER}a {\n  b = <<E\n{\n}\nc {\n}\nE\n}\n`,
  'a cut in a comment': `${FILLER}/*\na {\n}\nb {\n}\n*/\n${GUEST}`,
  'a cut in a block': `${FILLER}a {\nb {\n}\nc = 1\n}\n`,
  'a cut in brackets': `${FILLER}a = [for b in {\n}\n# here\n: b]\n`,
  'an argument in two pieces': `${FILLER}a = {\n}\na = 2\n`,
  'labels that differ between pieces': `${FILLER}a "b" {\n}\na "b" "c" {\n}\n`,
  'a fault in the first piece': `a = = 1\n${FILLER}${GUEST}${GUEST}`,
  'a fault in the last piece': `${FILLER}${GUEST}a {\n  b = "c\n}\n`,
  'a fault that only HashiCorp finds': `${FILLER}${GUEST}a {\n  b = 1 +\n  2\n}\n`,
};

function itemsOrFault(read: () => Item[]): Item[] | 'fault' {
  try {
    return read();
  } catch {
    return 'fault';
  }
}

describe.each(Object.entries(FILES))('a large file with %s', (_, text) => {
  it('is parsed as it is in one piece', () => {
    expect(piecesOf(text).length).toBeGreaterThan(1);
    const whole = itemsOrFault(() => readItems(concreteTree(text), text));
    expect(itemsOrFault(() => parseFile('main.tf', text).body.items)).toEqual(whole);
  });

  it('is judged as it is in one piece', async () => {
    const whole = await assertValidHcl('main.tf (as migrated)', text).catch(messageOf);
    expect(await assertValidEdit('main.tf', GUEST, text).catch(messageOf)).toBe(whole);
  });
});

it('names the line of a fault in a later piece', () => {
  expect(() => parseFile('main.tf', `${FILLER}${GUEST}a {\n  b = 1\n  b = 2\n}\n`)).toThrow('main.tf:10:3');
});

it('does not blame an edit for a fault that the file had', async () => {
  await expect(assertValidEdit('main.tf', 'a = 1 +\n2\n', 'b = 1 +\n2\n')).rejects.toThrow(/^main\.tf:1:/);
});

describe('what a run remembers', () => {
  const inRun = <Result>(work: () => Result): Result => withMasker(new Masker({}), work);

  it('is a text of a file, until the run ends', () => {
    const read = (path = 'a.tf', text = GUEST): object => parseFile(path, text).body;
    const first = inRun(() => {
      expect(read()).toBe(read('./a.tf'));
      expect(read('b.tf')).not.toBe(read());
      expect(read('a.tf', GUEST.replace('1e3', '1e4'))).not.toEqual(read());
      return read();
    });
    expect(inRun(read)).not.toBe(first);
  });

  it('changes no expression, and shares none', () => {
    const texts = ['"a"', '"A"', ' "a"', '1', '1.0', '"1"', 'var.a', 'var.a[0]', '"${var.a}"', '<<E\na\nE'];
    const twice = [...texts, ...texts];
    const remembered = inRun(() => twice.map(parseExpression));
    expect(remembered).toEqual(twice.map(parseExpression));
    expect(new Set(remembered).size).toBe(twice.length);
  });
});
