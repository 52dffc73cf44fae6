import { formatAddress, type ResourceAddress } from '../../hcl/address.ts';
import { PROVIDERS } from '../../providers/index.ts';
import type { Release } from '../../providers/releases.ts';
import { nearestRecorded } from '../../providers/schema-fit.ts';
import { type BlockSchema, loadSchema, withAttributesAsBlocks } from '../../providers/schema.ts';
import { GUEST_LIST, LIST_GUESTS } from '../../pve/facts.ts';
import type { StateInstance } from '../../terraform/state/state.ts';
import { type AttributePath, formatPath, valueAt, withValueAt } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import { checkNextUpdate, HARM_RULE } from '../engine/checks/next-update.ts';
import { knownPending } from '../engine/checks/pending-changes.ts';
import { type Message, type Remark, remarkOf, type Remarks, warningOf } from '../engine/report.ts';
import type { Instance, Reporter } from '../engine/route.ts';
import { conform } from '../engine/state/conform.ts';
import { hidesSecret } from '../engine/values/match-attribute.ts';
import type { Adopter, Candidate, Ignored, Subject } from './adopter.ts';
import { type Argument, argumentsOf } from './arguments.ts';
import { bpgAdopter } from './bpg.ts';
import { LEFT_OUT_RULE, leftOutOfHcl } from './left-out.ts';
import { telmateAdopter } from './telmate.ts';

export const ADOPTERS: Record<Release['provider'], Adopter> = { bpg: bpgAdopter, telmate: telmateAdopter };

export const CANNOT_HOLD_RULE = 'core/adopt-cannot-hold';
export const NOT_READY_RULE = 'core/adopt-not-ready';

/** One guest as a resource. With a blocker, it is not written. */
export interface AdoptedGuest extends Remarks {
  guest: Candidate;
  address: ResourceAddress;
  attributes: JsonObject;
  arguments: Argument[];
  ignored: Ignored[];
  restarts: boolean;
}

/** The settings that take any text, under their names in either provider. */
const FREE_TEXT: AttributePath[] = [
  ['description'],
  ['desc'],
  ['args'],
  ['kvm_arguments'],
  ['initialization', 0, 'entrypoint'],
  // Cloud-init reads the address of its data from here.
  ['smbios', 0, 'serial'],
];

const LIST_THEM = `Pass --from-api. Or run \`${LIST_GUESTS} > ${GUEST_LIST}\` on a node, and put that file in the folder of --guest-configs.`;

export const schemaOf = (release: Release, type: string): BlockSchema =>
  loadSchema(nearestRecorded(release)).resources.get(type) as BlockSchema;

/** The checks that a migration shares end in its words. */
const reworded = (remark: Remark): Remark => ({
  ...remark,
  help: remark.help.replace('migrate again', 'adopt it again').replace('The migration itself', 'Adopting'),
});

/** What keeps any provider from taking a guest now. */
function obstacleTo({ vmid, node, kind, entries }: Candidate): Message | undefined {
  if (!node) return { message: `The guest facts do not tell which node has guest ${vmid}.`, help: LIST_THEM };
  if (!entries.lock) return undefined;
  return {
    message: `Guest ${vmid} is locked (${entries.lock}), so Proxmox refuses every update, and its configuration may still change.`,
    help: `Adopt it when that task has ended, or the guest has resumed. If the lock is stale, run \`${kind === 'vm' ? 'qm' : 'pct'} unlock ${vmid}\`.`,
  };
}

function secretsIn(values: JsonObject): Ignored[] {
  const why = 'It may hold a secret, so it stays in Proxmox.';
  return FREE_TEXT.filter((path) => {
    const name = String(path.at(-1));
    return hidesSecret(name === 'entrypoint' ? 'args' : name, valueAt(values, path));
  }).map((path) => ({ path, why }));
}

/** A guess would start or stop the guest at the next apply, or take it out of its pool. */
function unknownPlacement(adopter: Adopter, subject: Subject, report: Reporter): Ignored[] {
  if (subject.guest.running !== undefined) return [];
  const names = adopter.placementOf(subject);
  report.warn({
    message: `The guest facts do not tell whether the guest runs, nor its pool, so the HCL ignores ${names.join(', ')}.`,
    help: LIST_THEM,
  });
  return names.map((name) => ({ path: [name], why: 'The guest facts had no list of guests, which tells this.' }));
}

/** Describes a guest as a first refresh would store it, and checks that an update leaves it as it is. */
export function adoptGuest(guest: Candidate, address: ResourceAddress, target: Release): AdoptedGuest {
  const [adopter, schema] = [ADOPTERS[target.provider], schemaOf(target, address.type)];
  const where = { address: formatAddress(address) };
  const [blockers, notes]: [Remark[], Remark[]] = [[], []];
  const reportFor = (rule: string): Reporter => ({
    note: (message) => void notes.push(remarkOf(rule, message, where)),
    warn: (message) => void notes.push(reworded(warningOf(rule, message, where))),
    block: (message) => void blockers.push(reworded(remarkOf(rule, message, where))),
  });
  const refused = { guest, address, attributes: {}, arguments: [], ignored: [], restarts: false, blockers, notes: [] };
  const obstacle = obstacleTo(guest);
  if (obstacle) {
    reportFor(NOT_READY_RULE).block(obstacle);
    return refused;
  }

  const stored = PROVIDERS[target.provider].stored({ release: target, schema, guest });
  const instance: Instance = {
    ...{ ...where, workspace: 'default', source: target, guest, facts: guest },
    stored: { address, attributes: stored } as StateInstance,
  };
  const context = { target, schema, cluster: new Map(), templates: new Map(), ignores: () => false };
  const report = { ...reportFor(LEFT_OUT_RULE), block: reportFor(CANNOT_HOLD_RULE).block };
  const subject = { guest, instance, context, report };
  const { values, ignored: unsaid } = adopter.describe(subject, stored);
  const full = conform(schema, values, (name) =>
    subject.report.block({ message: `The guest's value for ${name} is not a number.`, help: 'Correct it in Proxmox.' }),
  );
  blockers.push(...knownPending(instance, target).map(reworded));
  if (blockers.length > 0) return refused;

  const restarts = checkNextUpdate({ instance, way: { targetType: address.type } }, full, context, (rule) =>
    rule === HARM_RULE ? { ...reportFor(rule), warn: reportFor(rule).block } : reportFor(rule),
  );
  const pending = Object.keys(guest.live ?? {});
  if (pending.length > 0) {
    reportFor('core/pending-changes').warn({
      message: `A change of ${pending.join(', ')} is pending in Proxmox, and the HCL has the new value.`,
      help: 'The guest gets it at its next restart. If you revert it in Proxmox, change the HCL too.',
    });
  }
  const secrets = secretsIn(values);
  const ignored = [...unsaid, ...secrets, ...unknownPlacement(adopter, subject, reportFor('core/guest-facts'))];
  for (const { path, why } of [...unsaid, ...secrets]) {
    reportFor('core/adopt-ignored').note({
      path: formatPath(path),
      message: `${formatPath(path)} is in ignore_changes. ${why}`,
      help: 'Terraform leaves it as it is. Make any change to it in Proxmox.',
    });
  }
  notes.push(...leftOutOfHcl(guest, address, full, ignored, target));
  const shape = { schema: withAttributesAsBlocks(schema), fields: adopter.fields(guest.kind, target) };
  return {
    ...{ guest, address, ignored, restarts, blockers, notes },
    // The next refresh reads them.
    attributes: secrets.reduce((rest, { path }) => withValueAt(rest, path, '') as JsonObject, full),
    arguments: argumentsOf(values, { ...shape, ignored, adopter, release: target }),
  };
}
