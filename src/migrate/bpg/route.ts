import { versionsThatFit } from '../../providers/bpg/fingerprint.ts';
import { bpg } from '../../providers/bpg/provider.ts';
import { has, BPG } from '../../providers/bpg/releases.ts';
import { complete, dnsFor } from '../../providers/bpg/stored-common.ts';
import { BPG_CONTAINER, BPG_VM } from '../../providers/bpg/values.ts';
import type { ProviderSchema } from '../../providers/schema.ts';
import { withValueAt, type AttributePath } from '../../util/attribute-path.ts';
import { blockIn, blocksIn, type JsonObject } from '../../util/json.ts';
import { merged } from '../../util/merge.ts';
import { generatedArguments } from '../engine/config/generated-arguments.ts';
import { powerStep } from '../engine/power.ts';
import type { Instance, ReadBackContext, ResourceRoute, Route } from '../engine/route.ts';
import { storedInput } from '../engine/stored-input.ts';
import { containerFields, vmFields } from './fields.ts';
import { isCurrent, matchStep } from './steps/match.ts';
import { diskFormat, newGuests } from './steps/new-guests.ts';
import { anyVmId, dnsServers, unusedTimeout, upgradeFlag, waitForIpDisabled } from './steps/removed-settings.ts';
import { cdromEnabled, nicEnabled, vgaEnabled } from './steps/switches.ts';

const DNS = ['initialization', 0, 'dns'];
const LONG_PREFIX = 'proxmox_virtual_environment_';

/** With nothing to read the guest from, or no need to, the state stays as it is but for the changed attributes. */
function carried(instance: Instance, context: ReadBackContext): JsonObject {
  const old = instance.stored.attributes;
  const fields = bpg.fields(bpg.types[instance.recorded?.kind ?? 'vm'], context.target);
  const dns = blocksIn(blockIn(old.initialization)?.dns).map((block) =>
    dnsFor(context, instance.recorded?.kind === 'container' ? old : {}, block),
  );
  const converted = dns.length > 0 ? (withValueAt(old, DNS, dns) as JsonObject) : old;
  return isCurrent(instance, context) ? converted : complete(context.schema, fields, converted);
}

/** `given` is what a refresh leaves alone, under bpg's names. */
export function storedByBpg(instance: Instance, context: ReadBackContext, given?: JsonObject): JsonObject {
  const input = storedInput(instance, context);
  const prior = given ?? input.prior;
  return bpg.stored(merged(input, { prior, template: context.cluster.get(Number(blockIn(prior?.clone)?.vm_id)) }));
}

function guestRoute(type: string, steps: ResourceRoute['steps']): ResourceRoute {
  return {
    targetType: type,
    steps,
    readBack: (instance, context) =>
      instance.facts && !isCurrent(instance, context) ? storedByBpg(instance, context) : carried(instance, context),
    movePath: (path): AttributePath => (path.at(-1) === 'server' ? [...path.slice(0, -1), 'servers'] : path),
  };
}

const power = powerStep('bpg/power', ['started']);

const vm = guestRoute(BPG_VM, [
  generatedArguments,
  anyVmId,
  cdromEnabled,
  nicEnabled,
  vgaEnabled,
  dnsServers,
  upgradeFlag,
  waitForIpDisabled,
  unusedTimeout('timeout_move_disk'),
  diskFormat,
  power,
  matchStep(vmFields),
  newGuests,
]);

const container = guestRoute(BPG_CONTAINER, [
  generatedArguments,
  anyVmId,
  dnsServers,
  unusedTimeout('timeout_start'),
  power,
  matchStep(containerFields),
  newGuests,
]);

/** The names that 0.100.0 brought, for the same schemas. `proxmox_vm` is the short name of `vm2`, not of the VM. */
function shortNamesIn({ types }: ProviderSchema): Map<string, string> {
  const pairs = types
    .filter((type) => type.startsWith(LONG_PREFIX) && type !== BPG_VM)
    .map((type) => [type, type.replace(LONG_PREFIX, 'proxmox_').replace(/vm2$/, 'vm')] as const);
  return new Map(pairs.filter(([, short]) => types.includes(short)));
}

export function bpgRoute(schema: ProviderSchema, shortNames: boolean): Route {
  return {
    from: 'bpg',
    resources: new Map([
      [BPG_VM, vm],
      [BPG_CONTAINER, container],
    ]),
    renamedTypes: shortNames ? shortNamesIn(schema) : undefined,
    versionsOf: versionsThatFit,
    wayOutFor: (type, mode, source) =>
      mode === 'data' && type === `${LONG_PREFIX}datastores` && !has(source, 'listsDatastoresAsObjects')
        ? `Its parallel lists became one list of objects in ${BPG.listsDatastoresAsObjects.from}. Put its values in a local, migrate, and then read them from \`datastores\`.`
        : undefined,
  };
}
