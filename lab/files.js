import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const readJson = (...parts) => JSON.parse(readFileSync(join(...parts), 'utf8'));
export const jsonText = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const foldersIn = (root) =>
  readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(root, entry.name));

export function copyWithout(names, from, to) {
  for (const name of readdirSync(from).filter((name) => !names.includes(name))) {
    cpSync(join(from, name), join(to, name), { recursive: true });
  }
}

/** The text of each file whose name matches. Hidden folders hold providers and backups, and are left out. */
export const textsIn = (dir, pattern) =>
  readdirSync(dir, { recursive: true })
    .filter((path) => pattern.test(path) && !/(^|[/\\])\./.test(path))
    .sort()
    .map((path) => readFileSync(join(dir, path), 'utf8'));

/** Gives `work` an empty folder, and removes it afterwards. */
export async function inScratch(work) {
  const dir = mkdtempSync(join(tmpdir(), 'tfpx-lab-'));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
