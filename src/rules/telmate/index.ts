import type { Rule } from '../rule.ts';
import { backupDisabled } from './backup-disabled.ts';
import { blankDiskSwappedIn } from './blank-disk-swapped-in.ts';
import { bootOrderMissingDevice } from './boot-order-missing-device.ts';
import { bootOrderReplaced } from './boot-order-replaced.ts';
import { bootdisk } from './bootdisk.ts';
import { cicustomOrder } from './cicustom-order.ts';
import { cloudInitDriveMissing } from './cloud-init-drive-missing.ts';
import { cloudInitDriveRemade } from './cloud-init-drive-remade.ts';
import { computedUnknown } from './computed-unknown.ts';
import { cpuBlock } from './cpu-block.ts';
import { diskBlocksIgnored } from './disk-blocks-ignored.ts';
import { diskBlocksShifted } from './disk-blocks-shifted.ts';
import { diskListDefaults } from './disk-list-defaults.ts';
import { diskListOrder } from './disk-list-order.ts';
import { diskMoved } from './disk-moved.ts';
import { diskShrunk } from './disk-shrunk.ts';
import { diskSlotIgnored } from './disk-slot-ignored.ts';
import { diskZeroNotSent } from './disk-zero-not-sent.ts';
import { driveChangeRefused } from './drive-change-refused.ts';
import { driveRemoved } from './drive-removed.ts';
import { emptyCdromNotSent } from './empty-cdrom-not-sent.ts';
import { existingVmAdopted } from './existing-vm-adopted.ts';
import { firmwareChanged } from './firmware-changed.ts';
import { firmwareDriveReplaces } from './firmware-drive-replaces.ts';
import { hiddenDriveRemoved } from './hidden-drive-removed.ts';
import { hiddenPasswordDeleted } from './hidden-password-deleted.ts';
import { hiddenSettingsSent } from './hidden-settings-sent.ts';
import { hostCdromAttached } from './host-cdrom-attached.ts';
import { hostDiskInList } from './host-disk-in-list.ts';
import { loginCleared } from './login-cleared.ts';
import { membershipDropped } from './membership-dropped.ts';
import { mountBackupNotSent } from './mount-backup-not-sent.ts';
import { mountPointRemoved } from './mount-point-removed.ts';
import { networkLost } from './network-lost.ts';
import { neverCleared } from './never-cleared.ts';
import { neverSent } from './never-sent.ts';
import { nicBlocksShifted } from './nic-blocks-shifted.ts';
import { nicRateThrottled } from './nic-rate-throttled.ts';
import { nodeChanged } from './node-changed.ts';
import { oldSyntax } from './old-syntax.ts';
import { pendingChanges } from './pending-changes.ts';
import { powerState } from './power-state.ts';
import { providerSetting } from './provider-setting.ts';
import { qemuOs } from './qemu-os.ts';
import { replicationDropped } from './replication-dropped.ts';
import { respelled } from './respelled.ts';
import { restartRefused } from './restart-refused.ts';
import { restart } from './restart.ts';
import { scsiControllerReset } from './scsi-controller-reset.ts';
import { sshkeysWhitespace } from './sshkeys-whitespace.ts';
import { startedTwice } from './started-twice.ts';
import { startupShutdownBlock } from './startup-shutdown-block.ts';
import { tags } from './tags.ts';
import { templateDriveLost } from './template-drive-lost.ts';
import { unsetZero } from './unset-zero.ts';
import { valueRefused } from './value-refused.ts';
import { vlanTagNotSent } from './vlan-tag-not-sent.ts';
import { volumeAttachedTwice } from './volume-attached-twice.ts';
import { volumeNameRebuilt } from './volume-name-rebuilt.ts';

export const telmateRules: Rule[] = [
  driveRemoved,
  driveChangeRefused,
  diskShrunk,
  hiddenDriveRemoved,
  cloudInitDriveMissing,
  cloudInitDriveRemade,
  templateDriveLost,
  diskBlocksIgnored,
  oldSyntax,
  blankDiskSwappedIn,
  volumeAttachedTwice,
  diskBlocksShifted,
  hostCdromAttached,
  volumeNameRebuilt,
  backupDisabled,
  replicationDropped,
  diskMoved,
  mountPointRemoved,
  bootOrderMissingDevice,
  bootOrderReplaced,
  scsiControllerReset,
  firmwareChanged,
  loginCleared,
  hiddenPasswordDeleted,
  hiddenSettingsSent,
  nicRateThrottled,
  vlanTagNotSent,
  networkLost,
  nicBlocksShifted,
  valueRefused,
  startedTwice,
  existingVmAdopted,
  firmwareDriveReplaces,
  cicustomOrder,
  nodeChanged,
  membershipDropped,
  pendingChanges,
  restartRefused,
  restart,
  computedUnknown,
  providerSetting,
  qemuOs,
  bootdisk,
  tags,
  sshkeysWhitespace,
  diskListOrder,
  diskListDefaults,
  diskSlotIgnored,
  diskZeroNotSent,
  hostDiskInList,
  startupShutdownBlock,
  cpuBlock,
  powerState,
  mountBackupNotSent,
  emptyCdromNotSent,
  neverCleared,
  neverSent,
  unsetZero,
  respelled,
];
