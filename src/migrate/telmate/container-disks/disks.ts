// Finds each `proxmox_lxc_disk` block with its objects in state, and the containers that they belong to.
import { formatAddress, type ResourceAddress } from '../../../hcl/address.ts';
import type { Configuration } from '../../../hcl/configuration.ts';
import type { Resource } from '../../../hcl/module.ts';
import { CONTAINER_TYPE, DISK_TYPE } from '../../../providers/telmate/device-fields.ts';
import type { StateInstance, StateResource } from '../../../terraform/state/state.ts';
import { type Json, stringIn } from '../../../util/json.ts';
import { Drafts } from '../../engine/config/hcl-drafts.ts';
import type { Workspace } from '../../engine/instances.ts';
import { ownerOf } from './mount-block.ts';

/** From `pve1/lxc/100`. The node in it may be out of date. */
export const vmidIn = (id: Json | undefined): number => Number(/\d+$/.exec(stringIn(id) ?? '')?.[0]);

export interface StoredDisk {
  workspace: Workspace;
  resource: StateResource;
  stored: StateInstance;
  /** Its container, if the same state has that. */
  container?: StateInstance;
}

export function storedDisks(workspace: Workspace): StoredDisk[] {
  const ofType = (wanted: string): StateResource[] =>
    workspace.state?.resources.filter(({ mode, type }) => mode === 'managed' && type === wanted) ?? [];
  const containers = ofType(CONTAINER_TYPE).flatMap(({ instances }) => instances.filter(({ deposed }) => !deposed));
  const byVmid = new Map(containers.map((container) => [vmidIn(container.attributes.id), container]));
  return ofType(DISK_TYPE).flatMap((resource) =>
    resource.instances.map((stored) => ({
      workspace,
      resource,
      stored,
      container: byVmid.get(vmidIn(stored.attributes.container)),
    })),
  );
}

export const diskBlocksIn = ({ resources }: Configuration['root']): Resource[] =>
  [...resources.values()].filter(({ mode, type }) => mode === 'managed' && type === DISK_TYPE);

/** Each disk with its container: by the state, or else by what its block says. */
export function ownersIn(workspace: Workspace): { part: ResourceAddress; owner: ResourceAddress }[] {
  const stored = storedDisks(workspace);
  const inState = stored.flatMap(({ stored, container }) =>
    container ? { part: stored.address, owner: container.address } : [],
  );
  const known = new Set(stored.map(({ resource }) => formatAddress(resource)));
  const drafts = new Drafts();
  const declared = (workspace.configuration?.instances() ?? []).flatMap(({ type, address, file, block }) => {
    const isNew = type === DISK_TYPE && !known.has(formatAddress({ ...address, key: undefined }));
    const owner = isNew ? ownerOf(drafts.blockOf(file, block)) : undefined;
    return owner ? { part: address, owner: { ...address, type: CONTAINER_TYPE, name: owner.name } } : [];
  });
  return [...inState, ...declared];
}
