import { stringsIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';

/** What VMs and containers have in common beyond the table. */
export function storedPlacement({ guest, prior, declared }: Refresh, kind: 'qemu' | 'lxc'): JsonObject {
  const hasList = declared
    ? declared.value('target_nodes') !== null
    : !prior.target_node && stringsIn(prior.target_nodes).length > 0;
  return {
    id: guest.node && guest.vmid ? `${guest.node}/${kind}/${guest.vmid}` : prior.id,
    vmid: guest.vmid,
    target_node: hasList ? null : guest.node,
    // An import fills the list. Beside `target_node`, the provider refuses it.
    target_nodes: declared && !hasList ? null : prior.target_nodes,
    current_node: guest.node,
  };
}
