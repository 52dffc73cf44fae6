import { isExact } from '../../providers/edit.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { blocksIn, type JsonObject } from '../../util/json.ts';
import type { Change } from '../change.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

const isConnected = (nic: JsonObject): boolean => nic.enabled !== false && nic.disconnected !== true;

/** A gateway that goes because the address is now leased is no loss. */
function clearsAddress(change: Change, line: Line): boolean {
  if (!isExact(line) || typeof line.before !== 'string' || !line.before || line.after) return false;
  const address = valueAt(change.after, [...line.path.slice(0, -1), 'address']);
  return address !== 'dhcp' && address !== 'auto';
}

export const networkCutOff: ProviderRule = {
  id: 'bpg/network-cut-off',
  summary: 'A guest loses a NIC, an address or its gateway.',
  ...BPG_GUESTS,
  actions: ['update'],
  attributes: ['initialization', 'network_device', 'network_interface'],
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const name = edit.kind === 'vm' ? 'network_device' : 'network_interface';
    if (edit.changes(name) && !change.isUnknown([name])) {
      const next = blocksIn(change.after[name]);
      blocksIn(change.before[name]).forEach((old, index) => {
        const nic = next[index];
        if (!isConnected(old) || (nic && isConnected(nic))) return;
        const lines = change
          .linesAt(name, index)
          .filter(({ path }) => !nic || path[2] === 'enabled' || path[2] === 'disconnected');
        report.hazard({
          lines,
          message:
            'The guest loses a network connection. NICs go by position, so deleting any block takes away the last NIC and gives its settings to the one before.',
          help: 'Keep the block, also for a NIC that came from the template. If you mean it, pass --allow.',
        });
      });
    }
    report.hazard({
      lines: change
        .linesAt('initialization', 0, 'ip_config')
        .filter((line) => !change.prediction.idle.has(line) && clearsAddress(change, line)),
      message: 'An address or gateway is cleared, which may cut the guest off when it next starts.',
      help: 'Write the value that the guest has. If you mean it, pass --allow.',
    });
  },
};
