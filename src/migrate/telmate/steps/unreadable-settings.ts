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

/** PVE accepts these in several spellings, and 2.x and templates use them all. With a misread one, no plan is empty. */
export const unreadableSettings: Step = {
  id: 'telmate/unreadable-settings',
  check(instance, report, { target, ignores }) {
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
