import { createHash } from 'node:crypto';
import { folderOf, type Entry, type Run } from './entries.ts';

/** Gives each entry an identity that outlasts edits, so it holds neither a line nor a value. */
export function fingerprinter(run: Run): (entry: Entry) => string {
  const folder = folderOf(run);
  const seen = new Map<string, number>();
  return ({ finding, subject, file }) => {
    const identity = JSON.stringify([folder, file, finding.rule, subject]);
    // Equal fingerprints would be merged into one finding.
    const occurrence = seen.get(identity) ?? 0;
    seen.set(identity, occurrence + 1);
    return createHash('sha256').update(`${identity}${occurrence}`).digest('hex').slice(0, 32);
  };
}
