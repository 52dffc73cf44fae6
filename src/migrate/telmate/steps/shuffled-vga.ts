import { objectsIn } from '../../../util/json.ts';
import type { Step } from '../../engine/route.ts';

/** The provider's API library joins the options of `vga` in the order of a Go map, which is random. */
export const shuffledVga: Step = {
  id: 'telmate/shuffled-vga',
  check({ stored }, report) {
    if (!objectsIn(stored.attributes.vga).some(({ type, memory }) => type && memory)) return;
    report.note({
      message:
        'Any update may restart this VM: the provider sends the type and memory of vga in a random order, and Proxmox takes a new order for a change.',
      help: 'Apply at a time when a restart is acceptable, or remove memory from the vga block.',
    });
  },
};
