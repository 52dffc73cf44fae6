import { valueAt } from '../util/attribute-path.ts';
import { InputError } from '../util/errors.ts';
import { isJsonObject, objectsIn, stringIn, type JsonObject } from '../util/json.ts';
import { connect, type ApiReader } from './api-client.ts';
import type { ApiSettings } from './api-settings.ts';
import {
  finishedGuests,
  GRANT_AUDIT,
  guestFromPve,
  pendingIn,
  type ClusterFacts,
  type GuestFacts,
  type WantedGuests,
  placementOf,
} from './facts.ts';

const PARALLEL_REQUESTS = 4;

/** The API has numbers where a file has text, and one list of pairs for a container's `lxc.*` lines. */
function entriesOf(config: JsonObject): Record<string, string> {
  const entries = new Map<string, string>();
  const rawLines = Array.isArray(config.lxc) ? config.lxc.filter((pair) => Array.isArray(pair)) : [];
  for (const [key, value] of [...Object.entries(config), ...rawLines]) {
    if (typeof key !== 'string' || (typeof value !== 'string' && typeof value !== 'number')) continue;
    entries.set(key, entries.has(key) ? `${entries.get(key)}\n${value}` : String(value));
  }
  return Object.fromEntries(entries);
}

async function readGuest(read: ApiReader, listed: JsonObject): Promise<GuestFacts & { vmid: number }> {
  const [vmid, node = '', isContainer] = [Number(listed.vmid), stringIn(listed.node), listed.type === 'lxc'];
  const readConfig = async (query = ''): Promise<Record<string, string>> => {
    const config = await read(
      `/nodes/${encodeURIComponent(node)}/${isContainer ? 'lxc' : 'qemu'}/${vmid}/config${query}`,
    );
    if (isJsonObject(config)) return entriesOf(config);
    throw new InputError(`The Proxmox API gave no configuration for guest ${vmid}. Try again.`);
  };
  const placement = placementOf(listed);
  const entries = await readConfig();
  // Only a running VM has pending changes that an update restarts for.
  const live = placement.running && !isContainer ? pendingIn(entries, await readConfig('?current=1')) : {};
  return { ...guestFromPve(entries, isContainer ? 'container' : 'vm'), ...placement, vmid, live };
}

/** Asked only where a guest is under high availability. It takes Sys.Audit, and without that the state has to tell. */
async function readHaEntries(read: ApiReader, listed: JsonObject[]): Promise<JsonObject[] | undefined> {
  if (!listed.some(({ hastate }) => hastate)) return [];
  try {
    return objectsIn(await read('/cluster/ha/resources'));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function haOf(entries: JsonObject[] | undefined, vmid: number): Pick<GuestFacts, 'ha' | 'haEntry'> {
  if (!entries) return {};
  const entry = entries.find(({ sid }) => stringIn(sid)?.endsWith(`:${vmid}`));
  if (!entry) return { haEntry: {} };
  return {
    haEntry: entry,
    ha: { state: stringIn(entry.state) ?? 'started', group: stringIn(entry.group) || undefined },
  };
}

/** Guests that the cluster does not list are left out. */
export async function readCluster(settings: ApiSettings, wanted: WantedGuests): Promise<ClusterFacts> {
  const read = await connect(settings);
  const listed = objectsIn(await read('/cluster/resources?type=vm'));
  // PVE hides what a token may not see, and answers 200.
  if (listed.length === 0) {
    throw new InputError(`${settings.url.origin} lists no guest. ${GRANT_AUDIT}.`);
  }
  const version = stringIn(valueAt(await read('/version'), ['version'])) ?? '';
  const [pveMajor, pveMinor] = version.match(/\d+/g)?.map(Number) ?? [];
  const [vmids, names] = [new Set(wanted.vmids), new Set(wanted.names)];
  const isLookedUp = (guest: JsonObject): boolean => Boolean(guest.template) || names.has(stringIn(guest.name) ?? '');
  // A template on a node that is down must not stop the others from being read.
  const queue = listed.filter(
    (guest) =>
      wanted.where?.(guest) || vmids.has(Number(guest.vmid)) || (isLookedUp(guest) && guest.status !== 'unknown'),
  );

  const haEntries = await readHaEntries(read, queue);
  const guests: [number, GuestFacts][] = [];
  async function work(): Promise<void> {
    for (let next = queue.pop(); next; next = queue.pop()) {
      const guest = await readGuest(read, next);
      guests.push([guest.vmid, { ...guest, ...haOf(haEntries, guest.vmid), pveMajor, pveMinor }]);
    }
  }
  try {
    await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, work));
  } finally {
    queue.length = 0;
  }
  guests.sort(([left], [right]) => left - right);
  return Object.assign(finishedGuests(guests, vmids), { api: { pveMajor } });
}
