import { attributeOf, insertAt, remove, setAttribute } from '../../../hcl/edit/body.ts';
import { DraftAttribute, type DraftBlock } from '../../../hcl/edit/draft.ts';
import { SPEED_LIMITS } from '../../../providers/bpg/device-fields.ts';
import { optionNames } from '../../../providers/fields.ts';
import { DRIVE_OPTIONS } from '../../../providers/telmate/device-fields.ts';
import { renamesOf, type Renames } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import { backupIsNumber, forceOn } from '../../telmate/steps/disk-options.ts';
import { sitesIn } from '../../engine/site.ts';
import { convertAttribute, FLAG_TO_BOOL, knownValues } from '../../engine/values/convert.ts';
import { possibleValues } from '../../engine/values/possible.ts';
import { BLANK_TO_NULL, numberToFlag, SIZE_TO_GIBIBYTES } from '../conversions.ts';
import { keepEachWhileSet } from '../guards.ts';
import { gone, moveAttributes, removeAll, renamesFor, type Moves } from '../moves.ts';

const LIMIT_NAMES = new Map(Object.entries(optionNames(SPEED_LIMITS)).map(([name, pve]) => [pve, name]));

function limits(generation: 'v2' | 'v3'): Moves {
  const moves = DRIVE_OPTIONS.flatMap(({ [generation]: name, pve }) =>
    name && LIMIT_NAMES.has(pve) ? [[name, `speed.${LIMIT_NAMES.get(pve)}`] as const] : [],
  );
  return Object.fromEntries(moves);
}

/** Options that bpg does not know. PVE keeps them until bpg next writes the drive. */
export const LOST_OPTIONS = DRIVE_OPTIONS.filter(
  ({ pve }) => /^(ro|wwn|[im]\w+ps(_\w+)?)$/.test(pve) && !LIMIT_NAMES.has(pve),
);
export const LOST = [...new Set(LOST_OPTIONS.flatMap(({ v2, v3 }) => [v2, v3].filter((name) => name !== undefined)))];
const UNUSED = ['id', 'file', 'media', 'storage_type', 'import_from', 'linked_disk_id', 'passthrough', 'iso', 'type'];

const COMMON: Moves = {
  storage: 'datastore_id',
  size: { to: 'size', convert: SIZE_TO_GIBIBYTES, read: (size) => `"\${${size}}G"` },
  format: { to: 'file_format', convert: BLANK_TO_NULL },
  cache: { to: 'cache', convert: BLANK_TO_NULL },
};

const OLD: Moves = {
  ...COMMON,
  aio: { to: 'aio', convert: BLANK_TO_NULL },
  discard: { to: 'discard', convert: BLANK_TO_NULL },
  ssd: numberToFlag('ssd'),
  iothread: numberToFlag('iothread'),
  ...limits('v2'),
};

const NEW: Moves = {
  ...COMMON,
  slot: 'interface',
  asyncio: { to: 'aio', convert: BLANK_TO_NULL },
  emulatessd: 'ssd',
  discard: {
    to: 'discard',
    convert: {
      value: (on) => (on === true || on === 'true' ? 'on' : 'ignore'),
      expressions: (on) => [`${on.operand} ? "on" : "ignore"`, `coalesce(${on.argument}, false) ? "on" : "ignore"`],
    },
    read: (discard) => `(${discard} == "on")`,
  },
  disk_file: 'path_in_datastore',
  ...limits('v3'),
};

export const DRIVE_ATTRIBUTES = [...Object.keys({ ...OLD, ...NEW }), ...UNUSED, 'volume'];

export function diskRenames(isOld: boolean, sizeIsNumber: boolean): Renames {
  return renamesOf({
    ...gone([...LOST, ...UNUSED]),
    ...renamesFor(isOld ? OLD : NEW),
    ...(sizeIsNumber && { size: '@.size' }),
    ...(isOld && {
      type: { read: 'regex("^[a-z]+", @.interface)', ignore: null },
      slot: { read: 'tonumber(regex("[0-9]+$", @.interface))', ignore: null },
      file: '@.path_in_datastore',
      volume: { read: '"${@.datastore_id}:${@.path_in_datastore}"', ignore: null },
    }),
  });
}

/** 2.x never sent a 0 for these. An input stays an input if all its values say so, or can be made to. */
function keepOn(vm: ResourceDraft, disk: DraftBlock, name: 'backup' | 'replicate'): void {
  const { text, expression } = attributeOf(disk, name) as DraftAttribute;
  const values = expression.kind === 'literal' ? [] : possibleValues(sitesIn(vm.sites, disk), text);
  if (values.length > 0 && values.every((value) => value === 1)) convertAttribute(vm, disk, name, FLAG_TO_BOOL);
  else forceOn(vm, disk, name, () => values.length > 0 && vm.inputs.convert(disk, name, () => true));
}

/** Gives a disk's settings bpg's names and types. An `interface` that 2.x did not have is left to the caller. */
export function convertDisk(vm: ResourceDraft, disk: DraftBlock, isOld: boolean): void {
  if (isOld && attributeOf(disk, 'backup') && backupIsNumber(vm, disk)) keepOn(vm, disk, 'backup');
  if (isOld && attributeOf(disk, 'replicate')) keepOn(vm, disk, 'replicate');
  const volume = attributeOf(disk, 'volume');
  const isPath = knownValues(vm, disk, 'volume').some((value) => typeof value === 'string' && value.startsWith('/'));
  if (volume && isPath) volume.name = 'path_in_datastore';
  else remove(disk, volume);
  const isHostDisk = isPath || attributeOf(disk, 'passthrough')?.text === 'true';
  removeAll(disk, [...LOST, ...UNUSED]);
  moveAttributes(vm, disk, isOld ? OLD : NEW);
  if (isHostDisk && attributeOf(disk, 'datastore_id')) setAttribute(disk, 'datastore_id', '""');
  else if (isHostDisk) insertAt(disk, new DraftAttribute('datastore_id', '""'), 1);
  keepEachWhileSet(vm, disk, 'speed');
}
