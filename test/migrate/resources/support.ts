import { type Edits, estateCopy, migrateFolder } from '../../support/migrations.ts';

export const STATE = 'terraform.tfstate';

export const copyOf = (name: string, edits: Edits = {}) => estateCopy(name, edits, 'resources');

/** Migrates a recording of `resources/`, by default to bpg. */
export const migrated = (name: string, edits: Edits = {}, settings = {}) =>
  migrateFolder(copyOf(name, edits), { to: 'bpg', ...settings });

export const squeezed = (text: string) => text.replace(/\s+/g, ' ');

/** The objects of a state whose type matches, by address. */
export function objectsOf(state, type: RegExp) {
  const entries = state.resources
    .filter((resource) => type.test(resource.type))
    .flatMap(({ module, type, name, provider, instances }) =>
      instances.map(({ index_key: key, attributes, dependencies }) => [
        [module, type, name].filter(Boolean).join('.') + (key === undefined ? '' : `[${JSON.stringify(key)}]`),
        { ...attributes, provider, dependencies },
      ]),
    );
  return Object.fromEntries(entries);
}
