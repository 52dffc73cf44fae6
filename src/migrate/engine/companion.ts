import { formatAddress, type InstanceKey } from '../../hcl/address.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import type { NewResource } from '../../terraform/state/edit.ts';
import { withSource } from '../../terraform/state/provider-address.ts';
import { groupBy } from '../../util/group.ts';
import type { JsonObject } from '../../util/json.ts';
import type { Instance } from './route.ts';

/** A resource that takes over a part of a guest's block. */
export interface Companion {
  type: string;
  name: string;
  /** To stand below the guest's, unless the HCL has it already. */
  block?: DraftBlock;
  /** Its object in state, for each guest that has one. */
  objects: Map<Instance, { key?: InstanceKey; attributes: JsonObject }>;
}

/** A companion's entries in one state. They lie in their guests' modules, and use their guests' provider block. */
export function companionResources(
  { type, name, objects }: Companion,
  guests: Instance[],
  providerSource: (guest: Instance) => string,
): NewResource[] {
  const owned = guests.flatMap((guest) => {
    const object = objects.get(guest);
    return object ? [{ guest, object, address: guest.stored.address }] : [];
  });
  return [...groupBy(owned, ({ address }) => formatAddress({ ...address, key: undefined })).values()].flatMap((all) =>
    all.slice(0, 1).map(({ guest, address }) => {
      const modules = address.modules.map((step) => ({ name: step.name }));
      const dependencies = [formatAddress({ ...address, modules, key: undefined })];
      return {
        ...{ modules: address.modules, mode: 'managed' as const, type, name },
        provider: withSource(guest.stored.provider, providerSource(guest)),
        instances: all.map(({ object }) => ({ ...object, dependencies })),
      };
    }),
  );
}
