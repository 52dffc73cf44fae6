import { attributeOf, blocksOf, isDynamic } from '../../hcl/edit/body.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { argument, mapResults, operand, piecesOf, quote, templateText } from '../../hcl/edit/source-text.ts';
import type { Release } from '../../providers/releases.ts';
import { CONTAINER_TYPE, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { DEFAULT_DESCRIPTION, telmateFields } from '../../providers/telmate/fields.ts';
import { has } from '../../providers/telmate/releases.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { objectIn } from '../../util/json.ts';
import { oncePer } from '../../util/memo.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import { ENDS_DIFF, fieldsOf, REPLACES, type Field, type Fields } from '../engine/values/fields.ts';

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

const VM: Record<string, Field> = {
  '{efidisk,efidisk.*,tpm_state,tpm_state.*}': REPLACES,
  '{name,machine,qemu_os,smbios,efidisk,ci_wait}': { keptIfOmitted: true },
  smbios: { isImplied: (smbios) => Object.entries(objectIn(smbios)).every(([name, text]) => name === 'uuid' || !text) },
  desc: { after: ['name'], like: orElse('desc', '') },
  description: { after: ['name'], like: orElse('description', '') },
  balloon: { after: ['memory'], like: balloonLike, remark: 'as memory, which is what Proxmox does when it is not set' },
  hagroup: { after: ['hastate'] },
  scsihw: { after: ['boot', 'balloon', 'memory'] },
  '{power_state,vm_state}': { after: ['start_at_node_boot', 'onboot'] },
  '{ci*,ipconfig*,nameserver,searchdomain,sshkeys}': {
    after: ['cipassword', 'ciuser', 'os_type', 'ipconfig0', 'sshkeys'],
  },
  '{cpu,startup_shutdown}': ENDS_DIFF,
  disk: { identity: 'slot', isImplied: (disk) => valueAt(disk, ['type']) === 'cloudinit' },
  ciupgrade: { isImplied: (value) => value === true },
  'disks.*.*.ignore': { remark: 'left as the guest or its template has it' },
  '{disk,disks.*.*.disk}.size': { alwaysWritten: true },
  '{disk,disks.*.*.disk}.format': {
    after: ['size'],
    like: orElse('format', 'raw'),
    isImplied: (format) => format === 'raw',
  },
  '{disk,disks.*.*.cloudinit}.storage': { like: ({ block }) => diskStorages(block) },
  '{network,usb,pci,serial}': { identity: 'id' },
};

/** PVE ends a container's description with a line end, and the provider compares it as text. */
function withLineEnd(_: ResourceDraft, body: DraftBlock): string[] {
  const text = attributeOf(body, 'description')?.text;
  if (!text) return [];
  const ended = templateText([...piecesOf(text), '\n']);
  return [ended, `${operand(text)} == null || ${operand(text)} == "" ? null : ${ended}`];
}

const CONTAINER: Record<string, Field> = {
  '{rootfs,mountpoint,network,features}': { keptIfOmitted: true },
  mountpoint: { identity: 'slot' },
  cores: { after: ['memory'] },
  description: { like: withLineEnd },
};

/** A rate that the target would misread stops the migration, and is not for the HCL. */
const MISREAD_RATE: Record<string, Field> = { 'network.rate': { same: (_, stored) => Number(stored) > 0 } };

/** So does a group that it would not read. */
const UNREAD_GROUP: Record<string, Field> = { hagroup: { same: () => true } };

export const vmFields = oncePer((target: Release): Fields =>
  fieldsOf(
    {
      ...VM,
      ...(has(target, 'mistakesRateUnit') && MISREAD_RATE),
      ...(has(target, 'neverReadsHaGroup') && UNREAD_GROUP),
    },
    telmateFields(VM_TYPE, target),
  ),
);
export const containerFields = oncePer((target: Release): Fields =>
  fieldsOf(CONTAINER, telmateFields(CONTAINER_TYPE, target)),
);

export const POOL_FIELDS = fieldsOf({
  comment: { default: DEFAULT_DESCRIPTION, like: orElse('comment', '') },
  poolid: REPLACES,
});
