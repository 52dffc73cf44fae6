import type { Guest } from '../pve/guest.ts';
import { has as bpgHas } from './bpg/releases.ts';
import { PROVIDERS } from './index.ts';
import type { Release } from './releases.ts';
import { IPCONFIGS } from './telmate/device-fields.ts';
import { has as telmateHas } from './telmate/releases.ts';

/** What forces a replacement beside the attributes that count only on create. In doubt, a path is here. */
function replacingPaths(release: Release, kind: Guest['kind']): (string | false)[] {
  if (release.provider === 'telmate') {
    return kind === 'vm'
      ? ['cicustom', 'efidisk', 'iso', 'tpm_state', ...(telmateHas(release, 'sendsOsType') ? [] : IPCONFIGS)]
      : ['rootfs.storage', !telmateHas(release, 'tracksNode') && 'target_node'];
  }
  if (kind === 'container') {
    const volumes = [
      !bpgHas(release, 'growsContainerDisk') && 'disk.size',
      bpgHas(release, 'replacesForMountPoint') && 'mount_point',
    ];
    return [
      'clone',
      'disk.datastore_id',
      'initialization.user_account',
      'node_name',
      'template',
      'unprivileged',
      ...volumes,
    ];
  }
  return [
    ...['amd_sev', 'clone', 'node_name', 'template'],
    ...(bpgHas(release, 'movesFirmwareVolumes') ? ['efi_disk.type', 'tpm_state.version'] : ['efi_disk', 'tpm_state']),
    ...['type', 'meta_data_file_id', 'network_data_file_id', 'user_data_file_id', 'vendor_data_file_id'].map(
      (name) => `initialization.${name}`,
    ),
    !bpgHas(release, 'addsDisksInPlace') && 'disk.file_format',
    !bpgHas(release, 'updatesLoginInPlace') && 'initialization.user_account',
  ];
}

/** Whether a change at a dotted path may replace the guest. A plan says so itself, so this is for where there is none. */
export function mayReplace(release: Release, kind: Guest['kind'], dotted: string): boolean {
  const provider = PROVIDERS[release.provider];
  const fields = provider.fields(provider.types[kind], release);
  if (fields.at(dotted)?.role === 'create') return true;
  return replacingPaths(release, kind).some((path) => path && `${dotted}.`.startsWith(`${path}.`));
}
