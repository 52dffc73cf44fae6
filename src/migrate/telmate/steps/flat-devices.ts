import { attributeOf, blocksOf, gather, remove, setAttribute } from '../../../hcl/edit/body.ts';
import { piecesOf, quote, templateText } from '../../../hcl/edit/source-text.ts';
import { CLOUD_INIT_ATTRIBUTES } from '../../../providers/telmate/device-fields.ts';
import { has } from '../../../providers/telmate/releases.ts';
import type { Step } from '../../engine/route.ts';

const DISK = { disk_gb: 'size', storage: 'storage', storage_type: 'type' };
const NIC = { nic: 'model', bridge: 'bridge', vlan: 'tag', mac: 'macaddr' };
const NAMES = Object.keys({ ...DISK, ...NIC });

/** `disk_gb`, `nic` and their like stood for the first disk and NIC, and were ignored from 2.9.12. They become 2.x blocks here. */
export const flatDevices: Step = {
  id: 'telmate/flat-devices',
  breaking: true,
  converts: NAMES,
  migrate({ block, source, renames }) {
    const counts = (name: string, type: string): boolean =>
      has(source, 'readsFlatDevices') && !!attributeOf(block, name) && blocksOf(block, type).length === 0;
    if (counts('storage', 'disk')) {
      const disk = gather(block, 'disk', DISK);
      const size = attributeOf(disk, 'size');
      if (size) size.text = templateText([...piecesOf(size.text), 'G']);
      const bus = CLOUD_INIT_ATTRIBUTES.some((name) => attributeOf(block, name)) ? 'scsi' : 'virtio';
      if (!attributeOf(disk, 'type')) setAttribute(disk, 'type', quote(bus));
    }
    if (counts('nic', 'network')) gather(block, 'network', NIC);
    for (const name of NAMES) {
      remove(block, attributeOf(block, name));
      renames.set(name, { refusal: 'Refer to the disk or network block instead.' });
    }
  },
};
