import type { OpenedStates } from '../../../terraform/backend/open-states.ts';
import { UnreadUnit, type UnsettledBackend } from '../../../terraform/backend/unsettled.ts';
import type { Migration } from '../migrate.ts';
import { remarkOf, warningOf, type Remark } from '../report.ts';
import type { AnyRequest } from '../survey.ts';

const RULE = 'core/halves-apart';

const warning = (message: string, help: string): Remark[] => [warningOf(RULE, { message, help })];

/** What a command keeps of a migration: the state, the HCL or both. */
export function keptOf({ keeps }: AnyRequest, { files, states }: Migration): Pick<Migration, 'files' | 'states'> {
  return { files: keeps === 'state' ? [] : files, states: keeps === 'config' ? [] : states };
}

/** Why the state or the HCL cannot be written in place alone. `mayHaveState` counts a backend that could not be read. */
export function refuseWritingOnlyOne(
  { keeps, target }: AnyRequest,
  { changesProvider }: Migration,
  mayHaveState: boolean,
): Remark[] {
  if (keeps === 'both' || !changesProvider || !mayHaveState) return [];
  const isGuests = typeof target !== 'string';
  return [
    remarkOf(RULE, {
      message: `If state and HCL name different ${isGuests ? 'providers' : 'types or providers'}, the next plan destroys every ${isGuests ? 'guest' : 'such resource'}. So only tfpx upgrade writes such a move in place.`,
      help: keeps === 'state' ? 'Run tfpx upgrade, or write a copy with --out.' : 'Run tfpx upgrade.',
    }),
  ];
}

/** What is left to do when only the state or only the HCL is kept. */
export function leftToMigrate(
  { keeps, target, workspaces }: AnyRequest,
  { files, states, instances }: Migration,
): Remark[] {
  if (keeps === 'config' && states.length > 0)
    return warning('The state still has to be migrated.', 'Do that before the next plan.');
  if (keeps === 'state' && !workspaces[0]?.configuration && states.length > 0) {
    if (typeof target === 'string')
      return warning('No HCL was given, so it still has to be migrated.', 'Do that before the next plan.');
    return warning(
      "No HCL was given, so the state has the target's defaults and newest spellings. It lists only the drives that were known.",
      'Pass --config-dir and the guest facts to make it agree with your HCL and your guests.',
    );
  }
  if (keeps !== 'state' || files.length === 0) return [];
  const steps = new Set(instances.flatMap(({ edit }) => edit?.edited.steps.map(({ id }) => id) ?? []));
  const causes = typeof target === 'string' ? 'the recipe' : [...steps].join(', ') || 'the provider requirement';
  const edits = `${files.map(({ path }) => path).join(', ')} (${causes})`;
  return warning(`These HCL edits remain: ${edits}.`, 'tfpx migrate-config shows and makes them.');
}

export function unreadState(cause: UnsettledBackend | undefined): Remark[] {
  if (cause instanceof UnreadUnit)
    return warning('The state was not read, so only the syntax is converted.', cause.message);
  const message = 'The backend is not initialised, so the state was not read and only the syntax is converted.';
  return cause ? warning(message, 'For guests that exist, run init and then tfpx upgrade.') : [];
}

/** Only the user can tell that one is missing. A lone local state needs no mention. */
export function foundWorkspaces({ states, program }: OpenedStates): Remark[] {
  const names = states.map(({ workspace }) => workspace);
  if (!program && names.every((name) => name === 'default')) return [];
  const message = `The workspaces with a state that were found: ${names.join(', ') || 'none'}.`;
  const help =
    'Any other state of this HCL stays behind: one under another -backend-config, or one that the backend hides. S3 lists only default if listing the bucket is denied.';
  return [warningOf('core/workspaces', { message, help })];
}
