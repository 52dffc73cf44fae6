import type { Rule } from '../rule.ts';
import { agentWait } from './agent-wait.ts';
import { backupTurnedOff } from './backup-turned-off.ts';
import { bootHardwareChanged } from './boot-hardware-changed.ts';
import { bootOrderMissingDevice } from './boot-order-missing-device.ts';
import { cdromBlocksUpdate } from './cdrom-blocks-update.ts';
import { cdromDisabled } from './cdrom-disabled.ts';
import { cdromEnabledIgnored } from './cdrom-enabled-ignored.ts';
import { cdromOverwritesDrive } from './cdrom-overwrites-drive.ts';
import { clonedVmDisk } from './cloned-vm-disk.ts';
import { cloudinitDriveRecreated } from './cloudinit-drive-recreated.ts';
import { createOnlySetting } from './create-only-setting.ts';
import { defaultOverrides } from './default-overrides.ts';
import { destroyTakesMore } from './destroy-takes-more.ts';
import { diskImportedAgain } from './disk-imported-again.ts';
import { diskMissing } from './disk-missing.ts';
import { diskNotOwned } from './disk-not-owned.ts';
import { diskOrder } from './disk-order.ts';
import { diskRemoved } from './disk-removed.ts';
import { diskShrunk } from './disk-shrunk.ts';
import { editNotSent } from './edit-not-sent.ts';
import { firmwareVolumeReplaced } from './firmware-volume-replaced.ts';
import { hostCdrom } from './host-cdrom.ts';
import { keysWhitespace } from './keys-whitespace.ts';
import { loginOverwritten } from './login-overwritten.ts';
import { mountPointReplaced } from './mount-point-replaced.ts';
import { mountPointSize } from './mount-point-size.ts';
import { mountPointsShift } from './mount-points-shift.ts';
import { networkCutOff } from './network-cut-off.ts';
import { providerSetting } from './provider-setting.ts';
import { recomputedOnCreate } from './recomputed-on-create.ts';
import { removalNotSent } from './removal-not-sent.ts';
import { reportedAddresses } from './reported-addresses.ts';
import { restart } from './restart.ts';
import { sameSetting } from './same-setting.ts';
import { speedFromFirstDisk } from './speed-from-first-disk.ts';
import { speedZeros } from './speed-zeros.ts';
import { tagsSpelling } from './tags-spelling.ts';
import { undeclaredDisk } from './undeclared-disk.ts';
import { updateRefused } from './update-refused.ts';
import { volumeAttachedTwice } from './volume-attached-twice.ts';

export const bpgRules: Rule[] = [
  providerSetting,
  reportedAddresses,
  recomputedOnCreate,
  speedZeros,
  speedFromFirstDisk,
  keysWhitespace,
  tagsSpelling,
  mountPointSize,
  cdromDisabled,
  cdromEnabledIgnored,
  diskOrder,
  removalNotSent,
  editNotSent,
  cdromBlocksUpdate,
  cdromOverwritesDrive,
  hostCdrom,
  diskRemoved,
  clonedVmDisk,
  diskMissing,
  undeclaredDisk,
  destroyTakesMore,
  volumeAttachedTwice,
  diskImportedAgain,
  diskShrunk,
  diskNotOwned,
  backupTurnedOff,
  firmwareVolumeReplaced,
  cloudinitDriveRecreated,
  loginOverwritten,
  networkCutOff,
  bootHardwareChanged,
  bootOrderMissingDevice,
  mountPointsShift,
  mountPointReplaced,
  updateRefused,
  defaultOverrides,
  agentWait,
  sameSetting,
  restart,
  createOnlySetting,
];
