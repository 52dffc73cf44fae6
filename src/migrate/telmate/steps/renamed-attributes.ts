import { attributeOf, renameAttribute } from '../../../hcl/edit/body.ts';
import type { Step } from '../../engine/route.ts';

function renamed(id: string, since: string, old: string, name: string): Step {
  return {
    id,
    since,
    converts: [old],
    migrate(vm) {
      if (attributeOf(vm.block, old) && attributeOf(vm.block, name)) {
        return vm.refuse({
          at: attributeOf(vm.block, old),
          message: `Both ${old} and ${name} are set.`,
          help: `Delete ${old}.`,
        });
      }
      renameAttribute(vm.block, old, name);
      vm.renames.set(old, { read: `@.${name}` });
    },
  };
}

export const description = renamed('telmate/description', '3.0.2-rc02', 'desc', 'description');
export const startAtNodeBoot = renamed('telmate/start-at-node-boot', '3.0.2-rc06', 'onboot', 'start_at_node_boot');
export const powerState = renamed('telmate/power-state', '3.0.2-rc08', 'vm_state', 'power_state');
