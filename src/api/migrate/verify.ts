import { lastingLines } from '../../migrate/engine/checks/lasting-lines.ts';
import {
  judgeVerificationPlan,
  VERIFICATION_RULE,
  type VerifiedPlan,
} from '../../migrate/engine/checks/verification-plan.ts';
import { rootAmong, type Workspace } from '../../migrate/engine/instances.ts';
import type { Migration, StateChange } from '../../migrate/engine/migrate.ts';
import { remarkOf, warningOf, type Remark, type Remarks } from '../../migrate/engine/report.ts';
import { formatRelease, providerOfSource } from '../../providers/releases.ts';
import { editState, withSerial } from '../../terraform/state/edit.ts';
import { parseState } from '../../terraform/state/parse.ts';
import type { Verification } from '../../terraform/verification/plan.ts';
import type { JsonObject } from '../../util/json.ts';
import { currentMasker } from '../../util/masker.ts';
import type { LoadedMigration } from './load.ts';
import type { AnyMigrationOptions } from '../options.ts';
import type { Root } from './root.ts';

/** What a command makes of the verification of one workspace. */
export interface Judge {
  /** As in `VerificationRequest`. */
  provider?: string;
  keepsLock?: boolean;
  /** The blockers that the schemas show. They may explain a plan that failed. */
  schemas?(verification: Verification, workspace: Workspace): Remark[];
  /** `where` names the workspace, among several. */
  plan(verification: Verification, workspace: Workspace, change: StateChange | undefined, where: string): Remarks;
}

/** What is planned, and where the remarks go. */
interface Planned {
  request: { workspaces: Workspace[] };
  migration: Remarks & Pick<Migration, 'files' | 'states'>;
}

export function takeOutputs(
  change: StateChange | undefined,
  outputs: Map<string, JsonObject>,
  cause = 'The new provider reports other guest addresses',
): Remark[] {
  if (outputs.size === 0 || !change) return [];
  const { before } = change;
  const edited = parseState(editState(parseState(change.after, before.name), { outputs }), before.name);
  change.after = withSerial(edited, before.serial + 1);
  const message = `${cause}, so the state has the new values of these outputs: ${[...outputs.keys()].join(', ')}.`;
  return [warningOf('core/outputs', { message, help: 'Check whatever reads them.' })];
}

export function proofOf(
  program: string,
  target: string,
  { guests, compared, remaining }: VerifiedPlan,
  workspace: string,
): Remark {
  const but = remaining.length > 0 ? ` but those that every plan has, in ${remaining.join(', ')}` : '';
  const drives =
    compared === guests
      ? 'Every drive in the guest facts is accounted for.'
      : `The drives of ${guests - compared} guests were not compared, for lack of guest facts.`;
  const message = `Verified in a scratch copy${workspace}: ${program} plan with ${target} read ${guests} guests from the cluster and found no changes${but}. ${drives}`;
  return remarkOf(VERIFICATION_RULE, {
    message,
    help: 'Nothing was applied, so this does not show what a later update does.',
  });
}

/** A plan refuses a `--var` that its root does not declare. One that no root declares is passed on, to be refused. */
function varsFor({ configuration }: Workspace, workspaces: Workspace[], vars: string[] = []): string[] {
  return vars.filter((assignment) => {
    const [name = ''] = assignment.split('=');
    return (
      configuration?.root.variables.has(name) ||
      !workspaces.some((other) => other.configuration?.root.variables.has(name))
    );
  });
}

/**
 * Plans the migrated root module with the user's own program, and adds what that shows to the migration's blockers or notes.
 * Returns the `-plugin-dir` flags that `init` needed.
 */
export async function verifyRoot(
  { request, migration }: Planned,
  root: Root,
  options: AnyMigrationOptions,
  judge: Judge,
): Promise<string[]> {
  const workspaces = request.workspaces.filter((workspace) => workspace.root === root.dir);
  const among = rootAmong(request.workspaces, root.dir);
  const add = (to: Remark[], ...remarks: Remark[]): number =>
    to.push(...remarks.map((remark) => ({ ...remark, ...among })));
  const progress = (step: string): void =>
    options.onProgress?.(currentMasker().mask(among.root ? `${step} in ${root.dir}` : step));
  progress('Verifying');
  let initFlags: string[] = [];
  try {
    for (const workspace of workspaces) {
      const { name, state } = workspace;
      if (!state) continue;
      const change = migration.states.find(({ before }) => before === state);
      const verification = await root.verify({
        files: migration.files,
        workspace: name,
        state: change?.after ?? state.text,
        vars: varsFor(workspace, request.workspaces, options.var),
        provider: judge.provider,
        keepsLock: judge.keepsLock,
        onProgress: progress,
      });
      const { program, pluginDirs, failure } = verification;
      add(migration.blockers, ...(judge.schemas?.(verification, workspace) ?? []));
      const where = workspaces.length > 1 ? ` of workspace ${name}` : '';
      if (failure) {
        const help =
          'Fix that, and run the command again. If the cluster cannot be reached from here, --no-verify skips the verification plan.';
        add(
          migration.blockers,
          remarkOf(VERIFICATION_RULE, {
            message: `In the verification plan${where}, ${program} ${failure.step} failed:\n${failure.errors}`,
            help,
          }),
        );
        // What stops `init` stops every workspace.
        if (failure.step === 'init') break;
        continue;
      }
      initFlags = pluginDirs;
      const { blockers, notes } = judge.plan(verification, workspace, change, where);
      add(migration.blockers, ...blockers);
      add(migration.notes, ...notes);
    }
  } finally {
    options.onProgress?.(undefined);
  }
  return initFlags;
}

export function verifyUpgrade(loaded: LoadedMigration, root: Root, options: AnyMigrationOptions): Promise<string[]> {
  const { request } = loaded;
  const { target } = request;
  return verifyRoot(loaded, root, options, {
    plan({ program, providers, json }, workspace, change, where) {
      const installed =
        providers.find(({ source }) => providerOfSource(source) === target.provider)?.version ?? target.version;
      const verified = judgeVerificationPlan(
        json ?? '{}',
        { locked: providers, facts: workspace.cluster },
        { lasting: lastingLines(request, workspace), only: request.only },
      );
      const { blockers, outputs } = verified;
      if (blockers.length > 0) return { blockers, notes: [] };
      const proof = proofOf(program, formatRelease({ ...target, version: installed }), verified, where);
      return { blockers, notes: [...takeOutputs(change, outputs), proof] };
    },
  });
}
