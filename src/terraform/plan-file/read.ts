import { posix } from 'node:path';
import { unzipSync, type Unzipped } from 'fflate';
import { decodeText, MAX_DOCUMENT_BYTES, MEBIBYTE } from '../../files/read.ts';
import { InputError } from '../../util/errors.ts';
import { objectsIn, stringIn, type Json } from '../../util/json.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';
import type { Plan } from '../plan.ts';
import { readTfplan } from './tfplan.ts';

const MANIFEST = 'tfconfig/modules.json';
const END_RECORD_BYTES = 22;
const MODULE_FILE = /^tfconfig\/m-([^/]*)\/([^/]+)$/;

/** Leaves out the two copies of the state. fflate inflates no entry beyond the size that it declares. */
function unzip(bytes: Uint8Array, name: string): Unzipped {
  let inflated = 0;
  return unzipSync(bytes, {
    filter(entry) {
      if (entry.name !== 'tfplan' && entry.name !== LOCK_FILE && !entry.name.startsWith('tfconfig/')) return false;
      inflated += Math.max(entry.originalSize, entry.size);
      if (inflated <= MAX_DOCUMENT_BYTES) return true;
      throw new InputError(`${name} unpacks to more than the limit of ${MAX_DOCUMENT_BYTES / MEBIBYTE} MiB.`);
    },
  });
}

/** A zip ends with the size and place of its directory. They do not add up if a second plan was appended. */
function isOneArchive(bytes: Uint8Array): boolean {
  const end = bytes.length - END_RECORD_BYTES;
  const record = new DataView(bytes.buffer, bytes.byteOffset + end, END_RECORD_BYTES);
  return record.getUint32(12, true) + record.getUint32(16, true) === end;
}

/** The archive files a module's source under the module's key, and the manifest gives that key's folder. */
function sourceFiles(entries: Unzipped): Map<string, string> {
  const manifest = entries[MANIFEST];
  const modules = manifest ? objectsIn(JSON.parse(decodeText(manifest)) as Json) : [];
  const folders = new Map(modules.map(({ Key, Dir }) => [Key, stringIn(Dir)?.replaceAll('\\', '/')]));
  const files = new Map<string, string>();
  for (const [path, bytes] of Object.entries(entries)) {
    const [, key, file = ''] = MODULE_FILE.exec(path) ?? [];
    const folder = key === undefined ? undefined : folders.get(key);
    if (folder !== undefined) files.set(posix.join(folder, file), decodeText(bytes));
    else if (path === LOCK_FILE) files.set(path, decodeText(bytes));
  }
  return files;
}

/** Reads what `plan -out` wrote, with neither Terraform nor the providers. */
export function readPlanFile(bytes: Uint8Array, name: string): Plan {
  try {
    const entries = unzip(bytes, name);
    if (!entries.tfplan)
      throw new InputError(`${name} is a zip archive, but not a plan file. Unpack it, and name the plan inside.`);
    if (!isOneArchive(bytes)) throw new InputError(`${name} holds more than a plan file. Name each plan on its own.`);
    return { name, form: 'binary', ...readTfplan(entries.tfplan), files: sourceFiles(entries) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${name} is a plan file that is damaged, or in a format that tfpx does not read. ` +
        'Let the program that made it convert it: terraform show -json PLANFILE | tfpx lint-plan',
    );
  }
}
