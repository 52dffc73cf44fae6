import { structuredPatch, type StructuredPatchHunk } from 'diff';

/** The time for a diff grows with the square of the lines that change. With more, a file is compared block by block. */
const MOST_EDITS = 2000;
const BLOCK_HEAD = /^(\w+) .*?("[^"\n]*") \{/gm;

/** Where each top-level block starts, by its kind and last label, which outlast a change of type. Twins are left out. */
function blockStarts(text: string): Map<string, number | undefined> {
  const starts = new Map<string, number | undefined>();
  for (const { 1: kind, 2: name, index } of text.matchAll(BLOCK_HEAD))
    starts.set(`${kind} ${name}`, starts.has(`${kind} ${name}`) ? undefined : index);
  return starts;
}

/** Both texts, cut before the blocks that they have in common. */
function sectionsOf(old: string, next: string): [string, string][] {
  const nextStarts = blockStarts(next);
  const sections: [string, string][] = [];
  let [oldAt, nextAt] = [0, 0];
  for (const [block, oldStart] of blockStarts(old)) {
    const nextStart = nextStarts.get(block);
    if (oldStart === undefined || nextStart === undefined || nextStart < nextAt) continue;
    sections.push([old.slice(oldAt, oldStart), next.slice(nextAt, nextStart)]);
    [oldAt, nextAt] = [oldStart, nextStart];
  }
  return [...sections, [old.slice(oldAt), next.slice(nextAt)]];
}

const lineEndsIn = (text: string): number => text.split('\n').length - 1;

/** The hunks of a unified diff of two texts of HCL. */
export function hunksOf(old: string, next: string, context: number): StructuredPatchHunk[] {
  const whole = structuredPatch('', '', old, next, '', '', { context, maxEditLength: MOST_EDITS });
  if (whole) return whole.hunks;
  let [oldLines, newLines] = [0, 0];
  return sectionsOf(old, next).flatMap(([before, after]) => {
    const hunks = structuredPatch('', '', before, after, '', '', { context }).hunks.map((hunk) => ({
      ...hunk,
      oldStart: hunk.oldStart + oldLines,
      newStart: hunk.newStart + newLines,
    }));
    oldLines += lineEndsIn(before);
    newLines += lineEndsIn(after);
    return hunks;
  });
}
