import type { Drive } from '../../pve/guest.ts';
import { mountsInOrder, mountNumber } from '../../pve/volumes.ts';
import { objectsIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import { storedPlacement } from './stored-common.ts';

function mountPoint(refresh: Refresh, drive: Drive): JsonObject {
  const { kind, volume = '' } = drive;
  const slot = mountNumber(drive);
  const old = objectsIn(refresh.prior.mountpoint).find((block) => block.slot === slot);
  const place =
    kind === 'host' ? { storage: old?.storage ?? '', file: undefined } : { file: volume.replace(/^.*?:/, '') };
  return refresh.device('mountpoint', refresh.driveOptions(drive), { slot, key: old?.key ?? String(slot), ...place });
}

function devices(refresh: Refresh): JsonObject {
  const root = refresh.guest.drives.get('rootfs');
  const [mounts, nics] = [mountsInOrder(refresh.guest), refresh.nics()];
  // FlattenDevicesList counts up to the number of devices, and so misses the last ones after a gap.
  return {
    rootfs: root ? [refresh.device('rootfs', refresh.driveOptions(root))] : refresh.prior.rootfs,
    mountpoint: mounts
      .filter(({ slot }) => Number(slot.slice('mp'.length)) < mounts.length)
      .map((drive) => mountPoint(refresh, drive)),
    network: nics
      .filter(({ number }) => number < nics.length)
      .map(({ number, options }) => refresh.device('network', options, { id: number })),
  };
}

/** What Telmate stores for a container after a refresh. */
export function storedContainer(refresh: Refresh): JsonObject {
  const { prior, inferred, isFirst } = refresh;
  const { rootfs, mountpoint } = prior;
  const network = objectsIn(prior.network).map((nic, position) => ({ ...nic, id: nic.id ?? position }));
  const declaresMounts = !inferred && refresh.declared?.has('mountpoint') === true && !refresh.ignores(['mountpoint']);
  // A refresh reads these only if the state already has some.
  const unread = ['features', 'mountpoint', 'network'].filter(
    (name) => !isFirst && objectsIn(prior[name]).length === 0 && !(name === 'mountpoint' && declaresMounts),
  );
  return refresh.override(refresh.attributes(isFirst ? [] : ['features']), {
    ...storedPlacement(refresh, 'lxc'),
    ...(inferred ? { rootfs, mountpoint, network } : devices(refresh)),
    ...(isFirst && { start: refresh.guest.running ?? false }),
    ...Object.fromEntries(unread.map((name) => [name, []])),
  });
}
