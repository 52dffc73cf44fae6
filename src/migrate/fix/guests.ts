// What is said of a guest as a whole, before its values are compared.
import { formatAddress } from '../../hcl/address.ts';
import { locate } from '../../hcl/locate.ts';
import { shellWord } from '../../util/shell.ts';
import { knownPending } from '../engine/checks/pending-changes.ts';
import { factsOfAnotherCluster } from '../engine/checks/roots.ts';
import type { Declared } from '../engine/config/hcl-drafts.ts';
import { checkFacts, rootAmong, type Routed, type Workspace } from '../engine/instances.ts';
import { unlistedGuests } from '../engine/migrate.ts';
import { asWarning, newerReleaseNote, remarkOf, type Remark, type Remarks, warningOf } from '../engine/report.ts';
import type { Request, Survey } from '../engine/survey.ts';
import type { FixSettings } from './cause.ts';
import { remarksOnDrift } from './drift/facts.ts';
import { pendingImports } from './drift/import-blocks.ts';

function withoutFacts(routed: Routed[]): Remark[] {
  const help = 'Pass --from-api or --guest-configs.';
  const message =
    'Without guest facts, the guest is taken to be as its state has it. What a refresh would change is not seen: drift, and a false diff that came with another release.';
  return routed
    .filter(({ instance, workspace }) => !instance.facts && !workspace.cluster.api)
    .map(({ instance }) => warningOf('fix/state-only', { message, help }, instance));
}

function tainted({ instance: { stored }, instance }: Routed, command: (args: string[]) => string[]): Remark[] {
  if (!stored.status || stored.deposed) return [];
  const untaint = command(['untaint', formatAddress(stored.address)])
    .map(shellWord)
    .join(' ');
  const inWorkspace = instance.workspace === 'default' ? '' : ` in the workspace ${instance.workspace}`;
  const message = 'It is tainted, so the next plan replaces it. No edit of the HCL ends that.';
  return [
    warningOf(
      'fix/tainted',
      { message, help: `If the guest is healthy, keep it${inWorkspace} with: ${untaint}` },
      instance,
    ),
  ];
}

/** A draft holds one block, and so would give the values that an override hides. */
export function overridden({ resource }: Declared): Remark {
  const { file, block } = resource.written.at(-1) ?? resource;
  const message = `This block overrides ${resource.type}.${resource.name}, so that resource is left as it is, with any false diff or drift.`;
  return warningOf(
    'fix/not-evaluated',
    { message, help: 'Merge it into that resource, and run tfpx fix again.' },
    { location: locate(file, block.start) },
  );
}

const IMPORTED = {
  message: 'It was imported, so its state lacks a part of it, and the next plan may restart or replace it.',
  help: 'tfpx fix --drift settles it.',
};

function withoutDrift(found: Survey): Remark[] {
  const instances = found.routed.map(({ instance }) => instance);
  return [
    ...unlistedGuests(found),
    ...withoutFacts(found.routed),
    ...instances.filter(({ stored }) => stored.imported).map((each) => warningOf('drift/imported', IMPORTED, each)),
    ...instances.flatMap((instance) => knownPending(instance, instance.source)).map(asWarning),
  ];
}

/** The guests that an `import` block names, and that have no state to compare with yet. */
export function awaitingImport({ configuration, state, root }: Workspace, all: Workspace[]): Remark[] {
  const message = 'It has yet to be imported, so its plan was not looked at, and may hold false diffs.';
  const help = 'tfpx fix --drift imports it, and makes the HCL say what it has.';
  return (configuration ? pendingImports(configuration, state, []) : []).map(({ address }) =>
    warningOf('fix/not-imported', { message, help }, { address: formatAddress(address), ...rootAmong(all, root) }),
  );
}

/** The words of the user's own command for a root. */
export type CommandIn = (root: string, args: string[]) => string[];

export function remarksOnGuests(
  { workspaces }: Request,
  found: Survey,
  commandIn: CommandIn,
  { drift }: FixSettings,
): Remarks {
  const { routed } = found;
  const own = drift ? remarksOnDrift(routed) : { blockers: [], notes: withoutDrift(found) };
  const blockers = [...factsOfAnotherCluster(routed), ...own.blockers];
  for (const { instance } of routed) {
    checkFacts(instance, {
      block: (message) => void blockers.push(remarkOf('core/guest-facts', message, instance)),
    });
  }
  const isTainted = ({ address, root }: Remark): boolean =>
    routed.some(({ instance }) => instance.address === address && instance.root === root && instance.stored.status);
  const notes = [
    ...routed.flatMap(({ instance, workspace }) =>
      newerReleaseNote(instance.source).map((note) => ({ ...note, ...rootAmong(workspaces, workspace.root) })),
    ),
    ...own.notes,
    ...found.unsettled.filter((remark) => !isTainted(remark)).map(asWarning),
    ...routed.flatMap((each) => tainted(each, (args) => commandIn(each.workspace.root, args))),
  ];
  return { blockers, notes };
}
