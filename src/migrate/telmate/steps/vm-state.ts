import { attributeOf, remove, renameAttribute, setAttribute } from '../../../hcl/edit/body.ts';
import { has, TELMATE } from '../../../providers/telmate/releases.ts';
import type { Step } from '../../engine/route.ts';
import { convertAttribute } from '../../engine/values/convert.ts';

/** `oncreate` acted once. Its successor is enforced at every apply, and by default starts a VM that is stopped. */
export const vmState: Step = {
  id: 'telmate/vm-state',
  breaking: true,
  converts: ['oncreate'],
  migrate(vm) {
    const oncreate = attributeOf(vm.block, 'oncreate');
    const hasState = ['vm_state', 'power_state'].some((name) => attributeOf(vm.block, name));
    vm.renames.set('oncreate', { refusal: 'Refer to the power state instead.' });
    if (hasState || oncreate?.text === 'true' || has(vm.source, 'enforcesPower')) remove(vm.block, oncreate);
    else if (renameAttribute(vm.block, 'oncreate', 'vm_state')) {
      convertAttribute(vm, vm.block, 'vm_state', {
        value: (starts) => (starts === false || starts === 'false' ? 'stopped' : 'running'),
        expressions: (starts) => [
          `${starts.operand} ? "running" : "stopped"`,
          `${starts.operand} == false ? "stopped" : "running"`,
        ],
      });
    }
  },
};

/** From 3.0.2-rc08 the power state has no default, and every plan would remove the one that a refresh finds. */
export const explicitPowerState: Step = {
  id: 'telmate/explicit-power-state',
  since: TELMATE.namesPowerState.from,
  migrate({ block }) {
    const written = attributeOf(block, 'power_state');
    if (!written || written.text === '"started"')
      setAttribute(block, 'power_state', '"running"', attributeOf(block, 'start_at_node_boot'));
  },
};
