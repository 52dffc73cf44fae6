// What was changed in Proxmox, although no refresh would store it and no plan show it.
import { PROVIDERS } from '../../../providers/index.ts';
import type { GuestFacts } from '../../../pve/facts.ts';
import { settingOf } from '../../../pve/settings.ts';
import { blockIn, isZero, type Json, type JsonObject, stringsIn } from '../../../util/json.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { GuestSite } from '../../engine/site.ts';
import { conform } from '../../engine/state/conform.ts';

/** A refresh reads these only while the state has some. */
const UNREAD = {
  telmate: { vm: [], container: ['features', 'mountpoint', 'network'] },
  bpg: { vm: ['cdrom', 'cpu', 'disk', 'memory', 'tags'], container: ['cpu', 'disk', 'memory', 'mount_point', 'tags'] },
};

/** A clone has its own, whatever its template has. */
const OWN = /^(file|file_format|hwaddr|path_in_datastore|volume)$/;

const withoutOwn = (value: Json | undefined): string =>
  JSON.stringify(value, (name, inner: Json) => (OWN.test(name) ? undefined : inner));

/** A clone's part counts as changed if its template is at hand, and has another. */
function unreadParts({ schema, ignores }: ResourceDraft, site: GuestSite, facts: GuestFacts): JsonObject {
  const { source: release, stored } = site.instance;
  const state = stored.attributes;
  // With no real CD drive, bpg takes whatever is on ide3 for one.
  const hasCd = [...facts.drives.values()].some(({ kind }) => kind === 'cdrom');
  const unread = UNREAD[release.provider][facts.kind].filter(
    (name) => isZero(state[name]) && !site.has(name) && !ignores([name]) && (name !== 'cdrom' || hasCd),
  );
  const template = site.cluster.get(Number(blockIn(state.clone)?.vm_id ?? state.clone));
  if (unread.length === 0 || (!isZero(state.clone) && !template)) return {};
  const read = (guest: GuestFacts): JsonObject =>
    conform(schema, PROVIDERS[release.provider].stored({ release, schema, guest }));
  const [own, inherited] = [read(facts), template && read(template)];
  const changed = unread.filter(
    (name) => !isZero(own[name]) && withoutOwn(own[name]) !== withoutOwn(inherited?.[name]),
  );
  return Object.fromEntries(changed.map((name) => [name, own[name]]));
}

function unreadPlacement(
  { instance: { source, stored } }: GuestSite,
  { kind, node, pool, running }: GuestFacts,
): JsonObject {
  const { target_nodes: nodes, start, pool_id: recordedPool, ipv4_addresses: reported } = stored.attributes;
  const allowed = stringsIn(nodes);
  const isListed = kind === 'container' && running !== undefined;
  return {
    // Telmate moves a VM back that is on none of its nodes.
    ...(node && allowed.length > 0 && !allowed.includes(node) && { target_nodes: [...allowed, node].sort() }),
    // Outputs may read these, and a stopped VM reports none.
    ...(running === false &&
      !isZero(reported) && { ipv4_addresses: [], ipv6_addresses: [], network_interface_names: [] }),
    ...(isListed && source.provider === 'telmate' && Boolean(start) !== running && { start: running }),
    ...(isListed && source.provider === 'bpg' && (recordedPool ?? '') !== (pool ?? '') && { pool_id: pool ?? null }),
  };
}

/** Without a balloon in Proxmox, the guest's is its memory. Telmate sends the HCL's with every update. */
function unreadBalloon({ instance: { source, stored } }: GuestSite, facts: GuestFacts): JsonObject {
  const { balloon, memory } = stored.attributes;
  const now = Number(settingOf(facts, 'memory'));
  const follows = source.provider === 'telmate' && balloon === memory && facts.entries.balloon === undefined;
  return follows && now !== memory ? { balloon: now } : {};
}

/** The top-level values that the state must be told. */
export function unreadDrift(resource: ResourceDraft, site: GuestSite): JsonObject {
  const { facts } = site.instance;
  return facts
    ? { ...unreadParts(resource, site, facts), ...unreadPlacement(site, facts), ...unreadBalloon(site, facts) }
    : {};
}
