import type { Drive, Guest } from './guest.ts';

/** The buses of a VM with the number of slots on each, in the order in which Telmate 3.x lists drives. */
const BUS_SIZES = { ide: 4, sata: 6, scsi: 31, virtio: 16 } as const;
export type Bus = keyof typeof BUS_SIZES;
export const BUSES = Object.keys(BUS_SIZES) as Bus[];

/** `ide0` to `virtio15`: by bus, then by number. */
export const SLOTS: readonly string[] = BUSES.flatMap((bus) =>
  Array.from({ length: BUS_SIZES[bus] }, (_, number) => `${bus}${number}`),
);

const SLOT_RANKS = new Map(SLOTS.map((slot, rank) => [slot, rank]));

/** Orders slots as `SLOTS` does. Any other slot comes last. */
export function compareSlots(first: string, second: string): number {
  return (SLOT_RANKS.get(first) ?? SLOTS.length) - (SLOT_RANKS.get(second) ?? SLOTS.length);
}

const BUS_OF_SLOT = new Map(SLOTS.map((slot) => [slot, BUSES.find((bus) => slot.startsWith(bus))]));

export const busOf = (slot: string): Bus | undefined => BUS_OF_SLOT.get(slot);

/** `local-lvm` in `local-lvm:vm-100-disk-0`. A path on the node has none. */
export function storageOf(volume: string): string | undefined {
  return /^([^:/]+):/.exec(volume)?.[1];
}

/** Only file storages name the format. Everything else is raw. */
export function formatOf(volume: string): string {
  return /\.(cloop|cow|qcow2?|qed|raw|vmdk)$/.exec(volume)?.[1] ?? 'raw';
}

export function isCloudInitVolume(volume: string): boolean {
  return /[:/](vm-\d+-)?cloudinit(\.\w+)?$/.test(volume);
}

export interface VolumeNumbers {
  /** The `N` of `vm-100-disk-N`. A volume with a name of its own has none. */
  disk?: number;
  /** The template's volume under a linked clone: `base-9000-disk-1/vm-100-disk-0`. */
  base?: { vmid: number; disk: number };
}

export function numbersOf(volume: string): VolumeNumbers {
  const disk = /-disk-(\d+)(\.\w+)?$/.exec(volume)?.[1];
  const base = /base-(\d+)-disk-(\d+)(\.\w+)?\//.exec(volume);
  return {
    ...(disk !== undefined && { disk: Number(disk) }),
    ...(base && { base: { vmid: Number(base[1]), disk: Number(base[2]) } }),
  };
}

/** Stands for the name of a volume that plan text hides, by the place of its block. */
export const hiddenVolume = (position: number): string => `(volume of block ${position})`;

export const mountNumber = ({ slot }: Drive): number => Number(slot.slice('mp'.length));

/** A container's mount points. */
export function mountsInOrder({ drives }: Guest): Drive[] {
  return [...drives.values()].filter(({ slot }) => slot !== 'rootfs').sort((a, b) => mountNumber(a) - mountNumber(b));
}
