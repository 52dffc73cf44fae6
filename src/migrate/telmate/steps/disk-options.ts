import { annotate, attributeOf, remove, renameAttribute, setAttribute } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import { DRIVE_OPTIONS, TOTAL_LIMITS } from '../../../providers/telmate/device-fields.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { renamesOf, type Renames } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import { sitesIn } from '../../engine/site.ts';
import {
  convertAttribute,
  FLAG_TO_BOOL,
  knownValues,
  placeholderToNull,
  type Conversion,
} from '../../engine/values/convert.ts';

const RENAMED = DRIVE_OPTIONS.flatMap(({ v2, v3 }) => (v2 && v3 && v2 !== v3 ? [[v2, v3] as const] : []));
const GONE = ['id', 'file', 'volume', 'media', 'storage_type', 'import_from'];

export const CONVERTED_OPTIONS = [
  ...RENAMED.map(([old]) => old),
  ...GONE,
  'slot',
  'type',
  'backup',
  'replicate',
  'discard',
  'iothread',
];

const DISCARD_TO_BOOL: Conversion = {
  value: (discard) => discard === 'on' || discard === true,
  expressions: (discard) => [`${discard.operand} == "on"`],
};

export const OPTION_RENAMES: Renames = renamesOf({
  ...Object.fromEntries(RENAMED.map(([old, renamed]) => [old, `@.${renamed}`])),
  ...Object.fromEntries(
    [...GONE, ...TOTAL_LIMITS, 'slot', 'type'].map((name) => [
      name,
      { refusal: '3.x has no such value on a disk. Write it out.' },
    ]),
  ),
  ssd: '(@.emulatessd ? 1 : 0)',
  iothread: '(@.iothread ? 1 : 0)',
  discard: '(@.discard ? "on" : "ignore")',
});

/** 2.x never sent a 0, and PVE's default for both options is on. So they were on, whatever the HCL said. */
export function forceOn(
  vm: ResourceDraft,
  disk: DraftBlock,
  name: 'backup' | 'replicate',
  convertInput = (): boolean => false,
): void {
  const current = attributeOf(disk, name);
  const written = current?.text;
  const unheeded = sitesIn(vm.sites, disk).filter((site) => site.value(name) === 0 || site.value(name) === '0');
  if (!written && name === 'backup') return;
  const isConverted = current !== undefined && convertInput();
  const attribute = setAttribute(disk, name, isConverted ? current.text : 'true', disk.items.at(-1));
  if (written && written !== '1' && !isConverted)
    annotate(
      attribute,
      `${written === '0' ? 'the 0 that stood here' : `a 0 in ${written.includes('\n') ? 'the old value' : written}`} never reached Proxmox`,
    );
  const effect = name === 'backup' ? 'is being backed up' : 'is included in storage replication';
  for (const { instance, position } of unheeded) {
    const message = `${name} = 0 never reached Proxmox, so disk ${position} ${effect}. The HCL now says so.`;
    vm.note({
      at: attribute,
      instance,
      path: `disk[${position}].${name}`,
      message,
      help: `If you still want it off, set ${name} = false after the migration.`,
    });
  }
}

/** `backup` became a bool in 2.9.13. */
export function backupIsNumber(vm: ResourceDraft, disk: DraftBlock): boolean {
  const backups = knownValues(vm, disk, 'backup').filter((value) => value !== null);
  return backups.length > 0
    ? backups.some((value) => /^[01]$/.test(JSON.stringify(value).replaceAll('"', '')))
    : has(vm.source, 'storesBackupAsNumber');
}

/** Gives the settings of a 2.x `disk` block their 3.x names and types. Its bus and slot are left to the caller. */
export function convertDiskOptions(vm: ResourceDraft, disk: DraftBlock): void {
  if (backupIsNumber(vm, disk)) forceOn(vm, disk, 'backup');
  forceOn(vm, disk, 'replicate');
  for (const name of ['ssd', 'iothread']) convertAttribute(vm, disk, name, FLAG_TO_BOOL);
  convertAttribute(vm, disk, 'discard', DISCARD_TO_BOOL);
  // 2.x never sent it. 3.x would, and that restarts the guest.
  convertAttribute(vm, disk, 'cache', placeholderToNull('none'));
  for (const [old, renamed] of RENAMED) renameAttribute(disk, old, renamed);
  const limits = TOTAL_LIMITS.filter((name) => attributeOf(disk, name));
  if (limits.length > 0) {
    const message = `3.x has no ${limits.join(' or ')} for a disk. Existing guests keep such a limit until the drive is next edited; new ones get none.`;
    vm.warn({ at: disk, message, help: 'Set the limits for reading and for writing instead.' });
  }
  for (const name of [...GONE, ...TOTAL_LIMITS]) remove(disk, attributeOf(disk, name));
}
