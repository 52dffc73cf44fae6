import { valueAt } from '../../util/attribute-path.ts';
import { Edit } from '../edit.ts';
import { pathToField, type Part } from '../fields.ts';
import type { Provider } from '../provider.ts';
import { Refresh } from '../refresh.ts';
import { bpgFields } from './fields.ts';
import { bpgMayHavePlanned, fingerprintBpg } from './fingerprint.ts';
import { reveal } from './plan-text.ts';
import { isClone } from './read.ts';
import { storedContainer } from './stored-container.ts';
import { storedVm } from './stored.ts';
import { updateContainer } from './update-container.ts';
import { updateVm } from './update.ts';
import { BPG_CONTAINER, BPG_VM, bpgVmidOf } from './values.ts';

/** State lacks a block if PVE has the defaults, but also if the guest inherits it or was made by hand. */
function isLeftOutOfState(edit: Edit, { keys }: Part): boolean {
  const { before, after, importing, hidesValues, fields } = edit;
  if (!(isClone(after) || importing || (hidesValues && !('node_name' in after))) || typeof keys !== 'string')
    return false;
  const block = pathToField(fields.byKey.get(keys)?.[0]?.names[0] ?? '').slice(0, -1);
  return block.length > 0 && valueAt(before, block) === undefined && valueAt(after, block) !== undefined;
}

const TYPES = { vm: BPG_VM, container: BPG_CONTAINER };

export const bpg: Provider = {
  types: TYPES,
  vmidOf: bpgVmidOf,
  fingerprint: fingerprintBpg,
  mayHavePlanned: bpgMayHavePlanned,
  fields: bpgFields,
  stored(input) {
    const refresh = new Refresh(input, (release) => bpgFields(TYPES[input.guest.kind], release));
    return input.guest.kind === 'vm' ? storedVm(refresh) : storedContainer(refresh);
  },
  reveal,
  context: (edit) => ({
    read: edit.kind === 'vm' ? ['boot_order', 'hotplug', 'protection', 'started'] : ['protection', 'started'],
    resent: [],
    isUnread: (part) => isLeftOutOfState(edit, part),
  }),
  update: (input) => (input.edit.kind === 'vm' ? updateVm(input) : updateContainer(input)),
};
