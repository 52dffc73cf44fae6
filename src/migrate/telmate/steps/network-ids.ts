import { attributeOf, remove } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import type { Release } from '../../../providers/releases.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { renamesOf } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import {
  convertAttribute,
  knownValues,
  orNull,
  placeholderToNull,
  type Conversion,
} from '../../engine/values/convert.ts';
import { targetWhere } from '../other-target.ts';
import { addIds, lacksIds } from './positions.ts';

export const NO_VLAN: Conversion = {
  value: (tag) => (tag === null ? null : Math.max(Number(tag), 0)),
  expressions: (tag) =>
    /^(try\()?max\(/.test(tag.argument) ? [tag.argument] : orNull(tag, [`max(${tag.argument}, 0)`]),
};

/** Like `tag`, these took -1 for none in early releases. Both 3.x and bpg refuse it. */
export function dropMinusOnes(vm: ResourceDraft, nic: DraftBlock): void {
  for (const name of ['rate', 'queues']) {
    if (/^"?-1"?$/.test(attributeOf(nic, name)?.text ?? '')) remove(nic, attributeOf(nic, name));
    else if (knownValues(vm, nic, name).some((value) => Number(value) < 0)) convertAttribute(vm, nic, name, NO_VLAN);
  }
}

/** 3.0.1-rc5 requires a NIC's `id`, and refuses the -1 that meant "no VLAN". */
export const networkIds: Step = {
  id: 'telmate/network-ids',
  breaking: true,
  converts: ['network.id', 'network.tag'],
  check({ guest }, report, { target }) {
    for (const { number, options } of guest?.nics.values() ?? []) {
      const isHarmedBy = (release: Release): boolean =>
        Boolean(options.rate && has(release, 'mistakesRateUnit')) ||
        (options.mtu === '1' && has(release, 'dropsInheritedMtu'));
      if (!isHarmedBy(target)) continue;
      const fault = options.rate ? 'has a rate limit' : "inherits the bridge's MTU";
      const message = `net${number} ${fault}, which ${target.version} reads and sends wrongly. No plan would be empty, and an update would harm the NIC.`;
      const help = `Use ${targetWhere((release) => !isHarmedBy(release))}, or --to bpg.`;
      report.block({ path: `network[${number}]`, message, help });
    }
  },
  migrate(vm) {
    if (has(vm.source, 'numbersDevices') && !lacksIds(vm, 'network')) return;
    for (const nic of addIds(vm, 'network')) {
      const tag = attributeOf(nic, 'tag');
      if (tag?.text === '-1' || tag?.text === '"-1"') remove(nic, tag);
      else if (tag?.expression.kind !== 'literal') convertAttribute(vm, nic, 'tag', NO_VLAN);
      dropMinusOnes(vm, nic);
      convertAttribute(vm, nic, 'macaddr', { ...placeholderToNull(''), onlyIfNeeded: true });
    }
    vm.renames.set('network', {
      elements: renamesOf(has(vm.target, 'keepsMacSpelling') ? {} : { macaddr: 'upper(@.macaddr)' }),
    });
  },
};
