// A `proxmox_lxc_disk` that stays one. Its schema is the same in every release.
import { blocksOf, commentAbove, insert } from '../../../hcl/edit/body.ts';
import { DraftBlock } from '../../../hcl/edit/draft.ts';
import { DISK_TYPE } from '../../../providers/telmate/device-fields.ts';
import { parseOptions } from '../../../pve/options.ts';
import type { JsonObject } from '../../../util/json.ts';
import type { ResourceRoute, Step } from '../../engine/route.ts';
import { guestSites } from '../../engine/site.ts';
import { fieldsOf } from '../../engine/values/fields.ts';
import { matchGuests } from '../../engine/values/match-guest.ts';
import { vmidIn } from './disks.ts';
import { FLAGS } from './mount-block.ts';

const OPTIONS = 'mountoptions';

const readBack: ResourceRoute['readBack'] = ({ stored: { attributes } }, { cluster }) => {
  const [facts, slot] = [cluster.get(vmidIn(attributes.container)), `mp${Number(attributes.slot)}`];
  const [entry, storage] = [facts?.entries[slot], facts?.drives.get(slot)?.storage];
  if (entry === undefined || storage === undefined) return attributes;
  const options = parseOptions(entry);
  const flags = Object.fromEntries(FLAGS.map((name) => [name, options[name] === '1']));
  return { ...attributes, ...flags, storage, mp: options.mp, size: options.size };
};

const matchDisk: Step = {
  id: 'telmate/match-disk',
  migrate(disk) {
    for (const site of guestSites(disk)) {
      if (site.value('backup') !== true || disk.readBack(site).backup) continue;
      disk.warn({
        instance: site.instance,
        path: 'backup',
        message: 'backup = true never reached Proxmox: this volume is NOT being backed up.',
        help: 'The provider does not send it. Turn the backup on in Proxmox, then set backup = true again.',
      });
    }
    const settings = ({ storage, mp, size, ...others }: JsonObject): JsonObject => ({
      ...{ storage, mp, size },
      ...Object.fromEntries(FLAGS.map((name) => [name, others[name]])),
    });
    matchGuests(disk, fieldsOf({}), (site) => settings(disk.readBack(site)));
  },
};

const mountOptions: Step = {
  id: 'telmate/mount-options',
  migrate(disk) {
    if (guestSites(disk).length === 0 || disk.ignores([OPTIONS]) || blocksOf(disk.block, OPTIONS).length > 0) return;
    const block = insert(disk.block, new DraftBlock(OPTIONS));
    commentAbove(block, 'The provider always reads this block back. Take it out to create a disk: it crashes on it.');
    disk.warn({
      path: OPTIONS,
      message: `Only a ${OPTIONS} block ends this disk's diff, and with one the provider crashes when it creates a disk.`,
      help: `Take the block out while you create a disk. Or put ignore_changes = [${OPTIONS}] in its place.`,
    });
  },
};

export const diskRoute: ResourceRoute = {
  targetType: DISK_TYPE,
  steps: [matchDisk, mountOptions],
  readBack,
  movePath: (path) => path,
};
