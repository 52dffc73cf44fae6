import { attributeOf, remove } from '../../../hcl/edit/body.ts';
import type { Step } from '../../engine/route.ts';

const REMOVED = {
  preprovision: 'the provider no longer provisions guests',
  guest_agent_ready_timeout: 'agent_timeout now limits that wait',
};

export const removedSettings: Step = {
  id: 'telmate/removed-settings',
  breaking: true,
  drops: REMOVED,
  migrate(vm) {
    for (const [name, reason] of Object.entries(REMOVED)) {
      remove(vm.block, attributeOf(vm.block, name));
      vm.renames.set(name, { refusal: `It is gone: ${reason}. Delete the reference.` });
    }
  },
};
