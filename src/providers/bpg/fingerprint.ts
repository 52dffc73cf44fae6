import type { ResourceChange } from '../../terraform/plan.ts';
import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import { once } from '../../util/memo.ts';
import { namesIn } from '../fields.ts';
import type { Release } from '../releases.ts';
import { isFrom, type Span } from '../span.ts';
import { BPG, NEWEST_BPG_VERSION } from './releases.ts';
import { BPG_CONTAINER, BPG_VM } from './values.ts';

type Values = Pick<ResourceChange, 'type'> &
  Partial<Pick<ResourceChange, 'before' | 'after' | 'afterUnknown' | 'hidden'>>;

const OLDEST_VERSION = '0.30.0';

/** An attribute, the release that added it, and the one that removed it. */
type Mark = readonly [attribute: string, added: string, removed?: string];

const MARKS: Record<string, readonly Mark[]> = {
  [BPG_VM]: [
    ['timeout_create', '0.36.0'],
    ['hook_script_file_id', '0.39.0'],
    ['stop_on_destroy', '0.41.0'],
    ['protection', '0.49.0'],
    ['disk.aio', '0.49.0'],
    ['numa', '0.52.0'],
    ['disk.serial', '0.60.0'],
    ['vga.enabled', OLDEST_VERSION, '0.65.0'],
    ['watchdog', '0.66.0'],
    ['rng', '0.72.0'],
    ['reboot_after_update', '0.73.0'],
    ['initialization.dns.server', OLDEST_VERSION, '0.75.0'],
    ['virtiofs', '0.76.0'],
    ['amd_sev', '0.78.0'],
    ['disk.import_from', '0.79.0'],
    ['purge_on_destroy', '0.87.0'],
    ['agent.wait_for_ip', '0.88.0'],
    ['initialization.file_format', '0.88.0'],
    ['hotplug', '0.93.0'],
    ['disk.queues', '0.109.0'],
  ],
  [BPG_CONTAINER]: [
    ['start_on_boot', '0.34.0'],
    ['startup', '0.44.0'],
    ['timeout_create', '0.50.0'],
    ['timeout_clone', '0.54.0'],
    ['protection', '0.64.0'],
    ['device_passthrough', '0.70.0'],
    ['ipv4', '0.80.0'],
    ['disk.acl', '0.82.0'],
    ['wait_for_ip', '0.88.0'],
    ['environment_variables', '0.89.0'],
    ['disk.path_in_datastore', '0.93.0'],
    ['idmap', '0.97.0'],
    ['initialization.entrypoint', '0.98.0'],
    ['cpu.limit', '0.101.0'],
    ['network_interface.host_managed', '0.104.0'],
    ['features.mknod', '0.106.0'],
  ],
};

const release = (version: string): Release => ({ provider: 'bpg', version });
const isBefore = (one: string, other: string): boolean => !isFrom(release(one), other);

/** Whether the block that would hold the attribute has it. Nothing if there is no such block. */
function holds(values: Json | undefined, names: readonly string[], depth = 0): boolean | undefined {
  const name = names[depth] ?? '';
  if (!isJsonObject(values)) return undefined;
  if (depth === names.length - 1) return name in values;
  const blocks = values[name];
  return holds(Array.isArray(blocks) ? blocks[0] : undefined, names, depth + 1);
}

/** Only plan JSON lists unset attributes, so only there does a missing name tell anything. */
function findMark(resources: readonly Values[], attribute: string): boolean | undefined {
  const steps = namesIn(attribute);
  for (const { before, after, afterUnknown, hidden } of resources) {
    const found = [before, after, afterUnknown].map((values) => holds(values, steps));
    if (found.includes(true)) return true;
    const isComplete = !hidden && 'description' in (before ?? after ?? {});
    if (isComplete && (found[0] === false || found[1] === false)) return false;
  }
  return undefined;
}

/** The first release that has these resources' attributes, and later ones that no longer fit. */
function boundsOf(resources: readonly Values[]): { first: string; limits: string[] } {
  const floors = [OLDEST_VERSION];
  const ceilings: string[] = [];
  for (const [type, marks] of Object.entries(MARKS)) {
    const guests = resources.filter((resource) => resource.type === type);
    for (const [attribute, added, removed] of marks) {
      const found = findMark(guests, attribute);
      if (found === true) floors.push(added);
      if (found === true && removed) ceilings.push(removed);
      if (found === false) (removed ? floors : ceilings).push(removed ?? added);
    }
  }
  const first = floors.reduce((one, other) => (isBefore(one, other) ? other : one));
  return { first, limits: ceilings.filter((ceiling) => isBefore(first, ceiling)) };
}

export function bpgMayHavePlanned({ version }: Release, resources: readonly Values[]): boolean {
  const { first, limits } = boundsOf(resources);
  return (first === OLDEST_VERSION || !isBefore(version, first)) && limits.every((limit) => isBefore(version, limit));
}

/** The releases in which a behaviour begins or ends, and the newest, oldest first. */
const turningPoints = once((): string[] => {
  const bounds = Object.values<Span>(BPG).flatMap(({ from, before }) =>
    [from, before].filter((each) => each !== undefined),
  );
  return [...new Set([...bounds, NEWEST_BPG_VERSION])].sort((one, other) => (isBefore(one, other) ? -1 : 1));
});

/** The releases that have these resources' attributes, oldest first: one for each run that behaves alike. */
export function fingerprintBpg(resources: readonly Values[]): Release[] {
  const { first, limits } = boundsOf(resources);
  const later = turningPoints().filter(
    (version) => isBefore(first, version) && limits.every((limit) => isBefore(version, limit)),
  );
  return [first, ...later].map(release);
}

/** The releases that could have written an object in state, oldest first. An older pin is taken at its word. */
export function versionsThatFit(type: string, attributes: JsonObject, pinned?: Release): string[] {
  const versions = fingerprintBpg([{ type, before: attributes }]).map(({ version }) => version);
  const fits = pinned && isFrom(pinned, versions[0] ?? OLDEST_VERSION) && !isFrom(pinned, NEWEST_BPG_VERSION);
  return fits ? [...versions.filter((version) => isBefore(version, pinned.version)), pinned.version] : versions;
}
