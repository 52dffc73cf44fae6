import { attributeOf, blocksOf, contentOf, contentsAt, remove, setAttribute } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import { keepWhere } from '../../../hcl/edit/dynamic.ts';
import { argument, operand } from '../../../hcl/edit/source-text.ts';
import { has } from '../../../providers/bpg/releases.ts';
import { blockIn } from '../../../util/json.ts';
import { extendRenames } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { knownValues } from '../../engine/values/convert.ts';

/** Takes `enabled` out of a block, and lets it decide whether the block is there. `usual` is what null meant. */
function switchToPresence(resource: ResourceDraft, block: DraftBlock, usual: boolean): void {
  const content = contentOf(block);
  const enabled = attributeOf(content, 'enabled');
  const text = enabled?.text ?? 'null';
  const mayBeNull = knownValues(resource, content, 'enabled').includes(null);
  remove(content, enabled);
  if (text === 'false' || (text === 'null' && !usual)) remove(resource.block, block);
  else if (text !== 'true' && text !== 'null')
    keepWhere(block, mayBeNull ? `coalesce(${argument(text)}, ${usual})` : text);
}

/** From 0.71.0 a `cdrom` block means a drive, and `enabled = true` is a standing diff. */
export const cdromEnabled: Step = {
  id: 'bpg/cdrom-enabled',
  breaking: true,
  converts: ['cdrom.enabled'],
  migrate(vm) {
    extendRenames(vm.renames, ['cdrom', 'enabled'], { read: 'true' });
    for (const block of blocksOf(vm.block, 'cdrom')) {
      const wasHeeded = has(vm.source, 'heedsCdromEnabled');
      // A clone got its drive whatever the switch said, and so did a VM that was updated. The guests then decide.
      const followsSwitch = vm.sites.every((site) => {
        const cdrom = site.child('cdrom');
        const enabled = cdrom ? cdrom.value('enabled') : null;
        if (!site.instance || enabled === undefined) return true;
        return (enabled === true) === (blockIn(site.instance.stored.attributes.cdrom) !== undefined);
      });
      if (wasHeeded && followsSwitch) switchToPresence(vm, block, false);
      else remove(contentOf(block), attributeOf(contentOf(block), 'enabled'));
    }
  },
};

/** Deprecated in 0.98.1. A refresh does not store a NIC that is switched off, so its block is a standing diff. */
export const nicEnabled: Step = {
  id: 'bpg/nic-enabled',
  converts: ['network_device.enabled'],
  migrate(vm) {
    extendRenames(vm.renames, ['network_device', 'enabled'], { read: 'true' });
    for (const block of blocksOf(vm.block, 'network_device')) switchToPresence(vm, block, true);
  },
};

/** Ignored from 0.58.0, and removed in 0.65.0. Until then, false stood for the type "none". */
export const vgaEnabled: Step = {
  id: 'bpg/vga-enabled',
  breaking: true,
  converts: ['vga.enabled'],
  migrate(vm) {
    extendRenames(vm.renames, ['vga', 'enabled'], { read: '(@.type != "none")', ignore: null });
    for (const vga of contentsAt(vm.block, ['vga'])) {
      const enabled = attributeOf(vga, 'enabled');
      const text = enabled && has(vm.source, 'heedsVgaEnabled') ? enabled.text : 'true';
      const type = operand(attributeOf(vga, 'type')?.text ?? '"std"');
      if (text !== 'true')
        setAttribute(vga, 'type', text === 'false' ? '"none"' : `${operand(text)} == false ? "none" : ${type}`);
      remove(vga, enabled);
    }
  },
};
