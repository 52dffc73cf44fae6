import type { Masker } from '../util/masker.ts';
import { suspectedSecrets } from '../util/secret-shapes.ts';

/** Keys that take any text, where people keep passwords. */
const FREE_TEXT = ['description', 'args', 'env', 'entrypoint', 'lxc.environment'];

/** Adds a guest's password, and those of its free texts that may hold a secret. */
export function addGuestSecrets(masker: Masker, entries: Readonly<Record<string, string>>): void {
  // PVE's API and `qm config` show stars in its place.
  if (entries.cipassword && !/^\*+$/.test(entries.cipassword)) masker.add(entries.cipassword);
  for (const text of FREE_TEXT.flatMap((key) => entries[key] ?? [])) {
    if (suspectedSecrets(text).length > 0) masker.add(text);
  }
}
