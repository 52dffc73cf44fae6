// A provider sets these keys on each VM that it makes. Where one is missing, older releases misread the VM.
import { has as bpgHas } from '../../../providers/bpg/releases.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { writtenOptions } from '../../../pve/settings.ts';
import { isZero, type JsonObject } from '../../../util/json.ts';
import { setInProxmox } from '../../engine/node-commands.ts';
import type { Message } from '../../engine/report.ts';
import type { Instance } from '../../engine/route.ts';
import type { Difference } from '../differences.ts';

/** The keys to write out, each with the value that it has anyway. */
function missingKeys({ source, facts }: Instance, state: JsonObject): Record<string, string> {
  if (facts?.kind !== 'vm') return {};
  const { onboot, keyboard, agent, vga = '' } = facts.entries;
  if (source.provider === 'telmate') return has(source, 'readsUnsetOnbootAsOn') && !onboot ? { onboot: '0' } : {};
  const isBlank = bpgHas(source, 'readsUnsetAsBlank') && isZero(state.clone);
  const lacksMemory = vga
    ? !writtenOptions('vga', vga).memory && bpgHas(source, 'heedsVgaEnabled')
    : !bpgHas(source, 'leavesRemovedVga');
  return {
    ...(isBlank && !keyboard && { keyboard: 'en-us' }),
    ...(isBlank && agent && !writtenOptions('agent', agent).type && { agent: `${agent},type=virtio` }),
    ...(lacksMemory && { vga: `${vga || 'std'},memory=16` }),
  };
}

/** Whether a difference comes from such a key. */
export const isMisread = ({ path }: Difference, instance: Instance): boolean =>
  path[0] === 'vga' && 'vga' in missingKeys(instance, instance.stored.attributes);

/** No HCL gives a VM an empty plan and a harmless update while such a key is missing. */
export function misreadSettings(instance: Instance, state: JsonObject): Message[] {
  const keys = missingKeys(instance, state);
  if (Object.keys(keys).length === 0) return [];
  const message = `Proxmox has no full setting of ${Object.keys(keys).join(', ')} for this VM, and ${instance.source.version} then reads one that is wrong or that HCL cannot say.`;
  return [
    {
      message,
      ...setInProxmox(
        instance,
        instance.source,
        keys,
        ', which changes nothing for the guest, or go to a later release with tfpx upgrade',
      ),
    },
  ];
}
