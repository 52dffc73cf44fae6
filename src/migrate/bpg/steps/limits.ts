import { SPEED_LIMITS } from '../../../providers/bpg/device-fields.ts';
import { hasAddress } from '../../../providers/bpg/stored-container.ts';
import { disksInOrder } from '../../../providers/bpg/stored-drives.ts';
import { optionNames } from '../../../providers/fields.ts';
import type { Release } from '../../../providers/releases.ts';
import type { Guest } from '../../../pve/guest.ts';
import { isDnsName } from '../../../pve/refusals.ts';
import { GIBIBYTE } from '../../../pve/size.ts';
import { mountNumber, mountsInOrder } from '../../../pve/volumes.ts';
import type { AttributePath } from '../../../util/attribute-path.ts';
import { blockIn, blocksIn, stringIn, type JsonObject } from '../../../util/json.ts';
import { AGAIN, runOnNode, setInProxmox } from '../../engine/node-commands.ts';
import type { Message } from '../../engine/report.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Instance } from '../../engine/route.ts';

interface Subject {
  guest: Guest;
  /** What the provider will store for it. */
  stored: JsonObject;
  ignores: ResourceDraft['ignores'];
  instance: Instance;
  target: Release;
}

export interface ReachedLimit extends Message {
  /** The arguments that cannot say it. While the HCL lacks and ignores them, no update sends it. */
  unsaid?: AttributePath[];
}

type Limit = (subject: Subject) => ReachedLimit[];

const IP_CONFIG = ['initialization', 0, 'ip_config'];

const NIC_MODELS = /^(e1000e?|rtl8139|virtio|vmxnet3)$/;
const MAX_IP_CONFIGS = 8;

/** The first number that is missing below a higher one. */
function gapIn(numbers: number[]): number | undefined {
  return [...numbers.keys()].find((number) => !numbers.includes(number));
}

function only(
  applies: unknown,
  message: string,
  wayOut: string | Omit<Message, 'message'>,
  unsaid?: AttributePath[],
): ReachedLimit[] {
  return applies ? [{ message, unsaid, ...(typeof wayOut === 'string' ? { help: wayOut } : wayOut) }] : [];
}

const nicNumbers: Limit = ({ guest }) => {
  const gap = gapIn([...guest.nics.keys()]);
  const filler =
    guest.kind === 'vm'
      ? `qm set ${guest.vmid} --net${gap} virtio,bridge=vmbr0,link_down=1`
      : `pct set ${guest.vmid} --net${gap} name=spare${gap},bridge=vmbr0,ip=manual`;
  return only(
    gap !== undefined,
    `The guest has no net${gap} but a later NIC. bpg numbers NICs by position, and cannot describe a gap.`,
    `Fill the gap with \`${filler}\`, or renumber the NICs. Then put the same in the HCL, ${AGAIN}.`,
    // A VM's gap is in every plan, ignored or not.
    guest.kind === 'vm' ? [] : [['network_interface'], IP_CONFIG],
  );
};

const nicModels: Limit = ({ guest }) =>
  [...guest.nics.values()].flatMap(({ number, model = 'virtio' }) =>
    only(
      !NIC_MODELS.test(model),
      `bpg does not accept the model of net${number}, ${model}.`,
      `Change it to e1000, e1000e, rtl8139, virtio or vmxnet3, ${AGAIN}.`,
      [['network_device']],
    ),
  );

const names: Limit = ({ guest }) =>
  only(
    !isDnsName(guest.settings.get('name') ?? guest.settings.get('hostname') ?? 'unnamed'),
    'bpg accepts only a DNS name for a guest.',
    `Rename it with letters, digits, hyphens and dots, ${AGAIN}.`,
  );

const disks: Limit = ({ guest, instance }) =>
  disksInOrder(guest, []).flatMap(({ slot, bytes = GIBIBYTE, options }, position) => [
    ...only(
      bytes < GIBIBYTE,
      `${slot} is smaller than 1 GiB, which bpg cannot declare. Undeclared, it is detached by the next disk edit.`,
      runOnNode(instance, [['qm', 'disk', 'resize', String(guest.vmid), slot, '1G']]),
      [['disk', position, 'size']],
    ),
    ...only(
      Object.values(optionNames(SPEED_LIMITS)).some((limit) => !Number.isInteger(Number(options[limit] ?? 0))),
      `A speed limit of ${slot} is not a whole number, and bpg then fails to read the VM.`,
      `Round it, ${AGAIN}.`,
    ),
  ]);

const falseCdrom: Limit = ({ guest, stored, ignores, instance, target }) => {
  const slot = stringIn(blockIn(stored.cdrom)?.interface);
  const free = ['ide0', 'ide1', 'ide2', 'sata5'].find((other) => !guest.drives.has(other)) ?? 'sata4';
  return only(
    slot && guest.drives.get(slot)?.kind !== 'cdrom' && !ignores(['cdrom']),
    `bpg takes the drive on ${slot} for a CD drive, and would overwrite it.`,
    setInProxmox(instance, target, { [free]: 'none,media=cdrom' }, ', which gives the VM a real one'),
    [['cdrom']],
  );
};

const osType: Limit = ({ stored, ignores, instance, target }) =>
  only(
    !blockIn(stored.clone) &&
      !blockIn(stored.operating_system) &&
      !instance.facts?.entries.ostype &&
      !ignores(['operating_system']),
    'The VM is no clone and has no OS type in Proxmox. bpg reads that as a value that HCL cannot say.',
    setInProxmox(instance, target, { ostype: 'other' }, ', which is what Proxmox assumes now'),
    [['operating_system']],
  );

const memorySize: Limit = ({ stored, ignores, instance, target }) =>
  only(
    blockIn(stored.memory)?.dedicated === 0 && !ignores(['memory']),
    'Proxmox has no memory size for the guest. bpg reads that as a value that HCL cannot say.',
    setInProxmox(instance, target, { memory: '512' }, ', which is what Proxmox assumes now'),
    [['memory']],
  );

const addressCount: Limit = ({ stored }) => {
  const { length } = blocksIn(blockIn(stored.initialization)?.ip_config);
  return only(
    length > MAX_IP_CONFIGS,
    `bpg takes addresses for ${MAX_IP_CONFIGS} NICs, and the VM has ipconfig${length - 1}.`,
    `Move the addresses to a network snippet, ${AGAIN}.`,
    [IP_CONFIG],
  );
};

const serialPorts: Limit = ({ stored, instance, target }) => {
  const gap = blocksIn(stored.serial_device).findIndex(({ device }) => device === '');
  return only(
    gap >= 0,
    `The VM has no serial${gap} but a later port, and bpg numbers ports by position.`,
    setInProxmox(instance, target, { [`serial${gap}`]: 'socket' }),
    [['serial_device']],
  );
};

const mountNumbers: Limit = ({ guest }) => {
  const gap = gapIn(mountsInOrder(guest).map(mountNumber));
  return only(
    gap !== undefined,
    `The container has no mp${gap} but a later mount point. bpg would renumber them at their next edit, and mount one twice.`,
    `Stop the container and renumber them from mp0 in /etc/pve/lxc/${guest.vmid}.conf. Then put the same in the HCL, ${AGAIN}.`,
    [['mount_point']],
  );
};

const containerAddresses: Limit = ({ guest, instance, target }) => {
  const addressed = [...guest.nics.values()].filter(hasAddress);
  const gap = gapIn(addressed.map(({ number }) => number));
  return only(
    gap !== undefined && guest.nics.has(gap),
    `net${gap} has no address and a later NIC has. bpg would give that address to net${gap} at the next edit.`,
    setInProxmox(instance, target, { [`net${gap}`]: `${instance.facts?.entries[`net${gap}`]},ip=manual` }),
    [['network_interface'], IP_CONFIG],
  );
};

const LIMITS: Record<Guest['kind'], Limit[]> = {
  vm: [names, nicNumbers, nicModels, disks, falseCdrom, osType, memorySize, addressCount, serialPorts],
  container: [names, nicNumbers, memorySize, mountNumbers, containerAddresses],
};

/** What a guest has that bpg cannot describe, each with a way out. */
export function limitsReached(subject: Subject): ReachedLimit[] {
  return LIMITS[subject.guest.kind].flatMap((limit) => limit(subject));
}
