import type { Call, Changes } from '../../pve/calls.ts';
import { driveAt, drivesIn } from '../../pve/config.ts';
import { changesFor, Edit, isExact } from '../edit.ts';
import type { Part } from '../fields.ts';
import type { Update, UpdateInput } from '../provider.ts';
import { has } from './releases.ts';
import { isChanged } from './update.ts';

// containerUpdate in proxmoxtf/resource/container/container.go.

/** The provider resizes the root disk first. It sends every mount point, and deletes none. */
function sendVolumes({ edit, current, asked }: UpdateInput, { set }: Changes): Call[] {
  for (const mount of edit.changes('mount_point') ? drivesIn(asked) : []) {
    const isNew =
      mount.kind === 'disk' && !mount.volume && (mount.storage !== undefined || !current.entries.has(mount.slot));
    if (mount.slot !== 'rootfs') set.set(mount.slot, { ...mount, isNew });
  }
  const root = driveAt(asked, 'rootfs');
  if (!root || !edit.changes('disk')) return [];
  set.set('rootfs', { ...root, volume: undefined });
  return root.bytes && has(edit.release, 'growsContainerDisk')
    ? [{ call: 'resize', slot: 'rootfs', bytes: root.bytes }]
    : [];
}

export function updateContainer(input: UpdateInput): Update {
  const { edit } = input;
  const { release, after } = edit;
  const sendsNics = edit.changes('network_interface') || edit.changes('initialization', 0, 'ip_config');
  const isSent = (part: Part): boolean =>
    part.attributes.includes('network_interface') ? sendsNics : isChanged(edit, part);
  const changes = changesFor(input, isSent);
  const calls = sendVolumes(input, changes);
  // Later releases leave out a request with nothing in it, unless they have marked it as changed.
  const isMarked = edit.changes('device_passthrough') || !has(release, 'skipsEmptyRequest');
  const looksEmpty = edit.attributes.length > 0 && !edit.changes('features') && edit.lines.every(isExact);
  if (
    changes.set.size + changes.delete.length > 0 ||
    (has(release, 'sendsOnlyChanges') && isMarked && looksEmpty && isUnsent(edit))
  )
    calls.push({ call: 'configure', ...changes });
  if (after.template === true) return { calls };

  const causes = edit.listedRestarts(() => true);
  const runs = after.started !== false;
  if (edit.changes('started')) calls.push(runs ? { call: 'start' } : { call: 'stop', causes: ['started'] });
  const reboots = runs || (!edit.changes('started') && !has(release, 'leavesStoppedContainer'));
  return { calls: causes.length > 0 && reboots ? [...calls, { call: 'reboot', causes }] : calls };
}

/** Whether nothing that changes has a place in the request. */
function isUnsent({ attributes }: Edit): boolean {
  return attributes.every((name) =>
    /^(timeout_\w+|wait_for_ip|ipv[46]|started|start_on_boot|device_passthrough)$/.test(name),
  );
}
