// What administrators change in the PVE interface, as steps for a case's `between`.
import { weightsOf } from './edits.js';
import { ISOS, slotOf } from './guest.js';

const update = (id, settings) => [{ call: ['update', id, settings] }];

// Each gives its steps, or nothing if it does not suit the guest.
const DRIFTS = {
  memory: [3, (r, guest, id) => update(id, { memory: '6144' })],
  cores: [2, (r, guest, id) => update(id, { cores: '3' })],
  tags: [2, (r, guest, id) => update(id, { tags: [...(guest.tags ?? []), 'backup'].join(';') })],
  notes: [2, (r, guest, id) => update(id, { description: 'Patched by hand: see ticket 42' })],
  'start-up': [
    2,
    (r, guest, id) => update(id, r.pick({ onboot: guest.onboot ? '0' : '1' }, { startup: 'order=5,up=10' })),
  ],
  protection: [1, (r, guest, id) => update(id, { protection: '1' })],
  'a grown disk': [
    3,
    (r, guest, id) => [
      {
        call: [
          'resize',
          id,
          { disk: guest.mounts ? 'rootfs' : slotOf(guest.disks[0]), size: r.pick('+5G', '+5G', '+512M') },
        ],
      },
    ],
  ],
  'a moved disk': [
    2,
    (r, { mounts, disks: [disk] }, id) => [
      {
        call: [
          'move',
          id,
          { disk: mounts ? 'rootfs' : slotOf(disk), storage: r.other(disk.storage, 'local-zfs', 'ceph') },
        ],
      },
    ],
  ],
  'a new disk': [
    3,
    (r, guest, id) => update(id, guest.mounts ? { mp5: 'local-zfs:20,mp=/mnt/extra' } : { scsi5: 'local-zfs:20' }),
  ],
  'a new NIC': [
    2,
    (r, { nics, mounts }, id) =>
      update(id, {
        [`net${nics.length}`]: mounts ? `name=eth${nics.length},bridge=vmbr1,ip=dhcp` : 'virtio,bridge=vmbr1',
      }),
  ],
  'a new CD drive': [1, (r, guest, id) => !guest.mounts && update(id, { ide1: `${r.pick(...ISOS)},media=cdrom` })],
  'a password': [1, (r, guest, id) => guest.template && guest.login && update(id, { cipassword: 'set-by-hand' })],
  'a migration': [2, (r, guest, id) => [{ guest: [id, { node: r.other(guest.node, 'pve1', 'pve2') }] }]],
  'the power state': [
    2,
    (r, guest, id) => [{ guest: [id, { status: guest.running === false ? 'running' : 'stopped' }] }],
  ],
};

// These would make a recorded plan put back a device, which says little about the linter.
const REMOVALS_AND_MOVES = {
  'a removed disk': [
    2,
    (r, { disks, mounts }, id) =>
      mounts
        ? mounts.length > 0 && update(id, { delete: mounts.at(-1) })
        : disks[1] && update(id, { delete: slotOf(disks.at(-1)) }),
  ],
  'a changed NIC': [
    2,
    (r, { nics: [nic] }, id) => nic && update(id, { net0: nic.replace(/bridge=\w+/, 'bridge=vmbr7') }),
  ],
  'a removed NIC': [2, (r, { nics }, id) => nics[1] && update(id, { delete: `net${nics.length - 1}` })],
  'a pool': [1, (r, guest, id) => [{ guest: [id, { pool: guest.pool ? undefined : 'prod' }] }]],
};

/** Returns `{ name, steps }`. On a running guest, some of these stay pending, as they would. */
export function drawDrift(r, guest, id, drifts = DRIFTS) {
  for (;;) {
    const name = r.weighted(weightsOf(drifts));
    const steps = drifts[name][1](r, guest, id);
    if (steps) return { name, steps };
  }
}

/** As much of a drawn guest as a drift looks at, for one that is in a cluster. */
function asDrawn({ type, node, pool, status, config }) {
  const keys = (pattern) =>
    Object.keys(config)
      .filter((key) => pattern.test(key))
      .sort();
  const disks = keys(/^((ide|sata|scsi|virtio)\d+|rootfs)$/)
    .filter((slot) => !config[slot].includes('media=cdrom'))
    .map((slot) => ({ bus: slot, index: '', storage: config[slot].split(':')[0] }));
  return {
    ...{ node, pool, disks, running: status === 'running', onboot: config.onboot === '1' },
    tags: config.tags?.match(/[^;, ]+/g),
    nics: keys(/^net\d+$/).map((key) => config[key]),
    mounts: type === 'lxc' ? keys(/^mp\d+$/) : undefined,
  };
}

/** Edits up to three guests of a cluster, and leaves nothing pending. Gives a name for each edit. */
export function drawEditsInPve(r, world) {
  const guests = Object.entries(world.data.guests).filter(([, { config }]) => config.template !== '1');
  return r.some(3, guests).map(([vmid, guest]) => {
    const { name, steps } = drawDrift(r, asDrawn(guest), vmid, { ...DRIFTS, ...REMOVALS_AND_MOVES });
    for (const step of steps) world.perform(step);
    for (const [key, value] of Object.entries(guest.pending)) world.commit(vmid, key, value);
    return `${name} of ${vmid}`;
  });
}
