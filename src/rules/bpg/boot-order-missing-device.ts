import { missingBootDevices } from '../../providers/bpg/boot-order.ts';
import { missingOnCreate } from '../../providers/bpg/create.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

const helpFor = (devices: string[]): string =>
  `Take ${listOf(devices)} out of the boot order. Name only the interfaces of declared drives, and net0, net1 and so on for the NICs.`;

const messageFor = (devices: string[]): string =>
  `The VM has no ${listOf(devices)}. Proxmox VE refuses an update with such a boot order, and a VM created with it may find nothing to boot from.`;

const DEVICE_BLOCKS = ['cdrom', 'disk', 'initialization', 'network_device'];

export const bootOrderMissingDevice: ProviderRule = {
  id: 'bpg/boot-order-missing-device',
  summary: 'The boot order names a device that the VM does not have.',
  ...BPG_VMS,
  actions: ['create', 'update'],
  attributes: ['boot_order'],
  checkPlan(change, report) {
    const isNew = change.action === 'create';
    const isOpen = DEVICE_BLOCKS.some((name) => change.isUnknown([name]));
    const missing = isNew ? (isOpen ? [] : missingOnCreate(change.after)) : missingBootDevices(change.prediction.edit);
    if (missing.length === 0) return;
    report.hazard({
      lines: isNew ? undefined : change.linesAt('boot_order'),
      path: ['boot_order'],
      message: messageFor(missing),
      help: helpFor(missing),
    });
  },
  checkConfig(resource, report) {
    const isOpen = DEVICE_BLOCKS.some((name) =>
      resource.isUnknown(name, 0, name === 'network_device' ? 'enabled' : 'interface'),
    );
    const missing = isOpen || !resource.isUnset('clone') ? [] : missingOnCreate(resource.values);
    if (missing.length > 0)
      report.hazard({ path: ['boot_order'], message: messageFor(missing), help: helpFor(missing) });
  },
};
