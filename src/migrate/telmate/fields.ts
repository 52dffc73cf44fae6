import { attributeOf, blocksOf, isDynamic } from '../../hcl/edit/body.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { argument, mapResults, operand, piecesOf, quote, templateText } from '../../hcl/edit/source-text.ts';
import type { Release } from '../../providers/releases.ts';
import { isFrom } from '../../providers/span.ts';
import {
  CICUSTOM_ORDER,
  CREATION_SETTINGS,
  DEFAULT_DESCRIPTION,
  HIDDEN_PASSWORD,
  inOrder,
  providerDefaults,
} from '../../providers/telmate/stored.ts';
import { parseOptions } from '../../pve/options.ts';
import { parseSize } from '../../pve/size.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import { defaults, fieldsOf, sameWhen, type Field, type Fields } from '../engine/values/fields.ts';

const TREE_SLOT = 'disks.*.*';
const REPLACES: Field = {
  unapplied: 'The next plan would replace the guest. Put back what the state has, or add it to ignore_changes.',
};
const sameWords = sameWhen((text) => text.trim().split(/\s+/).join(' '));
const sameTags = sameWhen((text) => [...new Set(text.split(/[;,]/).filter(Boolean))].sort().join());
/** 3.x accepts only whole numbers. */
const sameSize = sameWhen((text) => (/^[1-9]\d*[KMGT]?$/.test(text) ? String(parseSize(text, 'G')) : text));

/** Where the disks are kept. A cloud-init drive is usually there too, and then moves with them. */
function diskStorages(body: DraftBlock): string[] {
  const own = body.type === 'disk' ? (attributeOf(body, 'storage')?.text ?? []) : [];
  return [
    own,
    ...blocksOf(body)
      .filter((block) => !isDynamic(block))
      .map(diskStorages),
  ].flat();
}

function balloonLike({ block }: ResourceDraft): string[] {
  const [memory, balloon] = [attributeOf(block, 'memory')?.text, attributeOf(block, 'balloon')];
  if (!memory) return [];
  if (!balloon || balloon.expression.kind === 'literal') return [memory];
  const own = operand(balloon.text);
  return [`${own} == 0 ? ${operand(memory)} : ${own}`, `coalesce(${own}, 0) == 0 ? ${operand(memory)} : ${own}`];
}

/** For an input that is null where the guest has `fallback`, and the provider's default is another. */
function orElse(name: string, fallback: string): Field['like'] {
  return (_, body) => {
    const { text, expression } = attributeOf(body, name) ?? {};
    if (!text || expression?.kind === 'literal') return [];
    const inResults = mapResults(text, (result) => (result === 'null' ? quote(fallback) : result));
    return [
      inResults,
      fallback ? `coalesce(${argument(text)}, ${quote(fallback)})` : `${operand(text)} == null ? "" : ${operand(text)}`,
    ];
  };
}

export function vmFields(target: Release): Fields {
  const storageLike: Field['like'] = ({ block }) => diskStorages(block);
  return fieldsOf({
    ...defaults(providerDefaults(target)),
    ...defaults({
      bios: 'seabios',
      cpu_type: isFrom(target, '3.0.1-rc9') ? '' : 'host',
      full_clone: true,
      hotplug: 'network,disk,usb',
      kvm: true,
      memory: 512,
      scsihw: 'lsi',
      tablet: true,
    }),
    ...(!isFrom(target, '3.0.1-rc9') && defaults({ cores: 1, sockets: 1 })),
    ...(!isFrom(target, '3.0.2-rc08') && defaults({ vm_state: 'running' })),
    ...defaults({ cores: 1, sockets: 1, type: 'host' }, 'cpu.'),
    ...defaults({ order: -1, shutdown_timeout: -1, startup_delay: -1 }, 'startup_shutdown.'),
    ...defaults({ limit: 1024, source: '/dev/urandom' }, 'rng.'),
    [`{${CREATION_SETTINGS.join()},efidisk,efidisk.*,tpm_state,tpm_state.*}`]: REPLACES,
    '{name,machine,qemu_os,smbios,efidisk}': { keptIfOmitted: true },
    '{desc,description,os_network_config}': { same: sameWhen((text) => text.trim()) },
    [isFrom(target, '3.0.2-rc02') ? 'description' : 'desc']: {
      default: DEFAULT_DESCRIPTION,
      after: ['name'],
      like: orElse(isFrom(target, '3.0.2-rc02') ? 'description' : 'desc', ''),
    },
    balloon: {
      after: ['memory'],
      like: balloonLike,
      remark: 'as memory, which is what Proxmox does when it is not set',
    },
    scsihw: { after: ['boot', 'balloon', 'memory'] },
    '{power_state,vm_state}': { after: ['start_at_node_boot', 'onboot'] },
    tags: { same: sameTags },
    sshkeys: { same: sameWords },
    '{ci*,ipconfig*,nameserver,searchdomain,sshkeys}': {
      after: ['cipassword', 'ciuser', 'os_type', 'ipconfig0', 'sshkeys'],
    },
    ci_wait: { keptIfOmitted: true },
    cipassword: { same: (declared) => declared === HIDDEN_PASSWORD },
    ...(isFrom(target, '3.0.1-rc9') && {
      nameserver: { same: sameWhen((text) => text.replace(/[\s,;]+/g, ' ').trim()) },
    }),
    ...(isFrom(target, '3.0.1-rc10') && {
      cicustom: { same: sameWhen((text) => inOrder(parseOptions(text), CICUSTOM_ORDER)) },
    }),

    disk: { identity: 'slot' },
    [`${TREE_SLOT}.ignore`]: { remark: 'left as the guest or its template has it' },
    'disk.type': { default: 'disk' },
    [`{disk,${TREE_SLOT}.*}.backup`]: { default: true },
    [`{disk,${TREE_SLOT}.disk}.size`]: { same: sameSize, alwaysWritten: true },
    [`{disk,${TREE_SLOT}.disk}.format`]: { after: ['size'], like: orElse('format', 'raw') },
    [`${TREE_SLOT}.disk.format`]: { default: 'raw' },
    [`{disk,${TREE_SLOT}.cloudinit}.storage`]: { like: storageLike },

    '{network,usb,pci,serial}': { identity: 'id' },
    'network.bridge': { default: 'nat' },
    'network.macaddr': { same: sameWhen((text) => text.toLowerCase()) },
    '{pci,pcis.*.*}.rombar': { default: true },
    'serial.type': { default: 'socket' },
    'vga.type': { default: 'std' },
    'efidisk.efitype': { default: '4m' },
    'tpm_state.version': { default: 'v2.0' },
  });
}

/** PVE ends a container's description with a line end, and the provider compares it as text. */
function withLineEnd(_: ResourceDraft, body: DraftBlock): string[] {
  const text = attributeOf(body, 'description')?.text;
  if (!text) return [];
  const ended = templateText([...piecesOf(text), '\n']);
  return [ended, `${operand(text)} == null || ${operand(text)} == "" ? null : ${ended}`];
}

export const CONTAINER_FIELDS = fieldsOf({
  ...defaults({ arch: 'amd64', cmode: 'tty', console: true, cpuunits: 1024, memory: 512, tty: 2 }),
  '{ostemplate,clone,clone_storage,password,ssh_public_keys}': REPLACES,
  '{rootfs,mountpoint,network,features}': { keptIfOmitted: true },
  mountpoint: { identity: 'slot' },
  cores: { after: ['memory'] },
  description: { like: withLineEnd },
  tags: { same: sameTags },
});

export const POOL_FIELDS = fieldsOf({
  comment: { default: DEFAULT_DESCRIPTION, like: orElse('comment', '') },
  poolid: REPLACES,
});
