import type { Line } from '../../change.ts';
import { listOf } from '../../wording.ts';

export const ASK_FOR_FACTS = 'To find out, pass --guest-configs or --from-api.';

/** The top-level attributes of some lines, as a phrase. */
export function attributesIn(lines: readonly Line[]): string {
  return listOf([...new Set(lines.map(({ path }) => String(path[0])))]);
}

/** For a claim that stands even where the plan has no line for it. One on an empty list would be dropped. */
export function linesIfAny(lines: readonly Line[]): readonly Line[] | undefined {
  return lines.length > 0 ? lines : undefined;
}
