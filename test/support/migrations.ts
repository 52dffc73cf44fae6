import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { loadMigration } from '../../src/api/migrate/load.ts';
import { openRoot } from '../../src/api/migrate/root.ts';
import type { MigrationOptions } from '../../src/api/options.ts';
import { parseTarget } from '../../src/migrate/targets.ts';
import { recording, scratchFolder } from './folders.ts';
import { inRun } from './masking.ts';

export type Edits = Record<string, (text: string) => string>;

/** A copy of a recorded estate as its owner has it, with `edits` made to the files that they name. */
export function estateCopy(name: string, edits: Edits = {}, folder = 'upgrades') {
  const dir = scratchFolder();
  const filter = (path: string) => !/[/\\](reference|before|case\.json|plan\.txt)$/.test(path);
  cpSync(recording(folder, name), dir, { recursive: true, filter });
  for (const [file, edit] of Object.entries(edits)) {
    const before = readFileSync(join(dir, file), 'utf8');
    if (edit(before) === before) throw new Error(`The edit of ${file} changes nothing.`);
    writeFileSync(join(dir, file), edit(before));
  }
  return dir;
}

/** An edit of the attributes of every instance in a state. */
export const editAttributes = (edit: (attributes, instance) => void) => (text: string) => {
  const state = JSON.parse(text);
  for (const instance of state.resources.flatMap(({ instances }) => instances)) edit(instance.attributes, instance);
  return `${JSON.stringify(state, null, 2)}\n`;
};

type Settings = Partial<MigrationOptions> & { keeps?: 'state' | 'config' | 'both'; hcl?: boolean };

/** Works out a migration of a folder in this process. Nothing is written until `write` is called. */
export async function migrateFolder(dir: string, { keeps = 'both', hcl = true, ...given }: Settings = {}) {
  const guestConfigs = readdirSync(dir).includes('pve') ? join(dir, 'pve') : undefined;
  const options = { to: 'telmate', guestConfigs, ...given };
  const root = await openRoot(dir, options);
  const { states } = root;
  const { migration } = await inRun(() =>
    loadMigration(
      keeps,
      [hcl ? root : { ...root, load: undefined, forgottenVarFile: undefined }],
      parseTarget(options.to),
      options,
    ),
  );
  const files = Object.fromEntries(
    migration.files.map(({ path, after }) => [relative(dir, path).replaceAll('\\', '/'), after]),
  );
  const stateText = migration.states[0]?.after ?? states[0]?.text;
  const state = stateText && JSON.parse(stateText);
  return {
    ...migration,
    files,
    stateText,
    state,
    /** The attributes of every instance after the migration. */
    attributes: state?.resources.flatMap(({ instances }) => instances.map(({ attributes }) => attributes)),
    blocked: migration.blockers.map(({ message }) => message),
    noted: migration.notes.map(({ message }) => message).join('\n'),
    write() {
      if (keeps !== 'state') for (const { path, after } of migration.files) writeFileSync(path, after);
      if (keeps !== 'config') for (const { before, after } of migration.states) writeFileSync(before.name, after);
    },
  };
}

export const migrateRecorded = (name: string, edits: Edits = {}, settings: Settings = {}) =>
  migrateFolder(estateCopy(name, edits), settings);

/** Converts a module that has no state, and gives its `main.tf`. */
export async function migrateModule(hcl: string, settings: Settings = {}, version = '2.9.14') {
  const requirement = `terraform {\n  required_providers {\n    proxmox = { source = "telmate/proxmox", version = "${version}" }\n  }\n}\n`;
  const result = await migrateFolder(scratchFolder({ 'main.tf': hcl, 'versions.tf': requirement }), {
    keeps: 'config',
    ...settings,
  });
  return { ...result, hcl: result.files['main.tf'] ?? hcl };
}
