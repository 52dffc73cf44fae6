import { structuredPatch } from 'diff';
import { maskSecrets } from '../hcl/edit/mask.ts';
import type { FileChange } from '../migrate/engine/config/edit-config.ts';
import type { Masker } from '../util/masker.ts';

export interface Patch {
  text: string;
  /** `git apply` takes hunks without context only with `--unidiff-zero`. */
  lacksContext: boolean;
  /** A changed line holds a secret, so it does not apply. */
  isMasked: boolean;
}

function diffOf({ path, before, after }: FileChange, context: number): string {
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const lines = structuredPatch(path, path, before, after, '', '', { context }).hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return [`--- a/${path}`, `+++ b/${path}`, ...lines, ''].join('\n');
}

/** A masked line would not match its file, so the context shrinks until it holds no secret. */
function filePatch(file: FileChange, masker: Masker): Patch {
  const [before = '', after = ''] = [file.before, file.after].map((text) => maskSecrets(file.path, text, masker));
  const masked = (context: number): string => masker.mask(diffOf({ ...file, before, after }, context));
  const context = [3, 1, 0].find((lines) => masked(lines) === diffOf(file, lines));
  return { text: masked(context ?? 3), lacksContext: context === 0, isMasked: context === undefined };
}

/** A patch for `git apply`. The paths of `files` count from the top of their repository. */
export function patchOf(files: readonly FileChange[], masker: Masker): Patch {
  const patches = files.map((file) => filePatch(file, masker));
  return {
    text: patches.map(({ text }) => text).join(''),
    lacksContext: patches.some(({ lacksContext }) => lacksContext),
    isMasked: patches.some(({ isMasked }) => isMasked),
  };
}
