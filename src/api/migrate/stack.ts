import { dirname } from 'node:path';
import { commit } from '../../terraform/commit.ts';
import { isFolder, readText } from '../../files/read.ts';
import { recover } from '../../terraform/restore.ts';
import { writePrivateCopy } from '../../files/write.ts';
import { isEarlierExport } from '../../migrate/engine/state/earlier-result.ts';
import { migrateStack } from '../../migrate/pulumi/migrate-stack.ts';
import { remarkOf, type MigrationReport } from '../../migrate/engine/report.ts';
import { InputError } from '../../util/errors.ts';
import { stopIfInterrupted } from '../../util/interruption.ts';
import { maskName } from '../../util/masker.ts';
import { shellWord } from '../../util/shell.ts';
import type { MigrateStateOptions } from '../options.ts';

/** A stack may be large, and a preview is read by a person. */
const MOST_RESOURCES = 50;

/** `migrate-state` for the file that `pulumi stack export` wrote. */
export async function runStackMigration(
  path: string,
  version: string,
  options: MigrateStateOptions,
): Promise<MigrationReport> {
  const { out, write } = options;
  if (isFolder(path))
    throw new InputError(`${path} is a folder. Name the file of: pulumi stack export --file stack.json`);
  await recover(dirname(path), options.onWarning);
  const before = readText(path);
  const { text: after, from, resources, newUrns, blockers, notes } = migrateStack(before, path, version);
  await stopIfInterrupted();
  const isBlocked = blockers.length > 0;
  const writes = !isBlocked && (write === true || out !== undefined);

  const isEarlier = (found: string): boolean => isEarlierExport(found, after) && migrateStack(found, '').text === found;
  if (writes && out !== undefined) writePrivateCopy(out, after, [path], isEarlier);
  else if (writes) {
    const backups = await commit({ dir: dirname(path), files: [{ path, before, after }] });
    const help = 'tfpx restore puts the old file back. After an import, import that file too.';
    if (backups) notes.push(remarkOf('core/backup', { message: `The backup is in ${backups}.`, help }));
  }

  const status = isBlocked ? 'blocked' : after === before ? 'unchanged' : writes ? 'written' : 'ready';
  const to = `proxmoxve@${version}`;
  const importing = `pulumi stack import --file ${shellWord(out ?? path)}`;
  const next = {
    blocked: [],
    unchanged: [],
    written: [importing],
    ready: [`tfpx migrate-state ${shellWord(path)} --to ${to} --write`, importing],
  };
  const report: MigrationReport = {
    formatVersion: 1,
    script: null,
    status,
    from: from ? `proxmoxve@${from}` : null,
    to,
    files: status === 'ready' || status === 'written' ? [out ?? path] : [],
    resources,
    blockers,
    notes,
    next: next[status],
  };
  const shown = resources
    .slice(0, MOST_RESOURCES)
    .flatMap(({ address }) => [`- ${address}`, `+ ${newUrns.get(address)}`])
    .map(maskName);
  const more = resources.length > MOST_RESOURCES ? [`… and ${resources.length - MOST_RESOURCES} more resources.`] : [];
  if (status === 'ready') options.onDiff?.([...shown, ...more]);
  return report;
}
