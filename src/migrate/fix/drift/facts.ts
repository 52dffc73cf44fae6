// What the guest facts say of each guest as a whole, before any value is compared.
import { GRANT_AUDIT, GUEST_LIST, LIST_GUESTS } from '../../../pve/facts.ts';
import { shellWord } from '../../../util/shell.ts';
import { missingFacts } from '../../engine/checks/missing-facts.ts';
import { knownPending } from '../../engine/checks/pending-changes.ts';
import type { Routed } from '../../engine/instances.ts';
import { showsPending } from '../../engine/node-commands.ts';
import { type Message, type Remark, remarkOf, type Remarks, warningOf } from '../../engine/report.ts';
import type { Instance } from '../../engine/route.ts';
import { isStub } from './import-blocks.ts';

const RULE = 'core/guest-facts';

function gone({ address, recorded }: Instance): Message {
  return {
    message: `Guest ${recorded?.vmid} is gone from the cluster, so the next plan creates it anew, empty. Its HCL and state were left as they are.`,
    help: `If it is to stay away, take it out of the HCL and run \`terraform state rm ${shellWord(address)}\`. If it still exists, it is hidden. ${GRANT_AUDIT}.`,
  };
}

function pending(instance: Instance): Remark[] {
  const keys = Object.keys(instance.facts?.live ?? {}).join(', ');
  if (!keys || showsPending(instance, instance.source)) return [];
  const message = `A change of ${keys} is pending in Proxmox. It counts as made, as it does for the provider, but the guest gets it only at its next restart.`;
  const help = 'If it is not meant, revert it in Proxmox, and run this again.';
  return [warningOf('core/pending-changes', { message, help }, instance)];
}

function unknownPlacement(routed: Routed[]): Remark[] {
  const isUnknown = ({ instance: { facts }, workspace }: Routed): boolean =>
    facts !== undefined && facts.running === undefined && !workspace.cluster.api;
  const message =
    "A guest's configuration does not tell its node, its pool or whether it runs, so no change of those was looked for.";
  const help = `Pass --from-api. Or save the output of \`${LIST_GUESTS}\` as ${GUEST_LIST} in the folder of --guest-configs.`;
  return routed.some(isUnknown) ? [warningOf(RULE, { message, help })] : [];
}

export function remarksOnDrift(routed: Routed[]): Remarks {
  const current = routed.filter(({ instance }) => !instance.stored.deposed);
  const lacking = (isListed: boolean): Instance[] =>
    current
      .filter(({ instance, workspace }) => !instance.facts && Boolean(workspace.cluster.api) === isListed)
      .map(({ instance }) => instance);
  const unread = lacking(false).map((instance) => {
    const { message, help } = missingFacts(instance, 'Without it, nothing tells what was changed there.');
    return remarkOf(
      RULE,
      { message, help: `${help} If the guest is gone, run \`terraform state rm\` for it.` },
      instance,
    );
  });
  // An import block that names no guest has nothing in state to keep.
  const [unimported, vanished] = [true, false].map((isNew) =>
    lacking(true).filter(({ stored }) => isStub(stored) === isNew),
  ) as [Instance[], Instance[]];
  return {
    blockers: [
      ...unread,
      ...unimported.map((instance) =>
        remarkOf(
          'drift/import-block',
          {
            message: `The cluster has no guest ${instance.recorded?.vmid} to import.`,
            help: `Correct the id of the import block. If the guest exists, it is hidden. ${GRANT_AUDIT}.`,
          },
          instance,
        ),
      ),
      ...current.flatMap(({ instance }) => knownPending(instance, instance.source)),
    ],
    notes: [
      ...vanished.map((instance) => warningOf('drift/gone', gone(instance), instance)),
      ...current.flatMap(({ instance }) => pending(instance)),
      ...unknownPlacement(routed),
    ],
  };
}

/** The list of guests names the pool of each, so one that has none there has left it. */
export function takeListedPools(routed: Routed[]): void {
  for (const { guest, facts } of routed.map(({ instance }) => instance))
    if (guest && facts?.running !== undefined) guest.pool = facts.pool;
}
