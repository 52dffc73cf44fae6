import { applyPatch, structuredPatch } from 'diff';
import { expect, it } from 'vitest';
import { hunksOf } from '../../src/report/hunks.ts';

const block = (type: string, name: string, lines: string[]): string =>
  `resource "${type}" "${name}" {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
const names = (count: number): string[] => Array.from({ length: count }, (_, at) => `vm${at}`);
const oldFile = (all: string[]): string => all.map((name) => block('a', name, ['x = 1', 'y = 2', 'z = 3'])).join('\n');
const newFile = (all: string[]): string => all.map((name) => block('b', name, ['z = 3', 'w = 0', 'x = 1'])).join('\n');

it('is the usual diff for a file with few changes', () => {
  const [old, next] = [oldFile(names(20)), newFile(names(20))];
  expect(hunksOf(old, next, 2)).toEqual(structuredPatch('', '', old, next, '', '', { context: 2 }).hunks);
});

const many = names(600);
it.each([
  ['the same blocks', many],
  ['blocks that come, go, move and repeat', ['new', ...many.slice(2, 50), 'vm0', ...many.slice(60), 'vm70']],
])('leads from a file with many changes to one with %s, each hunk at its own lines', (_, after) => {
  const [old, next] = [oldFile(many), `# Moved\n${newFile(after)}`];
  const hunks = hunksOf(old, next, 2);
  expect(hunks.length).toBeGreaterThan(40);
  expect(applyPatch(old, { ...structuredPatch('', '', '', ''), hunks })).toBe(next);
  const [oldLines, nextLines] = [old.split('\n'), next.split('\n')];
  for (const { lines, oldStart, newStart, ...counts } of hunks) {
    const without = (sign: string): string[] => lines.filter((line) => line[0] !== sign).map((line) => line.slice(1));
    expect(without('+')).toEqual(oldLines.slice(oldStart - 1, oldStart - 1 + counts.oldLines));
    expect(without('-')).toEqual(nextLines.slice(newStart - 1, newStart - 1 + counts.newLines));
  }
});
