import type { Options } from '../../pve/guest.ts';
import { optionsOf } from '../../pve/settings.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import { MASKED_PASSWORD } from '../codecs.ts';
import { optionNames } from '../fields.ts';
import type { Refresh } from '../refresh.ts';
import { CPU_ATTRIBUTES, inOrder, STARTUP_OPTIONS } from './device-fields.ts';
import { has } from './releases.ts';
import { storedPlacement } from './stored-common.ts';
import { storedDevices } from './stored-devices.ts';
import { storedDrives, drivesInHcl } from './stored-drives.ts';

/** An update sends the password that the state holds, and deletes the guest's if that is none. */
function password({ prior, declared }: Refresh): Json | undefined {
  const isKept = prior.cipassword && prior.cipassword !== MASKED_PASSWORD;
  return isKept ? prior.cipassword : (declared?.value('cipassword') ?? prior.cipassword);
}

/** Where the old release never read the group, and the API did not tell it, the HCL says what every update has sent. */
function haGroup({ guest, declared, release, source }: Refresh): JsonObject {
  if (has(release, 'neverReadsHaGroup')) return { hagroup: '' };
  const isUnknown = guest.ha && !guest.haEntry && has(source, 'neverReadsHaGroup');
  return isUnknown ? { hagroup: declared?.value('hagroup') ?? '' } : {};
}

/**
 * getPrimaryIP. With a cloud-init drive that is not ignored, the agent is asked only for an address that comes from DHCP
 * or a snippet. What the agent says is known only from the old state, and is null if that has none.
 */
function addresses(refresh: Refresh): JsonObject {
  const { guest, prior, release } = refresh;
  if (!has(release, 'hasDiskTree') || guest.running === undefined) return {};
  if (!guest.running) return { default_ipv4_address: '', ssh_host: '', ssh_port: '' };
  if (refresh.kept('define_connection_info') !== true) return {};

  const declared = drivesInHcl(refresh);
  const hasDrive = [...guest.drives.values()].some(
    ({ kind, slot }) => kind === 'cloudinit' && declared.get(slot)?.kind !== 'ignored',
  );
  const { ip, ip6 }: Options = hasDrive ? optionsOf(guest, 'ipconfig0') : { ip: 'dhcp' };
  const isLeased = ip ? !ip.includes('/') : Boolean(optionsOf(guest, 'cicustom').network);
  const reported = optionsOf(guest, 'agent').enabled === '1' ? prior.default_ipv4_address || null : '';
  const ipv4 = isLeased ? reported : (ip?.split('/')[0] ?? '');
  const ipv6 = ip6?.includes('/') ? ip6.split('/')[0] : (prior.default_ipv6_address ?? '');
  return {
    default_ipv4_address: ipv4,
    default_ipv6_address: ipv6,
    ssh_host: ipv4 === '' ? ipv6 : ipv4,
    ssh_port: '22',
  };
}

/** What Telmate stores for a VM after a refresh. */
export function storedVm(refresh: Refresh): JsonObject {
  const { guest, prior, declared, release, inferred } = refresh;
  const isFlat = !refresh.uses('cpu') && CPU_ATTRIBUTES.some((name) => refresh.uses(name));
  const usesStartupText =
    has(release, 'hasStartupBlock') && refresh.uses('startup') && !refresh.uses('startup_shutdown');
  const attributes = refresh.attributes(
    ['cpu', 'startup_shutdown'],
    [...(has(release, 'hasCpuBlock') && isFlat ? ['cpu'] : []), ...(usesStartupText ? ['startup_shutdown'] : [])],
  );
  const startup = inOrder(optionsOf(guest, 'startup'), Object.values(optionNames(STARTUP_OPTIONS)));
  return refresh.override(
    attributes,
    storedPlacement(refresh, 'qemu'),
    haGroup(refresh),
    addresses(refresh),
    storedDrives(refresh),
    storedDevices(refresh),
    has(release, 'hasCpuBlock') && !isFlat && { cpu_type: '', cores: 0, sockets: 0, vcpus: 0, numa: false },
    has(release, 'hasStartupBlock') && { startup: usesStartupText ? startup : null },
    // The oldest name stands for the whole key, flags included.
    !has(release, 'namesCpuType') && { cpu: refresh.text('cpu') ?? attributes.cpu },
    // 2.9.14 sends `machine` and never reads it.
    inferred && !attributes.machine && { machine: declared?.value('machine') ?? '' },
    has(release, 'neverReadsMachine') && !refresh.isFirst && { machine: '' },
    has(release, 'readsAgentAsNumber') && { agent: Number(refresh.text('agent')?.split(',')[0]) || 0 },
    {
      cipassword: password(refresh),
      // The provider hides a change of `ci_wait` while the state has none.
      ci_wait: typeof prior.ci_wait === 'number' ? attributes.ci_wait : undefined,
      reboot_required: false,
    },
  );
}
