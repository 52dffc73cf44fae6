import { attributeOf, remove } from '../../../hcl/edit/body.ts';
import { isFrom, isUpTo } from '../../../providers/span.ts';
import { renamesOf } from '../../engine/config/references/renames.ts';
import type { Step } from '../../engine/route.ts';
import { convertAttribute, placeholderToNull, type Conversion } from '../../engine/values/convert.ts';
import { addIds, lacksIds } from './device-ids.ts';

export const NO_VLAN: Conversion = {
  value: (tag) => (tag === null ? null : Math.max(Number(tag), 0)),
  expressions: (tag) => [`max(${tag.argument}, 0)`, `try(max(${tag.argument}, 0), null)`],
};

/** 3.0.1-rc5 requires a NIC's `id`, and refuses the -1 that meant "no VLAN". */
export const networkIds: Step = {
  id: 'telmate/network-ids',
  breaking: true,
  converts: ['network.id', 'network.tag'],
  check({ guest }, report, { target }) {
    for (const { number, options } of guest?.nics.values() ?? []) {
      const fault = options.rate
        ? 'has a rate limit'
        : options.mtu === '1' && isUpTo(target, '3.0.1-rc8')
          ? "inherits the bridge's MTU"
          : undefined;
      if (!fault || isFrom(target, '3.0.2-rc08')) continue;
      const message = `net${number} ${fault}, which ${target.version} reads and sends wrongly. No plan would be empty, and an update would harm the NIC.`;
      report.block({ path: `network[${number}]`, message, help: 'Use --to telmate@3.0.2-rc09, or --to bpg.' });
    }
  },
  migrate(vm) {
    if (isFrom(vm.source, '3.0.1-rc5') && !lacksIds(vm, 'network')) return;
    for (const nic of addIds(vm, 'network')) {
      const tag = attributeOf(nic, 'tag');
      if (tag?.text === '-1' || tag?.text === '"-1"') remove(nic, tag);
      else if (tag?.expression.kind !== 'literal') convertAttribute(vm, nic, 'tag', NO_VLAN);
      convertAttribute(vm, nic, 'macaddr', { ...placeholderToNull(''), onlyIfNeeded: true });
    }
    // Before 3.0.1-rc7 a refresh turns a MAC address to lower case.
    vm.renames.set('network', {
      elements: renamesOf(isFrom(vm.target, '3.0.1-rc7') ? {} : { macaddr: 'upper(@.macaddr)' }),
    });
  },
};
