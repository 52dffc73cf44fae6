import { formatRelease, type Release } from '../../providers/releases.ts';
import { VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { has, firstAfter } from '../../providers/telmate/releases.ts';
import type { ResourceInstance } from '../../hcl/configuration.ts';
import { providerBlockOf } from './provider-block.ts';

/** A release that fails on newer clusters. The HCL does not show the cluster's version, so this is no finding. */
export function clusterNotice(release: Release, instances: readonly ResourceInstance[]): string | undefined {
  const blocks = instances.flatMap((instance) => providerBlockOf(instance) ?? []);
  if (release.provider !== 'telmate' || blocks.length === 0) return undefined;
  const prefix = `The version of your cluster is not checked. ${formatRelease(release)}`;
  if (has(release, 'crashesOnMemoryString')) {
    return instances.some(({ type }) => type === VM_TYPE)
      ? `${prefix} crashes on Proxmox VE 8.1 and later. Fixed in ${firstAfter('crashesOnMemoryString')}.`
      : undefined;
  }
  const isRelaxed = blocks.every((it) => it.has('pm_minimum_permission_check') || it.has('pm_minimum_permission_list'));
  return has(release, 'demandsVmMonitor') && !isRelaxed
    ? `${prefix} cannot log in to Proxmox VE 9, which lacks the privilege VM.Monitor. Fixed in ${firstAfter('demandsVmMonitor')}.`
    : undefined;
}
