import { BPG, has } from '../../providers/bpg/releases.ts';
import { objectsIn, textIn } from '../../util/json.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

/** The installer's names for LVM-thin and ZFS. The first is the provider's default. */
const RAW_ONLY = ['local-lvm', 'local-zfs'];

export const formatRefused: ProviderRule = {
  id: 'bpg/format-refused',
  summary: 'A new blank disk is qcow2 on a datastore that holds raw disks only, so the apply fails.',
  ...BPG_VMS,
  checkConfig(resource, report) {
    if (resource.state || !resource.isUnset('clone')) return;
    for (const [index, disk] of objectsIn(resource.values.disk).entries()) {
      const isUnset = (name: string): boolean => resource.isUnset('disk', index, name);
      // An import falls back to a format that the datastore has.
      if (!['file_id', 'import_from', 'path_in_datastore'].every(isUnset)) continue;
      if (!isUnset('datastore_id') && !RAW_ONLY.includes(textIn(disk.datastore_id) ?? '')) continue;
      const isDefault = isUnset('file_format') && has(resource.release, 'defaultsToQcow2');
      if (!isDefault && disk.file_format !== 'qcow2') continue;
      report.hazard({
        path: ['disk', index, 'file_format'],
        message: `This disk is qcow2${isDefault ? ' by default' : ''}, which LVM-thin and ZFS cannot hold. Creating the VM fails with "unsupported format".`,
        help: 'Set file_format = "raw".',
        ...(isDefault && { fixedIn: BPG.defaultsToQcow2.before }),
      });
    }
  },
};
