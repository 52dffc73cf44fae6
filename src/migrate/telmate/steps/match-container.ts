import { attributeOf } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { matchGuests } from '../../engine/values/match-guest.ts';
import { containerFields, POOL_FIELDS } from '../fields.ts';

/** Telmate does not send a mount point's `backup = true`. Returns the blocks that promise a backup which there is not. */
export function noteMissingBackups(container: ResourceDraft, help: string): DraftBlock[] {
  return container.sites.flatMap((site) =>
    (site.children('mountpoint') ?? []).flatMap((mount) => {
      const drive = site.instance?.guest?.drives.get(`mp${Number(mount.value('slot') ?? mount.position)}`);
      if (mount.value('backup') !== true || !drive || drive.options.backup === '1') return [];
      container.warn({
        at: attributeOf(mount.body, 'backup'),
        instance: site.instance,
        path: `mountpoint[${mount.position}].backup`,
        message: `backup = true never reached Proxmox: the volume on ${drive.slot} is NOT being backed up.`,
        help,
      });
      return [mount.body];
    }),
  );
}

export const matchContainer: Step = {
  id: 'telmate/match-container',
  converts: ['current_node', 'network.id', 'network.mtu'],
  migrate(container) {
    noteMissingBackups(
      container,
      'The provider does not send it. Turn the backup on in Proxmox, then set backup = true again.',
    );
    matchGuests(container, containerFields(container.target));
  },
};

/** From 3.0.1-rc6 a pool's comment has a default. */
export const matchPool: Step = { id: 'telmate/match-pool', migrate: (pool) => matchGuests(pool, POOL_FIELDS) };
