import { attributeOf, contentsAt, remove, renameAttribute } from '../../../hcl/edit/body.ts';
import { BPG } from '../../../providers/bpg/releases.ts';
import { isFrom } from '../../../providers/span.ts';
import { extendRenames } from '../../engine/config/references/renames.ts';
import type { Step } from '../../engine/route.ts';
import { convertAttribute, placeholderToNull } from '../../engine/values/convert.ts';
import { WORDS_TO_LIST } from '../../engine/values/lists.ts';

/** A VM's `server` was removed in 0.75.0, and a container's is deprecated. */
export const dnsServers: Step = {
  id: 'bpg/dns-servers',
  breaking: true,
  converts: ['initialization.dns.server'],
  migrate(resource) {
    extendRenames(resource.renames, ['initialization', 'dns', 'server'], { read: 'join(" ", @.servers)' });
    for (const dns of contentsAt(resource.block, ['initialization', 'dns'])) {
      if (attributeOf(dns, 'servers')) remove(dns, attributeOf(dns, 'server'));
      else if (renameAttribute(dns, 'server', 'servers')) convertAttribute(resource, dns, 'servers', WORDS_TO_LIST);
    }
  },
};

/** It was ignored from 0.57.0 and then removed. 0.102.0 sends it again, which restarts the VM. */
export const upgradeFlag: Step = {
  id: 'bpg/upgrade-flag',
  migrate(vm) {
    for (const block of isFrom(vm.source, BPG.ignoresUpgradeFlag.before)
      ? []
      : contentsAt(vm.block, ['initialization'])) {
      const upgrade = attributeOf(block, 'upgrade');
      if (!upgrade) continue;
      const message =
        'initialization.upgrade was taken out. The old release ignored it, and the new one would restart the VM to set it.';
      vm.note({ at: upgrade, message, help: 'Set it again if you want it. Only root@pam may.' });
      remove(block, upgrade);
    }
  },
};

/** Deprecated in 0.54.0, and unused since. */
export function unusedTimeout(name: string): Step {
  return {
    id: 'bpg/unused-timeout',
    converts: [name],
    migrate: ({ block }) => remove(block, attributeOf(block, name)),
  };
}

/** Only 0.108.0 has `wait_for_ip.enabled`. */
export const waitForIpDisabled: Step = {
  id: 'bpg/wait-for-ip',
  breaking: true,
  converts: ['agent.wait_for_ip.enabled'],
  migrate(vm) {
    extendRenames(vm.renames, ['agent', 'wait_for_ip', 'enabled'], { read: '(!@.disabled)' });
    for (const block of contentsAt(vm.block, ['agent', 'wait_for_ip'])) {
      if (!renameAttribute(block, 'enabled', 'disabled')) continue;
      convertAttribute(vm, block, 'disabled', {
        value: (enabled) => enabled === false,
        expressions: (enabled) => [`!${enabled.operand}`, `${enabled.operand} == false`],
      });
    }
  },
};

/** -1 meant "any id" until 0.60.0, and is refused now. */
export const anyVmId: Step = {
  id: 'bpg/any-vm-id',
  breaking: true,
  converts: ['vm_id'],
  migrate(resource) {
    const id = attributeOf(resource.block, 'vm_id');
    if (id?.text === '-1') remove(resource.block, id);
    else convertAttribute(resource, resource.block, 'vm_id', { ...placeholderToNull(-1), onlyIfNeeded: true });
  },
};
