import { attributeOf, remove, renameAttribute } from '../../../hcl/edit/body.ts';
import { usbSelectorOf } from '../../../providers/telmate/stored-devices.ts';
import { renamesOf } from '../../engine/config/references/renames.ts';
import type { Step } from '../../engine/route.ts';
import { addIds, lacksIds } from './positions.ts';

/** 3.0.1-rc5 requires a USB device's `id`, and splits `host` by what it names. */
export const usbIds: Step = {
  id: 'telmate/usb-ids',
  breaking: true,
  converts: ['usb.id', 'usb.host'],
  migrate(vm) {
    if (!lacksIds(vm, 'usb')) return;
    for (const device of addIds(vm, 'usb')) {
      const host = attributeOf(device, 'host')?.expression;
      // For an expression the old name stays: it still works, and takes either kind.
      if (host?.kind !== 'literal') continue;
      const selector = usbSelectorOf(String(host.value));
      if (selector) renameAttribute(device, 'host', selector);
      else remove(device, attributeOf(device, 'host'));
    }
    vm.renames.set('usb', { elements: renamesOf({ host: 'coalesce(@.device_id, @.port_id, @.host, "spice")' }) });
  },
};
