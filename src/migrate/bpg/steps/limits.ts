import { SPEED_LIMITS } from '../../../providers/bpg/device-fields.ts';
import { hasAddress } from '../../../providers/bpg/stored-container.ts';
import { disksInOrder } from '../../../providers/bpg/stored-drives.ts';
import { optionNames } from '../../../providers/fields.ts';
import type { Guest } from '../../../pve/guest.ts';
import { GIBIBYTE } from '../../../pve/size.ts';
import { mountNumber, mountsInOrder } from '../../../pve/volumes.ts';
import { blockIn, blocksIn, stringIn, type JsonObject } from '../../../util/json.ts';
import type { Message } from '../../engine/report.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';

interface Subject {
  guest: Guest;
  /** What the provider will store for it. */
  stored: JsonObject;
  ignores: ResourceDraft['ignores'];
}

type Limit = (subject: Subject) => Message[];

const NIC_MODELS = /^(e1000e?|rtl8139|virtio|vmxnet3)$/;
const DNS_NAME = /^([a-z\d]([a-z\d-]*[a-z\d])?(\.|$))*$/i;
const MAX_IP_CONFIGS = 8;
const AGAIN = 'take the guest facts anew, and migrate again';

/** The first number that is missing below a higher one. */
function gapIn(numbers: number[]): number | undefined {
  return [...numbers.keys()].find((number) => !numbers.includes(number));
}

const only = (applies: unknown, message: string, help: string): Message[] => (applies ? [{ message, help }] : []);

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
  );
};

const nicModels: Limit = ({ guest }) =>
  [...guest.nics.values()].flatMap(({ number, model = 'virtio' }) =>
    only(
      !NIC_MODELS.test(model),
      `bpg does not accept the model of net${number}, ${model}.`,
      `Change it to e1000, e1000e, rtl8139, virtio or vmxnet3, ${AGAIN}.`,
    ),
  );

const names: Limit = ({ guest }) =>
  only(
    !DNS_NAME.test(guest.settings.get('name') ?? guest.settings.get('hostname') ?? ''),
    'bpg accepts only a DNS name for a guest.',
    `Rename it with letters, digits, hyphens and dots, ${AGAIN}.`,
  );

const disks: Limit = ({ guest }) =>
  disksInOrder(guest, []).flatMap(({ slot, bytes = GIBIBYTE, options }) => [
    ...only(
      bytes < GIBIBYTE,
      `${slot} is smaller than 1 GiB, which bpg cannot declare. Undeclared, it is detached by the next disk edit.`,
      `Run \`qm disk resize ${guest.vmid} ${slot} 1G\`, ${AGAIN}.`,
    ),
    ...only(
      Object.values(optionNames(SPEED_LIMITS)).some((limit) => !Number.isInteger(Number(options[limit] ?? 0))),
      `A speed limit of ${slot} is not a whole number, and bpg then fails to read the VM.`,
      `Round it, ${AGAIN}.`,
    ),
  ]);

const falseCdrom: Limit = ({ guest, stored, ignores }) => {
  const slot = stringIn(blockIn(stored.cdrom)?.interface);
  const free = ['ide0', 'ide1', 'ide2', 'sata5'].find((other) => !guest.drives.has(other));
  return only(
    slot && guest.drives.get(slot)?.kind !== 'cdrom' && !ignores(['cdrom']),
    `bpg takes the drive on ${slot} for a CD drive, and would overwrite it.`,
    `Give the VM a real one with \`qm set ${guest.vmid} --${free} none,media=cdrom\`, ${AGAIN}.`,
  );
};

const osType: Limit = ({ guest, stored, ignores }) =>
  only(
    !blockIn(stored.clone) &&
      !blockIn(stored.operating_system) &&
      lacks(guest, 'ostype') &&
      !ignores(['operating_system']),
    'The VM is no clone and has no OS type in Proxmox. bpg reads that as a value that HCL cannot say.',
    `Run \`qm set ${guest.vmid} --ostype other\`, which is what Proxmox assumes now. Then ${AGAIN}.`,
  );

function lacks(guest: Guest & { entries?: object }, key: string): boolean {
  return guest.entries !== undefined && !(key in guest.entries);
}

const cloudInit: Limit = ({ guest, stored, ignores }) => {
  const block = blockIn(stored.initialization);
  const keys = ['cicustom', 'cipassword', 'citype', 'ciupgrade', 'ciuser', 'nameserver', 'searchdomain', 'sshkeys'];
  const addresses = blocksIn(block?.ip_config).map((_, number) => `ipconfig${number}`);
  const present = [...keys, ...addresses].filter((key) => !lacks(guest, key));
  const free = ['ide2', 'ide1', 'ide0', 'sata4'].find((slot) => !guest.drives.has(slot));
  return [
    ...only(
      block?.datastore_id === '' && !ignores(['initialization']),
      `The VM has cloud-init settings (${present.join(', ')}) but no cloud-init drive. HCL that matches it could not build a new VM.`,
      `Add the drive with \`qm set ${guest.vmid} --${free} STORAGE:cloudinit\`, or run \`qm set ${guest.vmid} --delete ${present.join()}\`. Then ${AGAIN}.`,
    ),
    ...only(
      addresses.length > MAX_IP_CONFIGS,
      `bpg takes addresses for ${MAX_IP_CONFIGS} NICs, and the VM has ${addresses.at(-1)}.`,
      `Move the addresses to a network snippet, ${AGAIN}.`,
    ),
  ];
};

const serialPorts: Limit = ({ guest, stored }) => {
  const gap = blocksIn(stored.serial_device).findIndex(({ device }) => device === '');
  return only(
    gap >= 0,
    `The VM has no serial${gap} but a later port, and bpg numbers ports by position.`,
    `Run \`qm set ${guest.vmid} --serial${gap} socket\`, ${AGAIN}.`,
  );
};

const mountNumbers: Limit = ({ guest }) => {
  const gap = gapIn(mountsInOrder(guest).map(mountNumber));
  return only(
    gap !== undefined,
    `The container has no mp${gap} but a later mount point. bpg would renumber them at their next edit, and mount one twice.`,
    `Stop the container and renumber them from mp0 in /etc/pve/lxc/${guest.vmid}.conf. Then put the same in the HCL, ${AGAIN}.`,
  );
};

const containerAddresses: Limit = ({ guest }) => {
  const addressed = [...guest.nics.values()].filter(hasAddress);
  const gap = gapIn(addressed.map(({ number }) => number));
  return only(
    gap !== undefined && guest.nics.has(gap),
    `net${gap} has no address and a later NIC has. bpg would give that address to net${gap} at the next edit.`,
    `Set ip=manual on net${gap}, ${AGAIN}.`,
  );
};

const LIMITS: Record<Guest['kind'], Limit[]> = {
  vm: [names, nicNumbers, nicModels, disks, falseCdrom, osType, cloudInit, serialPorts],
  container: [names, nicNumbers, mountNumbers, containerAddresses],
};

/** What a guest has that bpg cannot describe, each with a way out. */
export function limitsReached(subject: Subject): Message[] {
  return LIMITS[subject.guest.kind].flatMap((limit) => limit(subject));
}
