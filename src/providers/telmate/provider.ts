import { isZero } from '../../util/json.ts';
import { Edit } from '../edit.ts';
import type { Context, Provider } from '../provider.ts';
import { Refresh } from '../refresh.ts';
import { CONTAINER_TYPE, VM_TYPE } from './device-fields.ts';
import { telmateFields } from './fields.ts';
import { fingerprintTelmate, fittingVersions } from './fingerprint.ts';
import { reveal } from './plan-text.ts';
import { vmidOf } from './read.ts';
import { has, mayHideDrive } from './releases.ts';
import { storedContainer } from './stored-container.ts';
import { storedVm } from './stored.ts';
import { updateContainer } from './update-container.ts';
import { updateVm } from './update.ts';

/** What decides whether a change is hot-plugged, refused or restarted for. */
const VM_CONTEXT = ['balloon', 'bootdisk', 'hotplug', 'memory', 'protection', 'qemu_os', 'vm_state'];

function context(edit: Edit): Context {
  if (edit.kind === 'container') return { read: ['protection'], resent: [] };
  const { release, before } = edit;
  if (!has(release, 'hasDiskTree')) return { read: VM_CONTEXT, resent: ['boot', 'disk'] };
  // The boot order may name a device that is not declared. Plan text does not show them all.
  const checksDevices =
    !edit.hidesValues && (edit.changes('boot') || mayHideDrive(release, !isZero(before.disk), 'ide3'));
  return { read: VM_CONTEXT, resent: checksDevices ? ['boot', 'disks', 'network'] : ['boot'] };
}

const TYPES = { vm: VM_TYPE, container: CONTAINER_TYPE };

export const telmate: Provider = {
  types: TYPES,
  vmidOf,
  fingerprint: fingerprintTelmate,
  mayHavePlanned: ({ version }, resources) => fittingVersions(resources).includes(version),
  fields: telmateFields,
  stored(input) {
    const refresh = new Refresh(input, (release) => telmateFields(TYPES[input.guest.kind], release));
    return input.guest.kind === 'vm' ? storedVm(refresh) : storedContainer(refresh);
  },
  reveal,
  context,
  update: (input) => (input.edit.kind === 'vm' ? updateVm(input) : updateContainer(input)),
};
