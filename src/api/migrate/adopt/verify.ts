import { formatAddress } from '../../../hcl/address.ts';
import { filesFor, type Place, stateWith } from '../../../migrate/adopt/adopt.ts';
import { type AdoptedGuest, CANNOT_HOLD_RULE } from '../../../migrate/adopt/guest.ts';
import { judgeVerificationPlan } from '../../../migrate/engine/checks/verification-plan.ts';
import { type Remark, remarkOf, type Remarks } from '../../../migrate/engine/report.ts';
import { formatRelease } from '../../../providers/releases.ts';
import { emptyState } from '../../../terraform/state/edit.ts';
import { parseState } from '../../../terraform/state/parse.ts';
import type { Verification } from '../../../terraform/verification/plan.ts';
import { type JsonObject, objectsIn, stringIn } from '../../../util/json.ts';
import type { AdoptOptions } from '../../options.ts';
import { proofOf, verifyRoot } from '../verify.ts';
import type { Destination } from './destination.ts';

const NOT_EMPTY =
  'If the guest has just changed, adopt it again. Otherwise tfpx describes it wrongly: please report it, with its configuration.';

/** What the plan holds for the root's other resources is the user's own, and is not judged. */
export function judgeAdoption(
  { program, providers, json = '{}' }: Verification,
  guests: readonly AdoptedGuest[],
  { target }: Pick<Place, 'target'>,
): Remarks {
  const addresses = new Set(guests.map(({ address }) => formatAddress(address)));
  const plan = JSON.parse(json) as JsonObject;
  const own = objectsIn(plan.resource_changes).filter(({ address }) => addresses.has(stringIn(address) ?? ''));
  const verified = judgeVerificationPlan(JSON.stringify({ ...plan, resource_changes: own, output_changes: {} }), {
    locked: providers,
    facts: new Map(guests.map(({ guest }) => [guest.vmid, guest])),
  });
  const blockers = verified.blockers.map((blocker) => ({ ...blocker, help: NOT_EMPTY }));
  const passed = verified.guests - new Set(blockers.map(({ address }) => address)).size;
  const proof = proofOf(program, formatRelease(target), { ...verified, guests: passed, compared: passed }, '');
  return { blockers, notes: passed > 0 ? [proof] : [] };
}

async function plan(
  { root, workspace }: Destination,
  guests: readonly AdoptedGuest[],
  place: Place,
  options: AdoptOptions,
): Promise<Remarks & { initFlags: string[] }> {
  const name = 'the new state';
  const state = parseState(stateWith(guests, place, workspace.state?.text ?? emptyState(), name), name);
  const request = { workspaces: [{ ...workspace, root: root.dir, state, cluster: new Map() }] };
  const files = filesFor(guests, place).map((file) => ({ ...file, before: file.before ?? '' }));
  const remarks: Remarks = { blockers: [], notes: [] };
  const initFlags = await verifyRoot({ request, migration: { ...remarks, files, states: [] } }, root, options, {
    keepsLock: true,
    plan: (verification) => judgeAdoption(verification, guests, place),
  });
  return { ...remarks, initFlags };
}

/** The errors of a failed plan that name one of `guests`, such as a value that the provider does not accept. */
export function refusalsIn({ address, message }: Remark, guests: readonly AdoptedGuest[]): Remark[] {
  const addresses = new Set(guests.map((guest) => formatAddress(guest.address)));
  return (address === null ? message.split(/^(?= *Error: )/m) : []).flatMap((error) => {
    const named = /^ *with (\S+),$/m.exec(error)?.[1];
    if (!named || !addresses.has(named)) return [];
    const help = 'Change that in Proxmox and adopt it again, or try the other provider.';
    return remarkOf(
      CANNOT_HOLD_RULE,
      { message: `The provider refuses it:\n${error.trimEnd()}`, help },
      { address: named },
    );
  });
}

/** Plans the root with the guests in it. A blocker with an address is about that guest alone. */
export async function verifyAdoption(
  destination: Destination,
  guests: readonly AdoptedGuest[],
  place: Place,
  options: AdoptOptions,
): Promise<Remarks & { initFlags: string[] }> {
  const planned = await plan(destination, guests, place, options);
  const refusals = planned.blockers.flatMap((blocker) => refusalsIn(blocker, guests));
  const refused = new Set(refusals.map(({ address }) => address));
  const rest = guests.filter(({ address }) => !refused.has(formatAddress(address)));
  if (refusals.length === 0 || rest.length === 0) return planned;
  const again = await verifyAdoption(destination, rest, place, options);
  return { ...again, blockers: [...refusals, ...again.blockers] };
}
