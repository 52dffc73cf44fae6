import type { Location } from '../util/location.ts';
import type { SourceFile } from './syntax.ts';

type Source = Pick<SourceFile, 'path' | 'text'>;

const lineStarts = new WeakMap<Source, number[]>();

function lineStartsOf(file: Source): number[] {
  let starts = lineStarts.get(file);
  if (!starts) {
    starts = [0, ...Array.from(file.text.matchAll(/\n/g), (match) => match.index + 1)];
    lineStarts.set(file, starts);
  }
  return starts;
}

export function locate(file: Source, offset: number): Location {
  const starts = lineStartsOf(file);
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { file: file.path, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
}
