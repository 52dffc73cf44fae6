import type { Location } from '../util/location.ts';
import { oncePer } from '../util/memo.ts';
import type { SourceFile } from './syntax.ts';

type Source = Pick<SourceFile, 'path' | 'text' | 'json'>;

const lineStartsOf = oncePer(({ text }: Source) => [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]);

export function locate(file: Source, offset: number): Location {
  if (file.json) return locate(file.json, file.json.spansOf({ start: offset, end: offset })[0]?.start ?? 0);
  const starts = lineStartsOf(file);
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { file: file.path, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
}
