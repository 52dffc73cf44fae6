import { configure, type Call } from '../../pve/calls.ts';
import { driveAt, textAt, type GuestConfig } from '../../pve/config.ts';
import type { Drive } from '../../pve/guest.ts';
import { objectsIn, type Json, type JsonObject } from '../../util/json.ts';
import { changesFor } from '../edit.ts';
import type { Update, UpdateInput } from '../provider.ts';
import { slotOfMount } from './read.ts';
import { has } from './releases.ts';

// resourceLxcUpdate and processLxcDiskChanges in the provider. Volumes and NICs are sent only if their blocks change.

/** The drives of the `mountpoint` blocks, by the `key` that pairs them. Plan text may hide that. */
function mountsByKey(values: JsonObject, config: GuestConfig): Map<Json, Drive | undefined> {
  return new Map(
    objectsIn(values.mountpoint).map((mount, at) => [
      mount.key ?? slotOfMount(mount, at),
      driveAt(config, slotOfMount(mount, at)),
    ]),
  );
}

/** The steps before the main request. The provider drops their errors. */
function prepare(pairs: [old: Drive | undefined, next: Drive | undefined][]): Call[] {
  const isReplaced = (old: Drive, next: Drive | undefined): boolean =>
    old.slot !== next?.slot || (next.slot !== 'rootfs' && next.volume !== undefined && next.volume !== old.volume);
  const gone = pairs.flatMap(([old, next]) => (old && isReplaced(old, next) ? old.slot : []));
  const calls = gone.length > 0 ? [configure([], gone)] : [];
  for (const [old, next] of pairs) {
    if (!next) continue;
    const { slot, storage, bytes } = next;
    if (old?.slot !== slot) calls.push(configure([[slot, { ...next, isNew: next.kind === 'disk' && !next.volume }]]));
    if (old && old.storage !== storage) calls.push({ call: 'move', slot: old.slot, storage });
    if (old && bytes && old.bytes !== bytes) calls.push({ call: 'resize', slot, bytes });
  }
  return calls.map((call) => ({ ...call, dropsError: true }));
}

export function updateContainer(input: UpdateInput): Update {
  const { edit, asked, parts } = input;
  const { release, before, after, fields } = edit;
  const isSent = (name: string): boolean => edit.changes(name) && fields.partsOf(name).every((part) => parts.has(part));
  const changes = changesFor(input, ({ attributes: [name = ''] }) => name !== 'network' || isSent(name));
  // Only the NICs that state lists are deleted.
  changes.delete = changes.delete.filter((key) => Number(key.slice('net'.length)) < objectsIn(before.network).length);
  if (!changes.set.has('node')) changes.set.set('node', textAt(input.current, 'node') ?? '');

  const stored = fields.read(before, 'stored', [...fields.partsOf('rootfs'), ...fields.partsOf('mountpoint')]);
  const pairs: Parameters<typeof prepare>[0] = [];
  if (isSent('rootfs') && asked.entries.has('rootfs'))
    pairs.push([driveAt(stored, 'rootfs'), driveAt(asked, 'rootfs')]);
  if (isSent('mountpoint')) {
    const [old, next] = [mountsByKey(before, stored), mountsByKey(after, asked)];
    for (const key of new Set([...old.keys(), ...next.keys()])) pairs.push([old.get(key), next.get(key)]);
  }
  for (const [old, next] of pairs) {
    if (!next) continue;
    const { backup, ...others } = next.options;
    const options = backup && !has(release, 'dropsMountBackup') ? next.options : others;
    // It is sent as the volume that the slot has by then.
    const isSwapped = old?.slot === next.slot && next.volume !== old.volume;
    changes.set.set(next.slot, {
      ...next,
      options,
      volume: isSwapped || next.kind === 'host' ? next.volume : undefined,
    });
  }

  const power: Call =
    after.start === true ? { call: 'start', when: 'stopped' } : { call: 'stop', causes: ['start'], when: 'running' };
  const calls: Call[] = [...prepare(pairs), { call: 'configure', ...changes }];
  if (!edit.changes('start')) return { calls };
  return { calls: [...calls, power], undecided: edit.facts?.running === undefined ? ['start'] : [] };
}
