import { optionsOf } from '../../pve/settings.ts';
import { stringsIn, type Json, type JsonObject } from '../../util/json.ts';
import { MASKED_PASSWORD } from '../codecs.ts';
import { optionNames } from '../fields.ts';
import type { Refresh } from '../refresh.ts';
import { CPU_ATTRIBUTES, inOrder, STARTUP_OPTIONS } from './device-fields.ts';
import { has } from './releases.ts';
import { storedDevices } from './stored-devices.ts';
import { storedDrives } from './stored-drives.ts';

/** An update sends the password that the state holds, and deletes the guest's if that is none. */
function password({ prior, declared }: Refresh): Json | undefined {
  const isKept = prior.cipassword && prior.cipassword !== MASKED_PASSWORD;
  return isKept ? prior.cipassword : (declared?.value('cipassword') ?? prior.cipassword);
}

/** 3.x reports a fixed cloud-init address without asking the guest. Any other address is only known from the old state. */
function addresses(refresh: Refresh): JsonObject {
  const { guest, prior, release } = refresh;
  const { ip = '' } = optionsOf(guest, 'ipconfig0');
  const hasDrive = [...guest.drives.values()].some(({ kind }) => kind === 'cloudinit');
  const isAsked = has(release, 'hasDiskTree') && guest.running && refresh.kept('define_connection_info') === true;
  if (!isAsked || !hasDrive || !ip.includes('/')) return {};
  const [address] = ip.split('/');
  const ipv6 = prior.default_ipv6_address ?? '';
  return { default_ipv4_address: address, default_ipv6_address: ipv6, ssh_host: address, ssh_port: '22' };
}

export function storedPlacement({ guest, prior, declared }: Refresh, kind: 'qemu' | 'lxc'): JsonObject {
  const hasList = declared
    ? declared.has('target_nodes')
    : !prior.target_node && stringsIn(prior.target_nodes).length > 0;
  return {
    id: guest.node && guest.vmid ? `${guest.node}/${kind}/${guest.vmid}` : prior.id,
    vmid: guest.vmid,
    target_node: hasList ? null : guest.node,
    target_nodes: prior.target_nodes,
    current_node: guest.node,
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
  return refresh.override(attributes, {
    ...storedPlacement(refresh, 'qemu'),
    ...addresses(refresh),
    ...storedDrives(refresh),
    ...storedDevices(refresh),
    ...(has(release, 'hasCpuBlock') && !isFlat && { cpu_type: '', cores: 0, sockets: 0, vcpus: 0, numa: false }),
    ...(has(release, 'hasStartupBlock') && { startup: usesStartupText ? startup : null }),
    // The oldest name stands for the whole key, flags included.
    ...(!has(release, 'namesCpuType') && { cpu: refresh.text('cpu') ?? attributes.cpu }),
    // 2.9.14 sends `machine` and never reads it.
    ...(inferred && !attributes.machine && { machine: declared?.value('machine') ?? '' }),
    cipassword: password(refresh),
    // The provider hides a change of `ci_wait` while the state has none.
    ci_wait: typeof prior.ci_wait === 'number' ? attributes.ci_wait : undefined,
    reboot_required: false,
  });
}
