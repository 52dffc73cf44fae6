import type { Release } from '../../../providers/releases.ts';
import { blocksIn, type JsonObject } from '../../../util/json.ts';
import { missingFacts } from '../../engine/checks/missing-facts.ts';
import { isImported } from '../../engine/imported.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Instance, Step, MigrationContext } from '../../engine/route.ts';
import { guestSites, type GuestSite } from '../../engine/site.ts';
import type { Fields } from '../../engine/values/fields.ts';
import { matchGuests } from '../../engine/values/match-guest.ts';
import { limitsReached } from './limits.ts';

/** A state that the target's apply wrote already agrees with its guest, as far as a migration is concerned. */
export function isCurrent(instance: Instance, { target }: Pick<MigrationContext, 'target'>): boolean {
  const { source } = instance;
  return source.provider === target.provider && source.version === target.version && !isImported(instance);
}

/** Leaves out the names and formats that a new guest works out for its own volumes. */
export function withoutOwnVolumes(site: GuestSite, stored: JsonObject): JsonObject {
  const disk = blocksIn(stored.disk).map((block, position) => {
    const hasFormat = site.children('disk')?.[position]?.has('file_format') ?? false;
    return {
      ...block,
      path_in_datastore: block.datastore_id === '' ? block.path_in_datastore : undefined,
      file_format: hasFormat || block.file_format !== 'raw' ? block.file_format : undefined,
    };
  });
  // A volume's own name would give a new container the old one's volume.
  const mounts = blocksIn(stored.mount_point).map((block) => ({
    ...block,
    volume: typeof block.volume === 'string' ? block.volume.replace(/^([^/:]+):.*/, '$1') : block.volume,
  }));
  return { ...stored, ...(stored.disk && { disk }), ...(stored.mount_point && { mount_point: mounts }) };
}

/** What the HCL is compared with. It leaves out what a new guest works out for itself, and what the user ignores. */
function worthDeclaring(resource: ResourceDraft, site: GuestSite): JsonObject {
  if (isCurrent(site.instance, resource)) return {};
  const stored = resource.readBack(site);
  const isUndeclared = (name: string): boolean => resource.schema.blocks.has(name) && !site.has(name);
  // Older bpg left ignored disks alone, and this release does too. They may be volumes that come and go.
  const isLeftAlone = (name: string): boolean =>
    resource.ignores([name]) && (name === 'disk' ? resource.source.provider === 'bpg' : isUndeclared(name));
  // From Telmate, the state takes its clone block from the HCL.
  const clone = resource.source.provider === 'bpg' ? stored.clone : undefined;
  const all = Object.entries({ ...withoutOwnVolumes(site, stored), clone });
  return Object.fromEntries(all.filter(([name]) => !isLeftAlone(name)));
}

function canBeDescribed(resource: ResourceDraft, site: GuestSite): boolean {
  const { instance } = site;
  const { guest, facts } = instance;
  if (!guest || isCurrent(instance, resource)) return true;
  const blockers = facts
    ? limitsReached({
        guest,
        stored: resource.readBack(site),
        ignores: resource.ignores,
        instance,
        target: resource.target,
      })
    : [missingFacts(instance, 'The state does not hold all that bpg reads, and a difference would change the guest.')];
  for (const blocker of blockers) resource.refuse({ instance, ...blocker });
  return blockers.length === 0;
}

/** A refresh overwrites most of the state, so the plan is empty only if the HCL says what PVE has. */
export function matchStep(fieldsOf: (target: Release) => Fields): Step {
  return {
    id: 'bpg/match-guest',
    matchesGuests: true,
    migrate(resource) {
      const sites = guestSites(resource);
      if (sites.map((site) => canBeDescribed(resource, site)).every(Boolean))
        matchGuests(resource, fieldsOf(resource.target), (site) => worthDeclaring(resource, site));
    },
  };
}
