import { shellWord } from '../../../util/shell.ts';
import type { Step } from '../../engine/route.ts';

/** The keys of which 3.x reads the first option without looking at its name: the option that must come first, and the part of it to keep. */
const LEADING_OPTIONS: [key: RegExp, option: RegExp][] = [
  [/^usb\d+$/, /^((?:host|mapping)=.*)/],
  [/^hostpci\d+$/, /^(?:host=)?([^=]*)$/],
  [/^agent$/, /^(?:enabled=)?([^=]*)$/],
  [/^cpu$/, /^(?:cputype=)?([^=]*)$/],
];

function readableSpelling(key: string, value: string): string {
  if (key === 'tags') return value.replace(/(?<=\S) +(?=\S)/g, ';');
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
  check({ guest, facts }, report) {
    for (const [key, value] of Object.entries(facts?.entries ?? {})) {
      const readable = readableSpelling(key, value);
      if (readable === value) continue;
      report.block({
        message: `Proxmox holds "${key}: ${value}", a spelling that 3.x misreads.`,
        help: `Run \`${guest?.kind === 'container' ? 'pct' : 'qm'} set ${guest?.vmid} --${key} ${shellWord(readable)}\`, which means the same, and take the guest facts again. Or use --to bpg.`,
      });
    }
  },
};
