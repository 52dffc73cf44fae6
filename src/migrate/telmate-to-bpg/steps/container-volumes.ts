import { annotate, attributeOf, contentsAt, remove, setAttribute } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument } from '../../../hcl/edit/source-text.ts';
import { formatSize, parseSize } from '../../../pve/size.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { knownValues } from '../../engine/values/convert.ts';
import { noteMissingBackups } from '../../telmate/steps/match-container.ts';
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
    for (const mount of noteMissingBackups(container, 'Set backup = true again after the migration. bpg sends it.')) {
      if (attributeOf(mount, 'backup')?.text !== 'true') continue;
      annotate(
        setAttribute(mount, 'backup', 'false'),
        'true never reached Proxmox: this volume is NOT being backed up',
      );
    }
    for (const mount of contentsAt(container.block, ['mountpoint'])) chooseSource(container, mount);
    convertBlocks(container, 'rootfs', 'disk', ROOT, ['ro', 'shared']);
    convertBlocks(container, 'mountpoint', 'mount_point', MOUNT, ['key', 'slot', 'file']);
  },
};
