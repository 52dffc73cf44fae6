import { withAttributesAsBlocks, type BlockSchema } from '../../../providers/schema.ts';
import { parseOptions } from '../../../pve/options.ts';
import { setInProxmox } from '../../engine/node-commands.ts';
import type { Step } from '../../engine/route.ts';

/** The keys of which 3.x reads the first option without looking at its name: the option that must come first, and the part of it to keep. */
const LEADING_OPTIONS: [key: RegExp, option: RegExp][] = [
  [/^usb\d+$/, /^((?:host|mapping)=.*)/],
  [/^hostpci\d+$/, /^(?:host=)?([^=]*)$/],
  [/^agent$/, /^(?:enabled=)?([^=]*)$/],
  [/^cpu$/, /^(?:cputype=)?([^=]*)$/],
];

/** 3.x takes tags with commas for one tag, and so sends them again. PVE then folds their capitals, which 3.x compares. */
function readableTags(tags: string, areIgnored: boolean): string {
  return tags.replace(/[A-Z]/.test(tags) && !areIgnored ? /(?<=\S)[ ,]+(?=\S)/g : /(?<=\S) +(?=\S)/g, ';');
}

function readableSpelling(key: string, value: string): string {
  const [, option] = LEADING_OPTIONS.find(([pattern]) => pattern.test(key)) ?? [];
  const parts = value.split(',');
  const leading = option && parts.find((part) => option.test(part));
  // An agent that is off reads as off however it is spelled.
  if (!leading || leading === 'enabled=0') return value;
  return [leading.replace(option, '$1'), ...parts.filter((part) => part !== leading)].join(',');
}

/** The first option of a container's volumes or NICs that their block has no attribute for. Reading one fails. */
export function unknownOption(schema: BlockSchema, block: string, values: (string | undefined)[]): string | undefined {
  const attributes = withAttributesAsBlocks(schema).blocks.get(block)?.attributes;
  const options = values.flatMap((value) => Object.keys(parseOptions(value ?? '', 'volume')));
  return options.find((option) => !attributes?.has(option));
}

/** PVE accepts these in several spellings, and 2.x and templates use them all. With a misread one, no plan is empty. */
export const unreadableSettings: Step = {
  id: 'telmate/unreadable-settings',
  check(instance, report, { target, schema, ignores }) {
    // Unlike the mount points, the root disk is always read.
    const rootfs = instance.facts?.entries.rootfs;
    const unknown = rootfs && unknownOption(schema, 'rootfs', [rootfs]);
    if (unknown) {
      const without = rootfs.split(',').filter((option) => !option.startsWith(`${unknown}=`));
      report.block({
        message: `Telmate cannot store the option ${unknown} of rootfs. The first update would fail, and drop the container from the state.`,
        ...setInProxmox(instance, target, { rootfs: without.join(',') }, ' if you can do without it, or use --to bpg'),
      });
    }
    for (const [key, value] of Object.entries(instance.facts?.entries ?? {})) {
      const readable = key === 'tags' ? readableTags(value, ignores(['tags'])) : readableSpelling(key, value);
      if (readable === value) continue;
      report.block({
        message: `Proxmox holds "${key}: ${value}", a spelling that 3.x misreads.`,
        ...setInProxmox(instance, target, { [key]: readable }, ', which means the same'),
      });
    }
  },
};
