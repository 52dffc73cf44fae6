import { merged } from '../util/merge.ts';
import type { Drive, Guest, Nic, Options } from './guest.ts';
import { withoutDefaults, type RawOptions } from './options.ts';

const DRIVE_LIMITS = ['bps', 'iops', 'mbps'].flatMap((unit) =>
  ['', '_rd', '_wr'].flatMap((direction) => ['', '_max', '_max_length'].map((burst) => unit + direction + burst)),
);

const VM_DRIVE_DEFAULTS: Readonly<Options> = {
  aio: 'io_uring',
  backup: '1',
  cache: 'none',
  discard: 'ignore',
  iothread: '0',
  replicate: '1',
  ro: '0',
  shared: '0',
  snapshot: '0',
  ssd: '0',
  efitype: '2m',
  'pre-enrolled-keys': '0',
  version: 'v1.2',
  ...Object.fromEntries(DRIVE_LIMITS.map((name) => [name, '0'])),
};

/** Unlike a VM's disk, a mount point is left out of backups unless it asks. */
const MOUNT_DEFAULTS: Readonly<Options> = { acl: '0', backup: '0', quota: '0', replicate: '1', ro: '0', shared: '0' };

const NIC_DEFAULTS: Readonly<Options> = {
  firewall: '0',
  link_down: '0',
  mtu: '0',
  queues: '0',
  rate: '0',
  tag: '0',
  type: 'veth',
};

const driveDefaults = (kind: Guest['kind']): Readonly<Options> => (kind === 'vm' ? VM_DRIVE_DEFAULTS : MOUNT_DEFAULTS);

/** The options of a disk that a running VM cannot take. */
export const COLD_DRIVE_OPTIONS = ['aio', 'cache', 'discard', 'iothread', 'queues', 'ro', 'ssd'];

type WithRawOptions<Device> = Omit<Device, 'options'> & { options?: RawOptions };

/** Options go by PVE's names and may be numbers or booleans. Those at PVE's default are dropped. */
export function newDrive(kind: Guest['kind'], drive: WithRawOptions<Drive>): Drive {
  const { options: written = {} } = drive;
  const options = withoutDefaults(written, driveDefaults(kind));
  const spelledOut = COLD_DRIVE_OPTIONS.filter((name) => written[name] && !(name in options)).join();
  return merged(drive, { options, spelledOut: spelledOut || undefined });
}

export function newNic(nic: WithRawOptions<Nic>): Nic {
  const options = withoutDefaults(nic.options ?? {}, NIC_DEFAULTS);
  return merged(nic, { mac: nic.mac?.toUpperCase() || undefined, options });
}

/** A drive's option with PVE's default filled in, or '' if it has neither. */
export function driveOptionOf(guest: Guest, drive: Drive, name: string): string {
  return drive.options[name] ?? driveDefaults(guest.kind)[name] ?? '';
}

/** Whether taking it out of its slot detaches or deletes a volume of the guest's. */
export const holdsData = ({ kind }: Drive): boolean => kind !== 'cdrom' && kind !== 'host' && kind !== 'ignored';

/** To PVE, a cloud-init drive is a CD. */
export const isOptical = ({ kind }: Drive): boolean => kind === 'cdrom' || kind === 'cloudinit';

export function cloudInitDriveIn(drives: Iterable<Drive>): Drive | undefined {
  for (const drive of drives) if (drive.kind === 'cloudinit') return drive;
  return undefined;
}
