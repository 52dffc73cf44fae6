import type { Guest } from '../../pve/guest.ts';
import { formatPath, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, setKey, type Json, type JsonObject } from '../../util/json.ts';

// The bridge's names for the attributes of bpg's VM and container: camel case, an object for a block
// of which there is at most one, and a plural for any other list.

const PLURALS = new Map([
  ['bootOrders', 'boot_order'],
  ['devicePassthroughs', 'device_passthrough'],
  ['disks', 'disk'],
  ['hostpcis', 'hostpci'],
  ['idmaps', 'idmap'],
  ['ipConfigs', 'ip_config'],
  ['mountPoints', 'mount_point'],
  ['mounts', 'mount'],
  ['networkDevices', 'network_device'],
  ['networkInterfaces', 'network_interface'],
  ['numas', 'numa'],
  ['rngs', 'rng'],
  ['serialDevices', 'serial_device'],
  ['usbs', 'usb'],
]);
const PLURAL_OF = new Map([...PLURALS].map(([plural, name]) => [name, plural]));
/** Lists whose name the bridge left as it is. */
const OTHER_LISTS = /^(?:flags|keys|servers|tags|virtiofs|mount_options|network_interface_names|\w+_addresses)$/;
/** Top-level maps, whose keys are the user's. */
const MAPS = new Set(['environmentVariables', 'environment_variables', 'ipv4', 'ipv6']);

export function bpgName(name: string): string {
  return PLURALS.get(name) ?? name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** A container has one `disk`, and `cpu.numa` is a flag. */
export function pulumiName(name: string, kind: Guest['kind'] | undefined, parent?: string): string {
  const isSingular = (name === 'disk' && kind === 'container') || (name === 'numa' && parent === 'cpu');
  const plural = isSingular ? undefined : PLURAL_OF.get(name);
  return plural ?? name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

function convert(value: Json): Json {
  if (Array.isArray(value)) return value.map(convert);
  return isJsonObject(value) ? bpgValues(value, false) : value;
}

/** A guest's properties as bpg's plan would hold them. */
export function bpgValues(properties: JsonObject, isRoot = true): JsonObject {
  const values: JsonObject = {};
  for (const key in properties) {
    const value = properties[key] ?? null;
    // 7.13.0 stores an empty string for a container without features.
    if (key === 'features' && value === '') values[key] = [];
    else if (isRoot && MAPS.has(key)) values[bpgName(key)] = value;
    else setKey(values, bpgName(key), isJsonObject(value) ? [convert(value)] : convert(value));
  }
  return values;
}

/** The same place in `bpgValues`. Only the values tell where a block gets an index. */
export function bpgPath(path: AttributePath, sides: readonly (JsonObject | null)[]): AttributePath {
  const [first = '', ...keys] = path;
  if (MAPS.has(String(first))) return [bpgName(String(first)), ...keys];
  return path.flatMap((step, index): AttributePath => {
    if (typeof step === 'number') return [step];
    const isBlock = sides.some((side) => isJsonObject(valueAt(side, path.slice(0, index + 1))));
    return isBlock ? [bpgName(step), 0] : [bpgName(step)];
  });
}

/** Spells a path of bpg's as Pulumi does: `disk[0].speed[0].iops_read` is `disks[0].speed.iopsRead`. */
export function spellPulumiPath(path: AttributePath, kind: Guest['kind'] | undefined): string {
  const spelled: (string | number)[] = [];
  let parent: string | undefined;
  let isList = false;
  for (const step of path) {
    if (spelled.length === 1 && MAPS.has(parent ?? '')) spelled.push(step);
    else if (typeof step === 'string') {
      const name = pulumiName(step, kind, parent);
      spelled.push(name);
      isList = PLURALS.has(name) || OTHER_LISTS.test(step);
      parent = step;
    } else if (isList) spelled.push(step);
  }
  return formatPath(spelled);
}
