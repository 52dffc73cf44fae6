import { attributeOf } from '../../../hcl/edit/body.ts';
import { formatRelease, isLaterVersion, type Release } from '../../../providers/releases.ts';
import { has } from '../../../providers/telmate/releases.ts';
import type { Message } from '../../engine/report.ts';
import type { Step } from '../../engine/route.ts';
import type { Site } from '../../engine/site.ts';
import { targetsWhere } from '../other-target.ts';

function refusal(source: Release, target: Release): Message {
  const suits = (release: Release): boolean =>
    !has(release, 'neverReadsHaGroup') && !isLaterVersion(source.version, release.version);
  return {
    path: 'hagroup',
    message: `${formatRelease(target)} never reads a VM's HA group back, so every plan would add hagroup again.`,
    help: `Use ${targetsWhere(suits).join(', or ')}. To stay on this release, add hagroup to ignore_changes: the VM keeps its group, and later edits of it have no effect.`,
  };
}

/** Where the HCL's value is not known, the guest's tells. */
function hasGroup(site: Site): boolean {
  const declared = site.value('hagroup');
  return Boolean(declared === undefined ? site.instance?.guest?.ha?.group : declared);
}

export const haGroup: Step = {
  id: 'telmate/ha-group',
  check({ guest, source }, report, { declared, target }) {
    if (!declared && guest?.ha?.group && has(target, 'neverReadsHaGroup')) report.block(refusal(source, target));
  },
  migrate(vm) {
    const { block, sites, source, target } = vm;
    const at = attributeOf(block, 'hagroup');
    if (!at || !has(target, 'neverReadsHaGroup') || vm.ignores(['hagroup'])) return;
    const grouped = sites.filter((site) => site.instance && hasGroup(site));
    for (const { instance } of grouped) vm.refuse({ at, instance, ...refusal(source, target) });
    if (grouped.length === 0) {
      const { message, help } = refusal(source, target);
      vm.warn({ at, message, help: `Before you give a VM a group: ${help}` });
    }
  },
};
