import { judgeVerificationPlan, VERIFICATION_RULE } from '../../migrate/engine/checks/verification-plan.ts';
import { type Remark, remarkOf } from '../../migrate/engine/report.ts';
import { formatRelease, providerOfSource } from '../../providers/releases.ts';
import { editState, withSerial } from '../../terraform/state/edit.ts';
import { parseState } from '../../terraform/state/parse.ts';
import type { State } from '../../terraform/state/state.ts';
import type { JsonObject } from '../../util/json.ts';
import { currentMasker } from '../../util/masker.ts';
import type { LoadedMigration } from './load.ts';
import type { AnyMigrationOptions } from '../options.ts';
import type { Root } from './root.ts';

function takeOutputs(
  { migration }: LoadedMigration,
  workspace: string,
  before: State,
  outputs: Map<string, JsonObject>,
): void {
  const change = migration.states.find((each) => each.workspace === workspace);
  if (outputs.size === 0 || !change) return;
  const edited = parseState(editState(parseState(change.after, before.name), { outputs }), before.name);
  change.after = withSerial(edited, before.serial + 1);
  const message = `The new provider reports other guest addresses, so the state has the new values of these outputs: ${[...outputs.keys()].join(', ')}.`;
  migration.notes.push(remarkOf('core/outputs', { message, help: 'Check whatever reads them.' }));
}

function proofOf(program: string, target: string, guests: number, compared: number, workspace: string): Remark {
  const drives =
    compared === guests
      ? 'Every drive in the guest facts is accounted for.'
      : `The drives of ${guests - compared} guests were not compared, for lack of guest facts.`;
  const message = `Verified in a scratch copy${workspace}: ${program} plan with ${target} read ${guests} guests from the cluster and found no changes. ${drives}`;
  return remarkOf(VERIFICATION_RULE, {
    message,
    help: 'Nothing was applied, so this does not show what a later update does.',
  });
}

/**
 * Plans the migrated root module with the user's own program, and adds what that shows to the migration's blockers or notes.
 * Returns the `-plugin-dir` flags that `init` needed.
 */
export async function verifyUpgrade(
  loaded: LoadedMigration,
  root: Root,
  options: AnyMigrationOptions,
): Promise<string[]> {
  const { request, migration } = loaded;
  const { target, workspaces, cluster } = request;
  options.onProgress?.('Verifying');
  let initFlags: string[] = [];
  try {
    for (const { name, state } of workspaces) {
      if (!state) continue;
      const text = migration.states.find(({ workspace }) => workspace === name)?.after ?? state.text;
      const { program, providers, pluginDirs, json, failure } = await root.verify({
        files: migration.files,
        workspace: name,
        state: text,
        onProgress: (step) => options.onProgress?.(currentMasker().mask(step)),
      });
      const where = workspaces.length > 1 ? ` of workspace ${name}` : '';
      if (failure) {
        const help =
          'Mend that, and run the upgrade again. If the cluster cannot be reached from here, --no-verify skips the verification plan.';
        migration.blockers.push(
          remarkOf(VERIFICATION_RULE, {
            message: `In the verification plan${where}, ${program} ${failure.step} failed:\n${failure.errors}`,
            help,
          }),
        );
        break;
      }
      initFlags = pluginDirs;
      const installed =
        providers.find(({ source }) => providerOfSource(source) === target.provider)?.version ?? target.version;
      const { blockers, guests, compared, outputs } = judgeVerificationPlan(json ?? '{}', {
        locked: providers,
        facts: cluster,
      });
      migration.blockers.push(...blockers);
      if (blockers.length > 0) continue;
      takeOutputs(loaded, name, state, outputs);
      migration.notes.push(proofOf(program, formatRelease({ ...target, version: installed }), guests, compared, where));
    }
  } finally {
    options.onProgress?.(undefined);
  }
  return initFlags;
}
