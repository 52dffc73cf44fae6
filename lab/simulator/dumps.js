import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What `qm config` or `pct config` prints for a guest. */
export function dumpOf({ config, pending }) {
  return Object.entries({ ...config, ...pending })
    .filter(([, value]) => value !== null)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, value]) => `${key}: ${key === 'description' ? value.replace(/[%:\n]/g, encodeURIComponent) : value}\n`)
    .join('');
}

export function writeDumps({ guests }, dir) {
  mkdirSync(dir, { recursive: true });
  for (const [vmid, guest] of Object.entries(guests)) writeFileSync(join(dir, `${vmid}.conf`), dumpOf(guest));
}
