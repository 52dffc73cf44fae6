import { lastingLines } from '../../migrate/engine/checks/lasting-lines.ts';
import { VERIFICATION_RULE } from '../../migrate/engine/checks/verification-plan.ts';
import type { Workspace } from '../../migrate/engine/instances.ts';
import { remarkOf } from '../../migrate/engine/report.ts';
import type { Fix } from '../../migrate/fix/fix.ts';
import { judgePlans } from '../../migrate/fix/verification.ts';
import { listOf } from '../../rules/wording.ts';
import type { FixOptions } from '../options.ts';
import type { LoadedMigration } from './load.ts';
import type { Root } from './root.ts';
import { verifyRoot } from './verify.ts';

/** Plans a root as it is, and again as it is edited. Returns the flags that `init` needed. */
export async function verifyFix(
  loaded: LoadedMigration,
  root: Root,
  options: FixOptions,
  { guests, taken }: Pick<Fix, 'guests' | 'taken'>,
): Promise<string[]> {
  const { request, migration } = loaded;
  const earlier = new Map<Workspace, string | undefined>();
  // The provider may refuse the HCL that was generated for an import.
  const hasImport = [...taken.keys()].some(({ stored, root: dir = root.dir }) => stored.imported && dir === root.dir);
  if (!hasImport && (migration.files.length > 0 || migration.states.some((change) => change.root === root.dir))) {
    const known = migration.blockers.length;
    await verifyRoot({ request, migration: { ...migration, files: [], states: [] } }, root, options, {
      keepsLock: true,
      plan({ json }, workspace) {
        earlier.set(workspace, json);
        return { blockers: [], notes: [] };
      },
    });
    if (migration.blockers.length > known) return [];
  }
  return verifyRoot(loaded, root, options, {
    keepsLock: true,
    plan({ program, providers, json = '{}' }, workspace, _, where) {
      const own = guests.filter(({ first }) => {
        const { root: dir = root.dir, workspace: name } = first.site.instance;
        return dir === root.dir && name === workspace.name;
      });
      const { blockers, notes, left } = judgePlans(
        { before: earlier.get(workspace) ?? json, after: json },
        { locked: providers, facts: workspace.cluster.size > 0 ? workspace.cluster : undefined },
        own,
        lastingLines(request, workspace),
        options,
        taken,
      );
      const found =
        left.length > 0
          ? `still changes ${listOf(left, 5)}. No real change has gone from it or come into it`
          : 'changes no resource';
      const message = `Verified in a scratch copy${where}: ${program} plan ${found}.`;
      const proof = remarkOf(VERIFICATION_RULE, { message, help: 'Nothing was applied.' });
      return { blockers, notes: blockers.length > 0 ? notes : [...notes, proof] };
    },
  });
}
