import type { Line } from '../../../terraform/changed-line.ts';
import { listOf } from '../../wording.ts';

/** The top-level attributes of some lines, as a phrase. */
export function attributesIn(lines: readonly Line[]): string {
  return listOf([...new Set(lines.map(({ path }) => String(path[0])))]);
}
