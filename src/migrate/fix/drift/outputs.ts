import { editState, withSerial } from '../../../terraform/state/edit.ts';
import { parseState } from '../../../terraform/state/parse.ts';
import type { Workspace } from '../../engine/instances.ts';
import { type Migration, type Reload, valuesIn } from '../../engine/migrate.ts';
import { changedOutputs } from '../../engine/state/outputs.ts';

/** Gives the state the outputs that follow the values taken. They would be the only change in the next plan. */
export async function refreshOutputs(
  workspaces: Workspace[],
  { states, files, notes }: Migration,
  reload: Reload,
): Promise<void> {
  const overlay = new Map(files.map(({ path, after }) => [path, after]));
  for (const change of states) {
    const workspace = workspaces.find(({ state }) => state === change.before);
    if (!workspace?.configuration?.root.outputs.size) continue;
    const state = parseState(change.after, change.before.name);
    const edited = await reload(workspace, overlay, valuesIn(state));
    const changed = changedOutputs(
      change.before,
      workspace.configuration,
      edited ?? workspace.configuration,
      'it reads a value that was taken from Proxmox',
    );
    change.after = withSerial(parseState(editState(state, { outputs: changed.outputs }), state.name), state.serial);
    notes.push(...changed.notes);
  }
}
