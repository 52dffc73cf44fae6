import { attributeOf, take } from '../../../hcl/edit/body.ts';
import type { DraftAttribute } from '../../../hcl/edit/draft.ts';
import { listText, mapResults, sourceOf } from '../../../hcl/edit/source-text.ts';
import { resourceKey } from '../../../hcl/module.ts';
import { attributeOf as writtenAttributeOf } from '../../../hcl/walk.ts';
import { BPG_CONTAINER, BPG_VM } from '../../../providers/bpg/values.ts';
import { loadSchema, type BlockSchema } from '../../../providers/schema.ts';
import { VM_TYPE } from '../../../providers/telmate/device-fields.ts';
import { has } from '../../../providers/telmate/releases.ts';
import type { Guest } from '../../../pve/guest.ts';
import { type JsonObject, stringIn } from '../../../util/json.ts';
import type { Companion } from '../../engine/companion.ts';
import { constantRead, type Rename } from '../../engine/config/references/renames.ts';
import type { Message } from '../../engine/report.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { type GuestSite, guestSites } from '../../engine/site.ts';
import { conform } from '../../engine/state/conform.ts';
import { fieldsOf } from '../../engine/values/fields.ts';
import { matchGuests } from '../../engine/values/match-guest.ts';
import { groupText, guarded, HA_RESOURCE, haBlock, isNeverSet, type Repeat, repeatFor } from '../ha-resource.ts';
import { removeAll } from '../moves.ts';

const ID = 'telmate-to-bpg/high-availability';
/** Telmate's names, and bpg's. */
const NAMES = { hastate: 'state', hagroup: 'group' };
/** What only Proxmox could set so far. bpg deletes those that its HCL leaves out. */
const OTHER_SETTINGS = ['comment', 'max_restart', 'max_relocate', 'failback'];
/** Telmate 3.x may have stored a passing state of the HA manager, such as `request_stop`. */
const REQUESTED_STATES = /^(started|stopped|disabled|ignored)$/;

const prefixOf = (kind: Guest['kind']): 'vm' | 'ct' => (kind === 'vm' ? 'vm' : 'ct');

function haSchema({ target }: ResourceDraft): BlockSchema {
  return loadSchema(target).resources.get(HA_RESOURCE) as BlockSchema;
}

/** What bpg reads of a guest's HA entry. Where nothing else tells, the HCL says what every update has sent. */
function entryOf(site: GuestSite): JsonObject | undefined {
  const { guest, facts, source } = site.instance;
  if (!guest?.ha) return undefined;
  const state = [guest.ha.state, stringIn(site.value('hastate'))].find((each) => REQUESTED_STATES.test(each ?? ''));
  const isUnread = !facts?.haEntry && guest.kind === 'vm' && has(source, 'neverReadsHaGroup');
  const [type, group] = [prefixOf(guest.kind), isUnread ? site.value('hagroup') : guest.ha.group];
  const id = `${type}:${guest.vmid}`;
  return { ...facts?.haEntry, id, resource_id: id, type, state: state ?? 'started', group: group || null };
}

/** Makes the guest's block say what each entry has, while its inputs are still in reach. */
function matchEntries(guest: ResourceDraft, ignored: string[]): void {
  const own = haSchema(guest);
  const names = [...Object.entries(NAMES), ...OTHER_SETTINGS.map((name) => [name, name] as const)];
  const attributes = names.flatMap(([name, bpgName]) => {
    const schema = own.attributes.get(bpgName);
    return schema ? [[name, { ...schema, computed: false }] as const] : [];
  });
  const asTelmate = (site: GuestSite): JsonObject => {
    const entry = entryOf(site);
    if (!entry) return { hastate: null };
    const stored = conform(own, entry);
    // Even an ignored hastate now decides whether the resource exists.
    const isLeft = (name: string): boolean => ignored.includes(name) && (name !== 'hastate' || !!site.value(name));
    return Object.fromEntries(
      names.filter(([name]) => !isLeft(name)).map(([name, bpgName]) => [name, stored[bpgName]]),
    );
  };
  const schema = { attributes: new Map(attributes), blocks: new Map() };
  matchGuests({ ...guest, schema, ignores: () => false }, fieldsOf({}), asTelmate);
}

function freeName({ block, module }: ResourceDraft, kind: Guest['kind']): string {
  const [, own = ''] = block.labels;
  const isDeclared = (type: string, name: string): boolean =>
    module.resources.has(resourceKey({ mode: 'managed', type, name }));
  const isTaken = (name: string): boolean =>
    isDeclared(HA_RESOURCE, name) || ((kind !== 'vm' || name !== own) && isDeclared(VM_TYPE, name));
  let name = own;
  while (isTaken(name)) name += `_${prefixOf(kind)}`;
  return name;
}

function objectsOf(guest: ResourceDraft, keyOf: Repeat['keyOf']): Companion['objects'] {
  const objects = guestSites(guest).flatMap((site) => {
    const [entry, key] = [entryOf(site), keyOf(site.instance.stored.address.key)];
    return entry ? [[site.instance, { key, attributes: conform(haSchema(guest), entry) }] as const] : [];
  });
  return new Map(objects);
}

function companionOf(guest: ResourceDraft, kind: Guest['kind'], state: DraftAttribute, ignored: string[]): Companion {
  const { block, sites } = guest;
  const { condition, value } = guarded(state.text);
  // Terraform refuses a count or for_each that is sensitive.
  const isSecret = condition && sites.some((site) => site.isSensitive(condition));
  const repeat = repeatFor(block, isSecret ? `nonsensitive(${condition})` : condition);
  const [name, objects] = [freeName(guest, kind), objectsOf(guest, repeat.keyOf)];

  const group = attributeOf(block, 'hagroup');
  const hasGroup = group && !isNeverSet(group.expression);
  Object.assign(state, { name: 'state', text: value });
  if (hasGroup) Object.assign(group, { name: 'group', text: groupText(group.text, condition) });
  const settings = ['state', 'group', ...OTHER_SETTINGS].flatMap((name) => attributeOf(block, name) ?? []);
  for (const setting of settings) take(block, setting).text = repeat.spell(setting.text);

  const ignoredNames = Object.entries(NAMES).flatMap(([old, name]) => (ignored.includes(old) ? name : []));
  return {
    ...{ type: HA_RESOURCE, name, objects },
    block: haBlock({
      ...{ name, prefix: prefixOf(kind), repeat, settings },
      guest: `${kind === 'vm' ? BPG_VM : BPG_CONTAINER}.${block.labels[1]}`,
      provider: attributeOf(block, 'provider')?.text,
      ignored: guest.ignores([]) ? 'all' : ignoredNames.length > 0 ? listText(ignoredNames) : undefined,
    }),
  };
}

export function unmanaged({ ha, kind, vmid }: Guest): Message {
  const [id, group] = [`${prefixOf(kind)}:${vmid}`, ha?.group ? `, group = "${ha.group}"` : ''];
  return {
    message: 'The guest is under high availability. Proxmox keeps that, but its bpg resource does not manage it.',
    help: `Declare a ${HA_RESOURCE} with resource_id = "${id}", state = "${ha?.state}"${group}, and import it with the id ${id}.`,
  };
}

function noteUnmanaged(guest: ResourceDraft): void {
  for (const { instance } of guestSites(guest))
    if (instance.guest?.ha) guest.warn({ instance, ...unmanaged(instance.guest) });
}

function renameFor(attribute: DraftAttribute | undefined, name: string): Rename {
  const read = attribute
    ? attribute.expression.kind === 'literal' && attribute.text.replace(/^null$/, '""')
    : undefined;
  return read
    ? { read: constantRead(read), ignore: null }
    : { refusal: `bpg has it as the ${name} of a ${HA_RESOURCE}. Use the expression that sets it.` };
}

/** In bpg it is a resource of its own, which exists for those guests that have a `hastate`. */
export const highAvailability = (kind: Guest['kind']): Step => ({
  id: ID,
  converts: Object.keys(NAMES),
  check({ guest }, report, { declared }) {
    if (guest?.ha && !declared) report.warn(unmanaged(guest));
  },
  migrate(guest) {
    const { block } = guest;
    const ignored = Object.keys(NAMES).filter((name) => guest.ignores([name]));
    const isManaged = (): boolean => !isNeverSet(attributeOf(block, 'hastate')?.expression);
    if (isManaged()) {
      // bpg reads this older word back as `started`.
      const state = attributeOf(block, 'hastate') as DraftAttribute;
      state.text = mapResults(state.text, (result) => (result === '"enabled"' ? '"started"' : result));
      matchEntries(guest, ignored);
    }
    const state = attributeOf(block, 'hastate');
    for (const [old, name] of Object.entries(NAMES)) guest.renames.set(old, renameFor(attributeOf(block, old), name));
    if (state && isManaged()) guest.companions.push(companionOf(guest, kind, state, ignored));
    else noteUnmanaged(guest);
    removeAll(block, Object.keys(NAMES));
  },
});

/** A module may have been converted before the states of its callers. Its HA resource then lacks only their objects. */
export const declaredHighAvailability: Step = {
  id: ID,
  migrate(guest) {
    const reference = new RegExp(String.raw`\b${guest.block.labels.join('[.]')}(?![\w-])`);
    const found = [...guest.module.resources.values()].find(({ mode, type, file, block }) => {
      const id = mode === 'managed' && type === HA_RESOURCE ? writtenAttributeOf(block, 'resource_id') : undefined;
      return id && reference.test(sourceOf(file.text, id.expression));
    });
    if (!found) return noteUnmanaged(guest);
    const keyOf: Repeat['keyOf'] = (key) => {
      if (writtenAttributeOf(found.block, 'for_each')) return String(key);
      return writtenAttributeOf(found.block, 'count') && (key ?? 0);
    };
    guest.companions.push({ type: HA_RESOURCE, name: found.name, objects: objectsOf(guest, keyOf) });
  },
};
