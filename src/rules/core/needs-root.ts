import { BPG_CONTAINER, BPG_VM } from '../../providers/bpg/values.ts';
import { CONTAINER_TYPE, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { formatPath } from '../../util/attribute-path.ts';
import { argumentsAt, textsAt, type Argument } from '../arguments.ts';
import type { ConfiguredResource } from '../config-contract.ts';
import { logsInAsOtherUser, logsInWithToken } from '../login.ts';
import type { CoreRule } from '../rule.ts';

const FEATURES = ['features.fuse', 'features.keyctl', 'features.mknod', 'features.mount'];

/** What Proxmox VE lets only root@pam set, whatever the roles. */
const ROOT_ONLY: Record<string, string[]> = {
  [VM_TYPE]: ['args', 'cpu.affinity'],
  [BPG_VM]: ['kvm_arguments', 'hook_script_file_id', 'cpu.affinity', 'memory.hugepages'],
  [CONTAINER_TYPE]: [...FEATURES, 'hookscript'],
  [BPG_CONTAINER]: [...FEATURES, 'hook_script_file_id', 'device_passthrough.path'],
};

/** Devices of the node by their own id, for which a resource mapping can stand. */
const RAW_DEVICES: Record<string, string[]> = {
  [VM_TYPE]: [
    ...['hostpci.host', 'pci.raw_id', 'pcis.*.raw.raw_id'],
    ...['usb.host', 'usb.device_id', 'usb.port_id', 'usbs.*.device.device_id', 'usbs.*.port.port_id'],
  ],
  [BPG_VM]: ['hostpci.id', 'usb.host'],
};

/** A clone is as privileged as its template, which the HCL does not show. */
function isPrivileged(resource: ConfiguredResource): boolean {
  return resource.isUnset('clone') && (resource.values.unprivileged === false || resource.isUnset('unprivileged'));
}

function rootOnlyArguments(resource: ConfiguredResource): Pick<Argument, 'path'>[] {
  const { type, values, guestKind } = resource;
  const nesting = guestKind === 'container' && isPrivileged(resource) ? ['features.nesting'] : [];
  return [
    ...argumentsAt(values, ...(ROOT_ONLY[type] ?? []), ...nesting).filter(({ value }) => value),
    ...textsAt(values, 'mountpoint.volume', 'mount_point.volume').filter(({ text }) => text.startsWith('/')),
  ];
}

const AS_ROOT = 'Give this resource a provider alias that logs in as root@pam with its password';

export const needsRoot: CoreRule = {
  id: 'core/needs-root',
  summary: 'Only root@pam may set an argument, and the provider logs in with an API token or as another user.',
  types: Object.keys(ROOT_ONLY),
  checkConfig(resource, report) {
    // A guest that exists has the setting already.
    if (resource.state) return;
    const hasToken = logsInWithToken(resource);
    if (!hasToken && !logsInAsOtherUser(resource)) return;
    const login = hasToken ? "with an API token, and not even root's counts as root" : 'as another user';
    const claimAll = (found: Pick<Argument, 'path'>[], help: string): void => {
      for (const { path } of found) {
        const message = `Only root@pam may set ${formatPath(path)}, but the provider logs in ${login}. Creating the guest fails.`;
        report.hazard({ path, message, help });
      }
    };
    claimAll(rootOnlyArguments(resource), `${AS_ROOT}, or leave the setting out.`);
    claimAll(
      textsAt(resource.values, ...(RAW_DEVICES[resource.type] ?? [])).filter(
        ({ text }) => !/^spice$|mapping=/i.test(text),
      ),
      `${AS_ROOT}, or pass the device through by a resource mapping.`,
    );
  },
};
