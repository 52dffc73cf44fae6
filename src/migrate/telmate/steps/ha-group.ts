import { attributeOf } from '../../../hcl/edit/body.ts';
import { formatRelease, isLaterVersion, type Release } from '../../../providers/releases.ts';
import { has } from '../../../providers/telmate/releases.ts';
import type { Message } from '../../engine/report.ts';
import type { Step } from '../../engine/route.ts';
import { targetsWhere } from '../other-target.ts';

function refusal(source: Release, target: Release): Message {
  const suits = (release: Release): boolean =>
    !has(release, 'neverReadsHaGroup') && !isLaterVersion(source.version, release.version);
  return {
    path: 'hagroup',
    message: `${formatRelease(target)} never reads a VM's HA group back. With hagroup, no plan is empty. Without it, any update takes the VM out of its group.`,
    help: `Use ${targetsWhere(suits).join(', or ')}.`,
  };
}

export const haGroup: Step = {
  id: 'telmate/ha-group',
  check({ guest, source }, report, { declared, target }) {
    if (!declared && guest?.ha?.group && has(target, 'neverReadsHaGroup')) report.block(refusal(source, target));
  },
  migrate(vm) {
    const { block, sites, source, target } = vm;
    if (!has(target, 'neverReadsHaGroup')) return;
    const at = attributeOf(block, 'hagroup') ?? attributeOf(block, 'hastate');
    const grouped = sites.filter((site) => site.instance && (site.value('hagroup') || site.instance.guest?.ha?.group));
    for (const { instance } of grouped) vm.refuse({ at, instance, ...refusal(source, target) });
    if (grouped.length === 0 && at?.name === 'hagroup') {
      const { message, help } = refusal(source, target);
      vm.note({ at, message, help: `Before you give a VM a group: ${help}` });
    }
  },
};
