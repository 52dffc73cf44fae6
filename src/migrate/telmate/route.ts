import { attributeOf } from '../../hcl/edit/body.ts';
import type { Release } from '../../providers/releases.ts';
import { CONTAINER_TYPE, DISK_TYPE, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { versionsThatFit } from '../../providers/telmate/fingerprint.ts';
import { telmate } from '../../providers/telmate/provider.ts';
import { TELMATE_VERSIONS, has, TELMATE } from '../../providers/telmate/releases.ts';
import type { JsonObject } from '../../util/json.ts';
import { generatedArguments } from '../engine/config/generated-arguments.ts';
import { powerStep } from '../engine/power.ts';
import type { ResourceRoute, Route } from '../engine/route.ts';
import { storedInput } from '../engine/stored-input.ts';
import { disksInTelmate } from './container-disks/fold.ts';
import { diskRoute } from './container-disks/route.ts';
import { moveVmPath } from './moved-paths.ts';
import { targetWhere } from './other-target.ts';
import { cpuBlock, cpuType } from './steps/cpu.ts';
import { diskOrder } from './steps/disk-order.ts';
import { diskToDisks } from './steps/disk-to-disks.ts';
import { emptyCdDrive } from './steps/empty-cd-drive.ts';
import { flatDevices } from './steps/flat-devices.ts';
import { haGroup } from './steps/ha-group.ts';
import { hiddenSettings } from './steps/hidden-settings.ts';
import { ideAttributes } from './steps/ide-attributes.ts';
import { matchContainer, matchPool } from './steps/match-container.ts';
import { matchVm } from './steps/match-vm.ts';
import { networkIds } from './steps/network-ids.ts';
import { optionOrder } from './steps/option-order.ts';
import { placeholders } from './steps/placeholders.ts';
import { removedSettings } from './steps/removed-settings.ts';
import { renamedAttributes } from './steps/renamed-attributes.ts';
import { sizeUnits } from './steps/size-units.ts';
import { startupShutdown } from './steps/startup-shutdown.ts';
import { tagSpelling } from './steps/tag-spelling.ts';
import { unreadableSettings } from './steps/unreadable-settings.ts';
import { usbIds } from './steps/usb-ids.ts';
import { explicitPowerState, vmState } from './steps/vm-state.ts';

/** A state that the target wrote has nothing to follow but its HCL. */
const readBack: ResourceRoute['readBack'] = (instance, context) =>
  !context.declared && instance.source.version === context.target.version
    ? instance.stored.attributes
    : telmate.stored(storedInput(instance, context));

const vm: ResourceRoute = {
  targetType: VM_TYPE,
  steps: [
    generatedArguments,
    removedSettings,
    flatDevices,
    diskToDisks,
    ideAttributes,
    sizeUnits,
    networkIds,
    usbIds,
    cpuType,
    cpuBlock,
    ...renamedAttributes(VM_TYPE, { before: TELMATE.namesPowerState.from }),
    startupShutdown,
    vmState,
    ...renamedAttributes(VM_TYPE, TELMATE.namesPowerState),
    explicitPowerState,
    powerStep('telmate/vm-state', ['vm_state', 'power_state']),
    placeholders,
    tagSpelling,
    optionOrder,
    unreadableSettings,
    hiddenSettings,
    haGroup,
    matchVm,
    emptyCdDrive,
    diskOrder,
  ],
  readBack,
  movePath: moveVmPath,
};

const container: ResourceRoute = {
  targetType: CONTAINER_TYPE,
  steps: [
    generatedArguments,
    ...renamedAttributes(CONTAINER_TYPE),
    placeholders,
    tagSpelling,
    unreadableSettings,
    matchContainer,
  ],
  readBack,
  movePath: (path) => path,
};

const pool: ResourceRoute = {
  targetType: 'proxmox_pool',
  steps: [matchPool],
  readBack: ({ stored }) => stored.attributes,
  movePath: (path) => path,
};

/** No release fits a state that was edited by hand, or one from the fork. Its oldest attribute then tells where it came from. */
export function telmateVersionsOf(type: string, attributes: JsonObject): readonly string[] {
  const fitting = versionsThatFit(type, attributes);
  if (fitting.length > 0) return fitting;
  const withTree = 'disk_gb' in attributes ? TELMATE.hasOldDiskBlock.upTo : TELMATE.hasDiskList.from;
  const last = 'disks' in attributes ? withTree : TELMATE.numbersDisksByPosition.upTo;
  return TELMATE_VERSIONS.slice(0, TELMATE_VERSIONS.indexOf(last) + 1);
}

export function telmateRoute(target: Release): Route {
  return {
    from: 'telmate',
    resources: new Map([
      [VM_TYPE, vm],
      [CONTAINER_TYPE, container],
      [DISK_TYPE, diskRoute],
      ['proxmox_pool', pool],
    ]),
    parts: disksInTelmate,
    versionsOf: telmateVersionsOf,
    wayOutFor: (type, _, source) =>
      type === 'proxmox_lxc_guest' && !has(source, 'namesGuestNics') && has(target, 'namesGuestNics')
        ? `This experimental type changed its network ids in ${TELMATE.namesGuestNics.from}. Use ${targetWhere((release) => !has(release, 'namesGuestNics'))}.`
        : undefined,
    migrateProvider(block, source, report) {
      if (attributeOf(block, 'pm_tls_insecure') || !has(source, 'skipsCertificateCheck')) return;
      const message = "The old release did not check the cluster's certificate, and the new one does.";
      report.warn({
        message,
        help: 'If it is self-signed, trust it on this machine, or set pm_tls_insecure = true or PM_TLS_INSECURE.',
      });
    },
  };
}
