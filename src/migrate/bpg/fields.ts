import { attributeOf, blocksOf, isDynamic } from '../../hcl/edit/body.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { argument, literalText } from '../../hcl/edit/source-text.ts';
import type { Expression } from '../../hcl/syntax.ts';
import { childrenOf } from '../../hcl/walk.ts';
import { bpgFields } from '../../providers/bpg/fields.ts';
import { BPG_CONTAINER, BPG_VM } from '../../providers/bpg/values.ts';
import type { Release } from '../../providers/releases.ts';
import { DEFAULT_DESCRIPTION } from '../../providers/telmate/fields.ts';
import type { Json } from '../../util/json.ts';
import { oncePer } from '../../util/memo.ts';
import { ENDS_DIFF, fieldsOf, REPLACES, type Field, type Fields } from '../engine/values/fields.ts';

const hasInputs = (expression: Expression): boolean =>
  expression.kind === 'variable' || childrenOf(expression).some(hasInputs);

/** Other spellings of an attribute that has inputs. A constant is simply written anew. */
function respelled(name: string, spellings: (text: string) => string[]): Field {
  return {
    like(_, body) {
      const attribute = attributeOf(body, name);
      return attribute && hasInputs(attribute.expression) ? spellings(argument(attribute.text)) : [];
    },
  };
}

/** For an input that is null, where the old provider had another default. */
const orElse = (name: string, ...values: Json[]): Field =>
  respelled(name, (text) => values.map((value) => `coalesce(${text}, ${literalText(value)})`));

/** A cloud-init drive is usually where the disks are, and then moves with them. */
function diskStorages(resource: DraftBlock): string[] {
  const disks = blocksOf(resource, 'disk').filter((disk) => !isDynamic(disk));
  return disks.flatMap((disk) => attributeOf(disk, 'datastore_id')?.text ?? []);
}

const COMMON: Record<string, Field> = {
  clone: REPLACES,
  '{console,cpu,memory,operating_system}': ENDS_DIFF,
  cpu: { after: ['agent', 'clone', 'operating_system'] },
  '{memory,operating_system}': { after: ['cpu'] },
  'cpu.units': { alwaysWritten: true },
  description: { after: ['name'], ...orElse('description', DEFAULT_DESCRIPTION) },
  tags: respelled('tags', (tags) => [`distinct([for tag in ${tags} : lower(tag)])`]),
  '{startup,initialization.dns,initialization.ip_config,initialization.ip_config.*}': { droppedIfAbsent: true },
  '*.mac_address': { keptIfOmitted: true, ...respelled('mac_address', (mac) => [`upper(${mac})`]) },
};

const VM: Record<string, Field> = {
  ...COMMON,
  cdrom: { after: ['memory', 'cpu'] },
  '{agent,cdrom,disk.speed,initialization,initialization.user_account,operating_system}': { droppedIfAbsent: true },
  '{network_device,vga,pool_id,initialization.interface}': { keptIfOmitted: true },
  '{on_boot,started,scsi_hardware}': { after: ['migrate', 'node_name'] },
  on_boot: orElse('on_boot', false),
  scsi_hardware: orElse('scsi_hardware', 'lsi'),
  'cpu.type': orElse('type', 'host'),
  'cpu.architecture': { remark: 'as in Proxmox; only root@pam with a password may set it' },
  disk: { identity: 'interface', after: ['memory', 'cpu'] },
  'disk.{size,file_format,path_in_datastore}': { alwaysWritten: true },
  'disk.replicate': orElse('replicate', false),
  '{numa}': { identity: 'device' },
  'hostpci.rombar': orElse('rombar', true),
  'initialization.datastore_id': { like: ({ block }) => diskStorages(block) },
  'initialization.*_data_file_id': { alwaysWritten: true },
  'initialization.user_account.keys': respelled('keys', (keys) => [
    `[for key in ${keys} : trimspace(key)]`,
    `compact([for key in ${keys} : trimspace(key)])`,
    `split("\\n", trimspace(join("\\n", ${keys})))`,
  ]),
};

const CONTAINER: Record<string, Field> = {
  ...COMMON,
  'initialization.user_account': REPLACES,
  '{start_on_boot,started}': { after: ['unprivileged', 'node_name'] },
  start_on_boot: orElse('start_on_boot', false),
  started: orElse('started', false),
};

export const vmFields = oncePer((target: Release): Fields => fieldsOf(VM, bpgFields(BPG_VM, target)));
export const containerFields = oncePer((target: Release): Fields =>
  fieldsOf(CONTAINER, bpgFields(BPG_CONTAINER, target)),
);

export const poolFields = (): Fields =>
  fieldsOf({ comment: orElse('comment', DEFAULT_DESCRIPTION), pool_id: REPLACES });
