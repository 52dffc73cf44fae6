import { fillMarked, marksAt } from '../../terraform/marks.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { isJsonObject, objectsIn, type JsonObject } from '../../util/json.ts';
import { oncePerValue } from '../../util/memo.ts';
import type { Release } from '../releases.ts';
import { isFrom, isIn, type Span } from '../span.ts';
import { GUEST_TYPES, VM_TYPE } from './device-fields.ts';
import { renamesIn } from './fields.ts';
import { TELMATE, TELMATE_VERSIONS } from './releases.ts';

const spans = (span: Span, names: string): [string, Span][] => names.split(' ').map((name) => [name, span]);

/** `vm_state`, `smbios`, `target_nodes` and `efidisk` are not here: the fork has them beside the 2.x schema. */
const VM_ATTRIBUTES = new Map([
  ...spans({ from: '2.8.0' }, 'ipconfig3'),
  ...spans({ from: '2.9.0' }, 'tablet hagroup'),
  ...spans({ from: '2.9.1', upTo: '3.0.1-rc1' }, 'oncreate'),
  ...spans({ from: '2.9.4' }, 'automatic_reboot'),
  ...spans({ from: '2.9.5' }, 'pxe usb'),
  ...spans({ from: '2.9.11' }, 'startup'),
  ...spans({ from: '2.9.12' }, 'hostpci ipconfig6'),
  ...spans({ from: '2.9.14' }, 'machine'),
  ...spans({ upTo: '3.0.1-rc1' }, 'iso cloudinit_cdrom_storage disk_gb preprovision guest_agent_ready_timeout vlan'),
  ...spans({ from: '3.0.1-rc1' }, 'disks linked_vmid'),
  ...spans({ from: '3.0.1-rc2' }, 'protection skip_ipv4 skip_ipv6 default_ipv6_address'),
  ...spans({ from: '3.0.1-rc3' }, 'agent_timeout'),
  ...spans({ from: '3.0.1-rc4' }, 'ciupgrade'),
  ...spans({ from: '3.0.1-rc5' }, 'clone_id pci pcis usbs'),
  ...spans({ from: '3.0.1-rc7' }, 'current_node tpm_state'),
  ...spans({ from: '3.0.2-rc02' }, 'rng'),
  ...spans({ from: '3.0.2-rc05' }, 'automatic_reboot_severity'),
  ...spans({ from: '3.0.2-rc06' }, 'startup_shutdown'),
]);

const COMPUTED_ONLY = ['linked_vmid', 'default_ipv6_address', 'current_node'];

const CONTAINER_ATTRIBUTES = new Map([
  ...spans({ from: '2.9.0' }, 'clone hagroup'),
  ...spans({ from: '3.0.1-rc7' }, 'current_node'),
]);

/** With the new names in the field table. */
const attributesOf = oncePerValue((type: string): ReadonlyMap<string, Span> => {
  if (!GUEST_TYPES.includes(type)) return new Map();
  const attributes = new Map(type === VM_TYPE ? VM_ATTRIBUTES : CONTAINER_ATTRIBUTES);
  for (const { name, since } of renamesIn(type)) attributes.set(name, { from: since });
  return attributes;
});

/** `signs` has a character for each of `attributesOf`: it is there (`+`), is not (`-`), or may be (`?`). */
const versionsWithSigns = oncePerValue((type: string) =>
  oncePerValue((signs: string): string[] => {
    const all = [...attributesOf(type)].map(([name, span], at) => ({ name, span, sign: signs[at] }));
    const present = new Set(all.filter(({ sign }) => sign === '+').map(({ name }) => name));
    const renamed = GUEST_TYPES.includes(type) ? renamesIn(type).filter(({ name }) => present.has(name)) : [];
    // Beside its new name, an old one may or may not stay.
    const telling = all.filter(({ name, sign }) => sign !== '?' && !renamed.some(({ old }) => old === name));
    return TELMATE_VERSIONS.filter((version) =>
      telling.every(({ span, sign }) => isIn({ version }, span) === (sign === '+')),
    );
  }),
);

/** What the types of the values say. Where `whole`, a null counts too. */
function spansOfTypes(type: string, attributes: JsonObject, whole: boolean): Span[] {
  const found: Span[] = [];
  const [nic] = objectsIn(attributes.network);
  const numberedFrom = type === VM_TYPE ? '3.0.1-rc5' : '3.0.1-rc1';
  if (nic && 'id' in nic) found.push({ from: numberedFrom });
  else if (nic && whole) found.push({ upTo: TELMATE_VERSIONS[TELMATE_VERSIONS.indexOf(numberedFrom) - 1] });
  if (type !== VM_TYPE) return found;

  if (Array.isArray(attributes.cpu)) found.push({ from: '3.0.1-rc9' });
  else if (typeof attributes.cpu === 'string' || (whole && 'cpu' in attributes)) found.push({ upTo: '3.0.1-rc8' });
  const [disk] = objectsIn(attributes.disk);
  if (typeof disk?.backup === 'number') found.push({ upTo: '2.9.12' });
  if (typeof disk?.backup === 'boolean') found.push({ from: '2.9.13' });
  if (typeof disk?.slot === 'number' || typeof disk?.ssd === 'number') found.push({ upTo: '3.0.1-rc1' });
  if (typeof disk?.slot === 'string') found.push({ from: '3.0.1-rc4' });
  return found;
}

/**
 * The releases whose schema fits these attributes, oldest first. None fits a state that was edited by hand.
 * State and plan JSON hold every attribute of the schema (`whole`), so there an absent one tells as much as a present one.
 */
export function versionsThatFit(type: string, attributes: JsonObject, whole = true): string[] {
  let signs = '';
  for (const name of attributesOf(type).keys()) signs += name in attributes ? '+' : '-';
  const typed = spansOfTypes(type, attributes, whole);
  return versionsWithSigns(type)(whole ? signs : signs.replaceAll('-', '?')).filter((version) =>
    typed.every((span) => isIn({ version }, span)),
  );
}

/** What a VM's change says by itself. Plan text shows few names, and needs this to tell 2.x from 3.x. */
function spansOfChange({ type, action, before, after, afterUnknown, hidden, trimmed }: ResourceChange): Span[] {
  if (type !== VM_TYPE || !hidden || !after) return [];
  if (action === 'update') return before?.qemu_os && after.qemu_os === null ? [TELMATE.plansUnsetOsType] : [];
  if (trimmed || hidden.inexact.some((path) => path.length === 0)) return [];
  // A new VM shows each computed attribute as unknown, so a release that has one cannot have left it out.
  const lacked = COMPUTED_ONLY.filter((name) => marksAt(afterUnknown, [name]) !== true && !(name in after));
  const isWhole = marksAt(afterUnknown, ['ssh_host']) === true;
  return isWhole ? lacked.map((name) => ({ before: VM_ATTRIBUTES.get(name)?.from })) : [];
}

/** Plan JSON has every attribute of the schema in each resource, so one of each type is enough. Text shows only some. */
export function fittingVersions(resources: readonly ResourceChange[]): readonly string[] {
  let versions = TELMATE_VERSIONS;
  const seen = new Set<string>();
  for (const resource of resources) {
    const { type, before, after, afterUnknown, hidden } = resource;
    if (!GUEST_TYPES.includes(type) || seen.has(type) || versions.length === 1) continue;
    // An attribute that is unknown is missing from `after`, at any depth.
    const planned = fillMarked(after, afterUnknown, [], () => null);
    const attributes = { ...before, ...(isJsonObject(planned) && planned) };
    const isWhole = !hidden && 'timeouts' in attributes;
    const exact = versionsThatFit(type, attributes, isWhole);
    // A newer release may have dropped an attribute. Those that are there still rule out the old releases.
    const fitting = (exact.length > 0 ? exact : versionsThatFit(type, attributes, false)).filter((version) =>
      versions.includes(version),
    );
    const spans = spansOfChange(resource);
    const narrowed = fitting.filter((version) => spans.every((span) => isIn({ version }, span)));
    versions = [narrowed, fitting].find(({ length }) => length > 0) ?? versions;
    if (isWhole) seen.add(type);
  }
  return versions;
}

export function fingerprintTelmate(resources: readonly ResourceChange[]): Release[] {
  const releases = fittingVersions(resources).map((version): Release => ({ provider: 'telmate', version }));
  // No rule tells the releases before 2.9.12 apart, so the first stands for them all.
  return releases.filter((release, index) => index === 0 || isFrom(release, '2.9.12'));
}
