import { oncePer } from '../../util/memo.ts';
import { isFrom, type Release } from '../releases.ts';

/** The first release of each behaviour that a verdict or an impact depends on, from the source at every tag. */
export const SINCE = {
  ignoresSmallerDisk: '0.38.0',
  sendsAllDiskOptions: '0.49.0',
  hidesDiskOrder: '0.54.0',
  ignoresUpgradeFlag: '0.57.0',
  addsDisksInPlace: '0.58.1',
  acceptsEmptyCdrom: '0.59.0',
  sendsDisabledCdrom: '0.60.1',
  leavesStoppedContainer: '0.60.1',
  leavesArchitecture: '0.64.0',
  comparesAioByValue: '0.66.2',
  refusesSmallerDisk: '0.66.2',
  leavesRemovedVga: '0.70.1',
  ignoresCdromEnabled: '0.71.0',
  canWithholdRestart: '0.73.0',
  appliesCloneDiskOptions: '0.73.2',
  addsCloudInitInPlace: '0.74.1',
  skipsBlankLogin: '0.74.1',
  dropsContainerNames: '0.74.1',
  updatesLoginInPlace: '0.75.0',
  hotplugsContainerCpu: '0.77.0',
  importsOnUpdate: '0.79.0',
  importsOnlyOnCreate: '0.82.1',
  guardsBootDisk: '0.83.2',
  defaultsToFewerCpuUnits: '0.85.0',
  sendsContainerNames: '0.85.1',
  sendsOnlyChanges: '0.85.1',
  readsPool: '0.86.0',
  importsOnUpdateAgain: '0.88.0',
  importsOnlyOnCreateAgain: '0.89.0',
  leavesCpuUnits: '0.89.0',
  hotplugs: '0.89.1',
  leavesPool: '0.89.1',
  stopsWithoutAgent: '0.89.1',
  stopsForTpm: '0.91.0',
  hotplugsVcpus: '0.92.0',
  tellsCdromFromBootDisk: '0.93.0',
  replacesForMountPoint: '0.93.0',
  growsContainerDisk: '0.93.0',
  restartsForCores: '0.94.0',
  checksHotplug: '0.95.0',
  sendsStartOnBoot: '0.95.0',
  detachesDisks: '0.97.0',
  restartsForResize: '0.99.0',
  tracksPower: '0.100.0',
  movesFirmwareVolumes: '0.101.0',
  sendsUpgradeFlag: '0.102.0',
  turnsFeaturesOff: '0.106.0',
  skipsEmptyRequest: '0.107.0',
} as const;

type Behaviour = keyof typeof SINCE;

const behavioursOf = oncePer(
  (release: Release) => new Set((Object.keys(SINCE) as Behaviour[]).filter((name) => isFrom(release, SINCE[name]))),
);

export function has(release: Release, behaviour: Behaviour): boolean {
  return behavioursOf(release).has(behaviour);
}

/** Whether a release has one behaviour, and not yet the one that ended it. */
export function hasOnly(release: Release, behaviour: Behaviour, successor: Behaviour): boolean {
  return has(release, behaviour) && !has(release, successor);
}
