// A file in JSON syntax is translated to native syntax when it is read, and edits of that text are merged back.
import { InputError } from '../../util/errors.ts';
import { locate } from '../locate.ts';
import { parseFile } from '../parse.ts';
import { Unreadable } from '../parser/concrete-tree.ts';
import type { SourceFile, Span } from '../syntax.ts';
import type { BlockLookup } from './language.ts';
import { type Mark, NativeText } from './native.ts';
import { printTree, readTree } from './tree.ts';
import { JsonWriter } from './write.ts';

function translate(path: string, text: string, lookup: BlockLookup | undefined): NativeText {
  try {
    return new NativeText(readTree(text), lookup);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const { line, column } = locate({ path, text }, error.offset);
    throw new InputError(`${path}:${line}:${column}: ${error.reason}.`);
  }
}

function spansUnder(marks: readonly Mark[], { start, end }: Span): Span[] {
  const first = Math.max(
    0,
    marks.findLastIndex(({ offset }) => offset <= start),
  );
  return marks.slice(
    first,
    Math.max(
      first,
      marks.findLastIndex(({ offset }) => offset < end),
    ) + 1,
  );
}

/** Without `lookup`, a provider's blocks are read as arguments that hold objects. */
export function parseJsonFile(path: string, text: string, lookup?: BlockLookup): SourceFile {
  const { text: nativeText, marks } = translate(path, text, lookup);
  const file = parseFile(path, nativeText);
  function merge(edited: string): string {
    const native = translate(path, text, lookup);
    new JsonWriter(native, file, parseFile(path, edited)).write();
    return printTree(native.root, text);
  }
  return { ...file, json: { path, text, spansOf: (span) => spansUnder(marks, span), merge } };
}
