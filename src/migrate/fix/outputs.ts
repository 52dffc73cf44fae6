import { editState, withSerial } from '../../terraform/state/edit.ts';
import { parseState } from '../../terraform/state/parse.ts';
import type { Workspace } from '../engine/instances.ts';
import { type Migration, type Reload, valuesIn } from '../engine/migrate.ts';
import { changedOutputs } from '../engine/state/outputs.ts';

/** Gives the state the outputs that follow the edited values. They would be the only change in the next plan. */
export async function refreshOutputs(
  workspaces: Workspace[],
  { states, files, notes }: Migration,
  reload: Reload,
): Promise<void> {
  const overlay = new Map(files.map(({ path, after }) => [path, after]));
  for (const workspace of workspaces) {
    const { root, name, state: before, configuration } = workspace;
    const change = states.find((each) => each.before === before);
    if (!before || !configuration?.root.outputs.size || (!change && files.length === 0)) continue;
    const state = change ? parseState(change.after, before.name) : before;
    const edited = (await reload(workspace, overlay, valuesIn(state))) ?? configuration;
    const changed = changedOutputs(before, configuration, edited, 'it reads a value that was edited');
    if (changed.outputs.size === 0) continue;
    const after = withSerial(parseState(editState(state, { outputs: changed.outputs }), state.name), before.serial + 1);
    if (change) change.after = after;
    else states.push({ root, workspace: name, before, after });
    notes.push(...changed.notes);
  }
}
