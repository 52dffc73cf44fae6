import type { Drive } from '../../pve/guest.ts';
import { GUEST_TYPES, VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderChange } from '../change.ts';
import type { ProviderRule } from '../rule.ts';
import { linesOfDevice, type DeviceChange } from './model/devices.ts';
import { isProtected } from './model/drive-loss.ts';
import { isRunning } from './model/power.ts';
import { updateOf } from './model/update.ts';

function refusals(change: ProviderChange): [DeviceChange<Drive>[], string, string][] {
  const { drives } = updateOf(change);
  const isVm = change.type === VM_TYPE;
  const holdsMedium = (drive: Drive): boolean => drive.kind === 'cdrom' || drive.kind === 'cloudinit';
  const switchesMedia = ({ before, after }: DeviceChange<Drive>): boolean =>
    !!before && !!after && before.kind !== 'ignored' && holdsMedium(before) !== holdsMedium(after);
  return [
    [
      isProtected(change)
        ? drives.filter(({ before, after }) => (isVm ? before?.kind !== 'ignored' && !after : !!after))
        : [],
      `Proxmox VE refuses to ${isVm ? 'remove a drive of a protected VM' : 'change a volume of a protected container'}.`,
      'Undo the change, or first apply protection = false on its own.',
    ],
    [
      isVm && isRunning(change) ? drives.filter(switchesMedia) : [],
      'Proxmox VE cannot turn a CD drive into a disk, or the reverse, while the VM runs.',
      'Use a free slot, or stop the VM first.',
    ],
  ];
}

export const driveChangeRefused: ProviderRule = {
  id: 'telmate/drive-change-refused',
  summary: 'Proxmox VE refuses a change of a drive, so the apply fails.',
  provider: 'telmate',
  types: GUEST_TYPES,
  actions: ['update'],
  attributes: ['disk', 'disks', 'cloudinit_cdrom_storage', 'efidisk', 'mountpoint', 'rootfs'],
  checkPlan(change, report) {
    if (updateOf(change).drives.length === 0) return;
    for (const [drives, message, help] of refusals(change)) {
      if (drives.length === 0) continue;
      const lines = drives.flatMap((drive) => linesOfDevice(change, drive));
      report.hazard({ lines, message: `${message} The apply fails.`, help });
      report.impact('fail');
    }
  },
};
