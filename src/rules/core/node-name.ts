import { formatPath } from '../../util/attribute-path.ts';
import { textsAt } from '../arguments.ts';
import type { CoreRule } from '../rule.ts';

const NODES = ['target_node', 'target_nodes', 'pve_node', 'node_name', 'clone.node_name'];

export const nodeName: CoreRule = {
  id: 'core/node-name',
  summary: 'A node is named by its address, its URL or with its domain, so the apply fails.',
  checkConfig(resource, report) {
    for (const { path, text } of textsAt(resource.values, ...NODES)) {
      if (!/[.:/]/.test(text)) continue;
      report.hazard({
        path,
        message: `${formatPath(path)} is ${resource.show(...path)}, but Proxmox VE knows a node only by its short host name. The apply fails, often with "400 Parameter verification failed".`,
        help: 'Use the name that the web interface shows under Datacenter, such as "pve".',
      });
    }
  },
};
