import { type Edits, migrateRecorded } from '../../support/migrations.ts';

export const squeezed = (text: string) => text.replace(/\s+/g, ' ');

/** An edit of `qm config` output that sets some keys, and deletes those given as null. */
export const withKeys = (keys: Record<string, string | null>) => (text: string) =>
  Object.entries(keys).reduce(
    (result, [key, value]) =>
      result.replace(new RegExp(`^${key}:.*\n`, 'm'), '') + (value === null ? '' : `${key}: ${value}\n`),
    text,
  );

export const toBpg = (estate: string, edits: Edits = {}, settings = {}) =>
  migrateRecorded(estate, edits, { to: 'bpg', ...settings });
