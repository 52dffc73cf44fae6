import { ModuleReader } from '../../hcl/module-tree.ts';
import { Sources } from '../../hcl/sources.ts';
import type { FixedFile } from '../../lint/config/fixes.ts';
import { findRoots } from '../../lint/config/roots.ts';
import { describeReader } from '../../migrate/engine/checks/shared-files.ts';
import { findReaders } from '../../terraform/readers/find-readers.ts';

/** A fix is harmless only under the releases and inputs that were linted, so a file with another reader is left alone. */
export async function unsharedFixes(
  files: readonly FixedFile[],
  paths: readonly string[],
  withheld: Set<string>,
): Promise<FixedFile[]> {
  const { roots } = await findRoots(paths, new ModuleReader(new Sources()));
  const { readers } = await findReaders(
    files.map(({ path }) => path),
    roots,
  );
  const others = readers.filter(({ kind }) => kind !== 'library');
  for (const reader of others) {
    withheld.add(
      `not fixed: ${describeReader(reader)}, and was not linted. Edit by hand, or lint all root modules in one run.`,
    );
  }
  return files.filter(({ path }) => !others.some((reader) => reader.files.includes(path)));
}
