import { annotate, attributeOf, contentsAt, remove, setAttribute } from '../../../hcl/edit/body.ts';
import { DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument } from '../../../hcl/edit/source-text.ts';
import { formatSize, parseSize } from '../../../pve/size.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { knownValues } from '../../engine/values/convert.ts';
import { SIZE_TO_GIBIBYTES } from '../conversions.ts';
import type { Moves } from '../moves.ts';
import { convertBlocks, orderBy } from './devices.ts';

const ROOT: Moves = {
  storage: 'datastore_id',
  size: { to: 'size', convert: SIZE_TO_GIBIBYTES, read: (size) => `"\${${size}}G"` },
  volume: 'path_in_datastore',
};

const MOUNT: Moves = {
  storage: { to: 'volume', read: (volume) => `split(":", ${volume})[0]` },
  mp: 'path',
  // bpg compares it as text, and replaces the container if it differs.
  size: {
    to: 'size',
    convert: {
      value: (size) => (typeof size === 'string' && parseSize(size) ? formatSize(parseSize(size) ?? 0) : size),
      expressions: (size) => [size.argument],
    },
  },
};

/** Telmate never sent a mount point's `backup = true`. The HCL must not go on promising it. */
function noteMissingBackups(container: ResourceDraft): void {
  const unheeded = new Set<DraftBlock>();
  for (const site of container.sites) {
    for (const mount of site.children('mountpoint') ?? []) {
      const drive = site.instance?.facts?.drives.get(`mp${mount.position}`);
      if (mount.value('backup') !== true || !drive || drive.options.backup === '1') continue;
      unheeded.add(mount.body);
      container.note({
        at: attributeOf(mount.body, 'backup'),
        instance: site.instance,
        path: `mount_point[${mount.position}].backup`,
        message: `backup = true never reached Proxmox: the volume on ${drive.slot} is NOT being backed up.`,
        help: 'Set backup = true again after the migration. bpg sends it.',
      });
    }
  }
  for (const mount of [...unheeded].filter((body) => attributeOf(body, 'backup')?.text === 'true'))
    annotate(setAttribute(mount, 'backup', 'false'), 'true never reached Proxmox: this volume is NOT being backed up');
}

/** A bind mount named its folder in `volume`, and often in `storage` too. */
function chooseSource(container: ResourceDraft, mount: DraftBlock): void {
  const [storage, volume] = [attributeOf(mount, 'storage'), attributeOf(mount, 'volume')];
  const volumes = knownValues(container, mount, 'volume');
  if (!volume || !storage) return;
  const isPath = (value: unknown): boolean => typeof value === 'string' && value.startsWith('/');
  if (volumes.length > 0 && volumes.every(isPath)) return remove(mount, storage);
  if (volumes.some(isPath) || volumes.length === 0)
    storage.text = `coalesce(${argument(volume.text)}, ${argument(storage.text)})`;
  remove(mount, volume);
}

export const containerVolumes: Step = {
  id: 'telmate-to-bpg/volumes',
  converts: ['rootfs', 'mountpoint'],
  migrate(container) {
    orderBy(container, 'mountpoint', 'slot');
    noteMissingBackups(container);
    for (const mount of contentsAt(container.block, ['mountpoint'])) chooseSource(container, mount);
    convertBlocks(container, 'rootfs', 'disk', ROOT, ['ro', 'shared']);
    convertBlocks(container, 'mountpoint', 'mount_point', MOUNT, ['key', 'slot', 'file']);
  },
};
