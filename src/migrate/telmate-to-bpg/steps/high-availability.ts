import { attributeOf } from '../../../hcl/edit/body.ts';
import type { Guest } from '../../../pve/guest.ts';
import type { Step } from '../../engine/route.ts';
import { gone, addRenames, removeAll } from '../moves.ts';

const NAMES = ['hastate', 'hagroup'];

const resourceId = ({ kind, vmid }: Guest): string => `${kind === 'vm' ? 'vm' : 'ct'}:${vmid}`;

/** In bpg it is a resource of its own, which the user must take over knowingly: PVE 9 has no HA groups. */
export const highAvailability: Step = {
  id: 'telmate-to-bpg/high-availability',
  converts: NAMES,
  check({ guest }, report) {
    if (!guest?.ha?.state) return;
    const group = guest.ha.group ? `, group = "${guest.ha.group}"` : '';
    report.note({
      message: 'The guest is under high availability. Proxmox keeps that, but its bpg resource does not manage it.',
      help: `Declare a proxmox_haresource with resource_id = "${resourceId(guest)}", state = "${guest.ha.state}"${group}, and import it with the id ${resourceId(guest)}.`,
    });
  },
  migrate(resource) {
    const { block, sites } = resource;
    const state = attributeOf(block, 'hastate');
    const isUnused = sites.every((site) => site.value('hastate') === null || site.value('hastate') === '');
    if (state && !isUnused) {
      resource.refuse({
        at: state,
        path: 'hastate',
        message: 'bpg manages high availability with a resource of its own, proxmox_haresource.',
        help: 'Delete hastate and hagroup from the HCL without applying, and migrate again. Proxmox keeps them, and the report then gives the resource to import.',
      });
    }
    removeAll(block, NAMES);
    addRenames(resource, gone(NAMES));
  },
};
