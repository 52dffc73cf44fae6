import { attributeOf } from '../../../hcl/edit/body.ts';
import { objectsIn } from '../../../util/json.ts';
import type { Step } from '../../engine/route.ts';
import { matchGuests } from '../../engine/values/match-guest.ts';
import { containerFields, POOL_FIELDS } from '../fields.ts';

export const matchContainer: Step = {
  id: 'telmate/match-container',
  converts: ['current_node', 'network.id', 'network.mtu'],
  migrate(container) {
    for (const site of container.sites.filter((each) => each.hasInstance())) {
      const stored = objectsIn(container.readBack(site).mountpoint);
      for (const mount of site.children('mountpoint') ?? []) {
        const read = stored.find(({ slot }) => slot === Number(mount.value('slot')));
        if (mount.value('backup') !== true || read?.backup !== false) continue;
        container.note({
          at: attributeOf(mount.body, 'backup'),
          instance: site.instance,
          path: `mountpoint[${mount.position}].backup`,
          message: `backup = true never reached Proxmox: the volume on mp${Number(read.slot)} is NOT being backed up.`,
          help: 'The provider does not send it. Turn the backup on in Proxmox, then set backup = true again.',
        });
      }
    }
    matchGuests(container, containerFields(container.target));
  },
};

/** From 3.0.1-rc6 a pool's comment has a default. */
export const matchPool: Step = { id: 'telmate/match-pool', migrate: (pool) => matchGuests(pool, POOL_FIELDS) };
