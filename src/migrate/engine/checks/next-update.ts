import { predict } from '../../../providers/index.ts';
import type { Prediction } from '../../../providers/prediction.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { isDrive, textAt } from '../../../pve/config.ts';
import type { Difference } from '../../../pve/diff.ts';
import { formatEntry } from '../../../pve/entry-text.ts';
import { type JsonObject, objectsIn } from '../../../util/json.ts';
import { merged } from '../../../util/merge.ts';
import { setInProxmox, AGAIN } from '../node-commands.ts';
import { isRunning } from '../power.ts';
import type { Instance, ReadBackContext, Reporter, ResourceRoute } from '../route.ts';

/** Harm that no step has a way out for. Beside any other blocker, it may be only a consequence of that. */
export const HARM_RULE = 'core/first-update-harms';
const RESTART_RULE = 'core/first-update-restarts';
const RULE = 'core/first-update';

/** Files do not tell the cluster's release, and it may be upgraded before the guest is next updated. */
const NEWEST_PVE = 9;

interface Updated {
  instance: Instance;
  way: Pick<ResourceRoute, 'targetType'>;
}

/** The guest's attributes stay as they are, as they do for the rest of it when any one is edited. */
function predictEmptyEdit({ instance, way }: Updated, attributes: JsonObject, { target }: ReadBackContext): Prediction {
  const { facts } = instance;
  return predict({
    type: way.targetType,
    action: 'update',
    release: target,
    before: attributes,
    after: attributes,
    lines: [],
    resource: { afterUnknown: {} },
    config: undefined,
    facts: facts && merged(facts, { running: isRunning(instance), pveMajor: facts.pveMajor ?? NEWEST_PVE }),
  });
}

function describeWrite({ current, outcome }: Prediction, key: string): string {
  const [old, next] = [current.entries.get(key), outcome.config.entries.get(key)];
  if (!current.entries.has(key) && !next) return `finds ${key} pending`;
  if (!next) return `deletes ${key}`;
  return `${old ? 'writes' : 'adds'} "${key}: ${formatEntry(next)}"`;
}

/** Where PVE has no key, the provider's default is another than PVE's, and the HCL asks for it or cannot avoid it. */
const isHarmless = ({ key, before, after }: Difference): boolean =>
  key === 'bootdisk' || (/^(balloon|ciupgrade)$/.test(key) && before === undefined && after === '0');

const pinsMachine = ({ key, after }: Difference): boolean =>
  key === 'machine' && typeof after === 'string' && after.includes('(newest)');

function reportHarm(
  instance: Instance,
  prediction: Prediction,
  { target }: ReadBackContext,
  report: Reporter['block'],
): void {
  const { refusal, lost } = prediction.outcome;
  if (refusal?.reason === 'balloon-above-memory') {
    return report({
      message:
        "The plan would be empty, but the first update of any kind fails: it sends the VM's balloon, which is above its memory.",
      ...setInProxmox(instance, target, { balloon: textAt(prediction.current, 'memory') ?? '0' }),
    });
  }
  const changed = prediction.effects.filter((effect) => !isHarmless(effect) && !pinsMachine(effect));
  const harms = [
    ...lost.map(({ slot }) => `takes the volume off ${slot}`),
    ...changed
      .filter(({ before }) => !isDrive(before) || !lost.includes(before))
      .map(({ key }) => describeWrite(prediction, key)),
    ...(refusal && refusal.reason !== 'restart-forbidden'
      ? [`fails on ${refusal.keys.join(', ')} (${refusal.reason.replaceAll('-', ' ')})`]
      : []),
  ];
  if (harms.length === 0) return;
  const deleted = changed.filter(
    ({ key, before }) => typeof before === 'string' && !prediction.outcome.config.entries.has(key),
  );
  const orBpg = ' if you accept that, or use --to bpg, which sends only what you edit';
  report({
    message: `The plan would be empty, but the first update of any kind ${harms.join('; ')}.`,
    ...(deleted.length === harms.length
      ? setInProxmox(instance, target, Object.fromEntries(deleted.map(({ key }) => [key, null])), orBpg)
      : { help: `Make the change in Proxmox${orBpg}. Then ${AGAIN}.` }),
  });
}

function reportForbiddenRestart(
  instance: Instance,
  prediction: Prediction,
  keys: string[],
  { target }: ReadBackContext,
  report: Reporter['block'],
): void {
  const values = keys.map((key) => [key, textAt(prediction.outcome.config, key) || null] as const);
  const wayOut = 'set automatic_reboot = true or automatic_reboot_severity = "warning"';
  const isSettable = keys.every((key) => typeof prediction.current.entries.get(key) !== 'object' && key !== 'machine');
  report({
    message: `The first update of any kind would FAIL. It ${keys.map((key) => describeWrite(prediction, key)).join(' and ')}, which needs a restart, and automatic_reboot forbids one.`,
    ...(isSettable
      ? setInProxmox(instance, target, Object.fromEntries(values), `, or ${wayOut}`)
      : { help: `In the HCL, ${wayOut}.` }),
  });
}

/** Reports what the target's next update does to a guest whose plan is empty. Returns whether it restarts it. */
export function checkNextUpdate(
  routed: Updated,
  attributes: JsonObject,
  context: ReadBackContext,
  reportFor: (rule: string) => Reporter,
): boolean {
  const { instance } = routed;
  const { source, facts, guest } = instance;
  const { target, declared } = context;
  if (!guest) return false;
  const isNew = source.provider !== target.provider || source.version !== target.version;
  // The provider's API library joins the options of `vga` in the order of a Go map.
  const isShuffled =
    target.provider === 'telmate' &&
    isRunning(instance) &&
    objectsIn(attributes.vga).some(({ type, memory }) => type && memory);
  if (isShuffled) {
    reportFor('telmate/shuffled-vga').warn({
      message:
        'Any update may restart this VM: the provider sends the type and memory of vga in a random order, and Proxmox takes a new order for a change.',
      help: 'Apply at a time when a restart is acceptable, or remove memory from the vga block. With automatic_reboot = false, such an update fails.',
    });
  }
  if (!facts) {
    const sendsMore = target.provider === 'telmate' && !has(source, 'sendsEmptyValues');
    if (!sendsMore || guest.kind !== 'vm' || !isRunning(instance)) return isShuffled;
    reportFor(RESTART_RULE).warn({
      message: 'The first update of any kind may restart the guest: it sends settings that the old release did not.',
      help: 'With guest facts, tfpx tells whether it will.',
    });
    return true;
  }

  const prediction = predictEmptyEdit(routed, attributes, context);
  const { restart, withheld, refusal, rootOnly } = prediction.outcome;
  // Without HCL the update is not settled yet, and under the same release it is none of the migration's doing.
  const level = declared && isNew ? 'block' : 'warn';
  reportHarm(instance, prediction, context, reportFor(HARM_RULE)[level]);
  const certain = (keys: string[] = []): string[] => keys.filter((key) => !isShuffled || key !== 'vga');
  const forbidden = refusal?.reason === 'restart-forbidden' ? certain(refusal.keys) : [];
  if (forbidden.length > 0)
    reportForbiddenRestart(instance, prediction, forbidden, context, reportFor(RESTART_RULE)[level]);
  const causes = certain(restart ?? withheld)
    .map((key) => describeWrite(prediction, key))
    .join('; ');
  if (causes) {
    reportFor(RESTART_RULE).warn({
      message: `The first update of any kind will ${restart ? 'restart the guest' : 'leave the guest waiting for a restart'}: it ${causes}.`,
      help: 'The migration itself restarts nothing. Make your first change at a time when a restart is acceptable.',
    });
  }
  if (prediction.effects.some(pinsMachine)) {
    reportFor(RULE).warn({
      message:
        "From Proxmox VE 8.4, the first update pins this Windows VM to the newest machine version, since it sends the OS type and the VM has none. Windows may then find new hardware, and lose a NIC's settings.",
      help: `To keep its hardware, set the version that \`qm showcmd ${guest.vmid} | grep -o 'type=pc[^ ,+]*'\` prints as machine, in Proxmox and in the HCL.`,
    });
  }
  if (rootOnly.length > 0) {
    reportFor(RULE).warn({
      message: `Only root@pam with a password can update this VM. Every update sends ${rootOnly.join(', ')}, which Proxmox takes from no other user or token.`,
      help: 'Log in as root@pam, or put a resource mapping in place of a device. Or use --to bpg, which sends only what you edit.',
    });
  }
  return restart !== undefined || (isShuffled && attributes.automatic_reboot !== false);
}
