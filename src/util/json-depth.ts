import { visit } from 'jsonc-parser';

/** Throws at the first object or array that lies deeper than `limit`, before a recursive parser can overflow its stack. */
export function refuseDeepJson(text: string, limit: number, errorAt: (offset: number) => Error): void {
  const check = (offset: number, _length: number, _line: number, _column: number, path: () => unknown[]): void => {
    if (path().length > limit) throw errorAt(offset);
  };
  visit(text, { onObjectBegin: check, onArrayBegin: check });
}
