import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** A path under `test/recordings`. */
export const recording = (...parts: string[]) =>
  join(fileURLToPath(new URL('../recordings', import.meta.url)), ...parts);

/** The names of the cases in one folder of recordings. */
export const casesIn = (folder: string) =>
  readdirSync(recording(folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name);

/** A folder that holds `files`, and is removed when the test ends. */
export function scratchFolder(files: Record<string, string | Buffer> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tfpx-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function scratchCopy(source: string) {
  const folder = scratchFolder();
  cpSync(source, folder, { recursive: true });
  return folder;
}
