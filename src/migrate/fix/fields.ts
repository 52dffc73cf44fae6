// The tables of the migrations describe their targets. These add what other releases do, and what only a plan shows.
import { attributeOf } from '../../hcl/edit/body.ts';
import { argument } from '../../hcl/edit/source-text.ts';
import { variablesIn } from '../../hcl/walk.ts';
import { has as bpgHas } from '../../providers/bpg/releases.ts';
import type { Fields as ProviderFields } from '../../providers/fields.ts';
import { PROVIDERS } from '../../providers/index.ts';
import type { Release } from '../../providers/releases.ts';
import { has } from '../../providers/telmate/releases.ts';
import type { Guest } from '../../pve/guest.ts';
import type { Json } from '../../util/json.ts';
import { oncePerValue, remembered } from '../../util/memo.ts';
import * as bpg from '../bpg/fields.ts';
import type { Instance } from '../engine/route.ts';
import type { Field, Fields } from '../engine/values/fields.ts';
import * as telmate from '../telmate/fields.ts';

export interface PlanField extends Field {
  /** It only steers the provider. No refresh fills it, so a state that lacks it plans its default. */
  steers?: boolean;
  /** A refresh leaves out a block that the state does not list. */
  readsOnlyListed?: boolean;
  /** A refresh leaves the block in the state where the guest has no such device. */
  staysIfAbsent?: boolean;
  /** A value that a refresh may store, and that the provider refuses in HCL. */
  refused?: Json;
}

export type PlanFields = (path: string) => PlanField;

type Table = Record<string, PlanField | false>;

/** Other spellings of an expression that works its inputs into a value. A plain reference is changed at its source. */
function wrapped(name: string, spellings: (text: string) => string[]): PlanField {
  return {
    like(_, body) {
      const attribute = attributeOf(body, name);
      const isWorked =
        attribute && attribute.expression.kind !== 'traversal' && variablesIn(attribute.expression).length > 0;
      return isWorked ? spellings(argument(attribute.text)) : [];
    },
  };
}

const TAGS = wrapped('tags', (tags) => [
  `lower(${tags})`,
  `join(";", sort(distinct(regexall("[^;, ]+", lower(${tags})))))`,
]);

const omittedFor = (value: Json): PlanField => ({ same: (declared, stored) => !declared && stored === value });

function telmateVm(release: Release, isClone: boolean): Table {
  const byPosition = { identity: undefined };
  const keepsOsType = !has(release, 'plansUnsetOsType') && !has(release, 'defaultsToLinux');
  return {
    tags: { ...TAGS, refused: ' ' },
    machine: { keptIfOmitted: has(release, 'hidesUnsetMachine') },
    qemu_os: {
      keptIfOmitted: keepsOsType,
      same: (declared) => isClone && declared === 'l26' && has(release, 'defaultsToLinux'),
    },
    vm_state: has(release, 'hidesUnsetMachine') && { same: (declared) => declared === 'started' },
    cpu_type: has(release, 'hasCpuBlock') && omittedFor('host'),
    sockets: has(release, 'hasCpuBlock') && omittedFor(1),
    agent_timeout: !has(release, 'waitsLongerForAgent') && { steers: false, same: () => true },
    efidisk: { keptIfOmitted: has(release, 'readsEfiDisk') && !has(release, 'removesUndeclaredEfiDisk') },
    hagroup: { same: undefined },
    disk: has(release, 'hasDiskList') ? { readsOnlyListed: has(release, 'hidesUnlistedDrives') } : byPosition,
    'disk.format': has(release, 'hasDiskList') &&
      !has(release, 'hasNoListedFormat') && { default: 'raw', refused: null },
    'network.rate': { same: undefined },
    network: !has(release, 'numbersDevices') && byPosition,
    usb: !has(release, 'numbersDevices') && byPosition,
  };
}

const READ: PlanField = { keptIfOmitted: false };

function tableOf(release: Release, kind: Guest['kind'], isClone: boolean): Table {
  if (release.provider === 'telmate')
    return kind === 'vm'
      ? telmateVm(release, isClone)
      : { tags: TAGS, mountpoint: READ, network: READ, features: READ };
  const tags = wrapped('tags', (list) => [`distinct([for tag in ${list} : lower(tag)])`]);
  if (kind === 'container') return { tags };
  return {
    tags,
    disk: { readsOnlyListed: bpgHas(release, 'hidesDiskOrder') },
    network_device: { keptIfOmitted: bpgHas(release, 'computesNics') },
    rng: { staysIfAbsent: true },
    vga: { keptIfOmitted: bpgHas(release, 'leavesRemovedVga') },
    pool_id: !bpgHas(release, 'keepsOmittedPool') && { keptIfOmitted: false, same: undefined },
  };
}

export const providerFieldsOf = ({ source, stored }: Instance): ProviderFields =>
  PROVIDERS[source.provider].fields(stored.address.type, source);

const known = new Map<string, PlanFields>();

/** How an instance's release plans each attribute and block. */
export function fieldsFor(instance: Instance): PlanFields {
  const { source, guest, stored } = instance;
  const [kind, isClone] = [guest?.kind ?? 'vm', Boolean(stored.attributes.clone)];
  return remembered(known, `${source.provider} ${source.version} ${kind} ${isClone}`, () => {
    const { vmFields, containerFields } = { bpg, telmate }[source.provider];
    const [usual, table] = [(kind === 'vm' ? vmFields : containerFields)(source), tableOf(source, kind, isClone)];
    const provider = providerFieldsOf(instance);
    const isFilled = source.provider === 'bpg' && kind === 'vm' && bpgHas(source, 'fillsSteering');
    return oncePerValue((path: string) => ({
      ...usual(path),
      steers: !isFilled && !path.includes('.') && provider.at(path)?.role === 'provider' && !usual(path).keptIfOmitted,
      ...table[path],
    }));
  });
}

/** For writing: what is to be written was chosen before, so nothing is left out or refused for its own sake. */
export const forWriting =
  (fields: Fields): Fields =>
  (path) => ({ ...fields(path), keptIfOmitted: false, droppedIfAbsent: true, unapplied: undefined });
