// What shows that Terraform has a guest already, or is about to.
import { formatAddress } from '../../hcl/address.ts';
import type { Configuration } from '../../hcl/configuration.ts';
import { evaluate } from '../../hcl/evaluate.ts';
import { locate } from '../../hcl/locate.ts';
import { blocksIn } from '../../hcl/module.ts';
import { iterationsOf } from '../../hcl/repetition.ts';
import type { Scope } from '../../hcl/scope.ts';
import { pathOf } from '../../hcl/settings.ts';
import type { Body } from '../../hcl/syntax.ts';
import { toJson } from '../../hcl/value.ts';
import { attributeOf, blocksOf } from '../../hcl/walk.ts';
import { guestKindOf } from '../../providers/resource-types.ts';
import { listOf } from '../../rules/wording.ts';
import { SEARCH_DIR } from '../../terraform/readers/search-area.ts';
import type { State } from '../../terraform/state/state.ts';
import { groupBy } from '../../util/group.ts';
import { blockIn, type Json, textIn } from '../../util/json.ts';
import type { Location } from '../../util/location.ts';
import { type Remark, remarkOf, type Remarks, warningOf, withoutRepeats } from '../engine/report.ts';
import type { Candidate } from './adopter.ts';
import { nameInPve } from './names.ts';

export interface Claim {
  /** Unset if it is not known before a plan. */
  vmid?: number;
  /** Who claims it, as the end of "It is …". */
  by: string;
  location?: Location;
  /** The guest's name and MAC addresses in lower case, as far as they are known. */
  marks: string[];
}

/** The arguments that take a guest's number, in every type of either provider. */
const ID_ARGUMENTS = ['vm_id', 'vmid', 'guest_id', 'id'];

/** From `100`, `pve1/100` or `pve1/qemu/100`. */
function numberIn(id: Json | undefined): number | undefined {
  return typeof id === 'object' ? undefined : Number(/(?:^|\/)(\d+)$/.exec(String(id))?.[1]) || undefined;
}

export function claimsInState(state: State): Claim[] {
  const instances = state.resources.filter(({ mode }) => mode === 'managed').flatMap((resource) => resource.instances);
  return instances.flatMap(({ address, attributes }) => {
    if (!guestKindOf(address.type, attributes)) return [];
    const name = textIn(attributes.name ?? attributes.hostname ?? blockIn(attributes.initialization)?.hostname);
    const nics = JSON.stringify([attributes.network, attributes.network_device, attributes.network_interface]);
    return {
      vmid: ID_ARGUMENTS.map((key) => numberIn(attributes[key])).find(Boolean),
      by: `${formatAddress(address)} in ${state.name}`,
      marks: [name ?? [], nics.match(/(?:\w\w:){5}\w\w/g) ?? []].flat().map((mark) => mark.toLowerCase()),
    };
  });
}

/** Null if the argument is not set, nothing if it is not known. */
function valueOf(body: Body | undefined, name: string, scope: Scope): Json | undefined {
  const attribute = body && attributeOf(body, name);
  return attribute ? toJson(evaluate(attribute.expression, scope)) : null;
}

function importClaims({ root, scope }: Configuration): Claim[] {
  return blocksIn(root, 'import').flatMap(({ file, block }) => {
    const [to, forEach] = [attributeOf(block, 'to'), attributeOf(block, 'for_each')];
    const words = to ? (pathOf(to.expression) ?? file.text.slice(to.start, to.end).match(/\w+/g) ?? []) : [];
    if (!words.some((word) => guestKindOf(String(word)))) return [];
    const scopes = forEach ? iterationsOf(forEach.expression, 'each', scope)?.map(([, each]) => each) : [scope];
    const location = locate(file, block.start);
    const claim = { by: `imported at ${location.file}:${location.line}`, location, marks: [] };
    return scopes?.map((each) => ({ ...claim, vmid: numberIn(valueOf(block, 'id', each)) })) ?? [claim];
  });
}

/** `stored` has the addresses whose guests the state tells. */
export function claimsInHcl(configuration: Configuration, stored: ReadonlySet<string> = new Set()): Claim[] {
  const guests = configuration.instances().filter(({ mode, type }) => mode === 'managed' && guestKindOf(type));
  const declared = guests.flatMap(({ address, block, file, scope }): Claim[] => {
    const id = ID_ARGUMENTS.map((name) => valueOf(block, name, scope)).find((value) => value !== null);
    const isUnknown = ID_ARGUMENTS.some((name) => valueOf(block, name, scope) === undefined);
    if (isUnknown ? stored.has(formatAddress(address)) : !numberIn(id)) return [];
    const [initialization] = blocksOf(block, 'initialization');
    const names = [valueOf(block, 'name', scope), valueOf(initialization ?? block, 'hostname', scope)];
    const location = locate(file, block.start);
    const by = `declared as ${formatAddress(address)} at ${location.file}:${location.line}`;
    return [{ vmid: numberIn(id), by, location, marks: names.flatMap((name) => textIn(name)?.toLowerCase() ?? []) }];
  });
  return [...declared, ...importClaims(configuration)];
}

/** Another root may be on another cluster, where the same number is a guest with another name and other NICs. */
function mayMean({ marks }: Claim, guest: Candidate): boolean {
  const own = [nameInPve(guest), ...[...guest.nics.values()].map(({ mac }) => mac)].map((mark) => mark?.toLowerCase());
  return marks.length === 0 || marks.some((mark) => own.includes(mark));
}

/** Those of one workspace of a root. */
export function claimsIn({ state, configuration }: { state?: State; configuration: Configuration }): Claim[] {
  const stored = state?.resources.flatMap(({ instances }) => instances.map(({ address }) => formatAddress(address)));
  return [...(state ? claimsInState(state) : []), ...claimsInHcl(configuration, new Set(stored))];
}

const RULE = 'core/adopt-managed';

/**
 * Sorts out the guests that Terraform has already: by `own` claims of this root, or by those of others. That is an
 * error only if they `areNamed`.
 */
export function unclaimed(
  guests: readonly Candidate[],
  { own, elsewhere }: { own: readonly Claim[]; elsewhere: readonly Claim[] },
  areNamed: boolean,
): Remarks & { free: Candidate[] } {
  const [here, there] = [own, elsewhere].map((claims) => groupBy(claims, ({ vmid }) => vmid));
  const open = here?.get(undefined) ?? [];
  const byName = groupBy(open, ({ marks }) => marks[0] ?? '');
  const [free, inState, remarks]: [Candidate[], string[], Remark[]] = [[], [], []];
  for (const guest of guests) {
    const { vmid } = guest;
    const ours = here?.get(vmid)?.[0] ?? byName.get(nameInPve(guest)?.toLowerCase() ?? '?')?.[0];
    const claim = ours ?? there?.get(vmid)?.find((each) => mayMean(each, guest));
    if (!claim) free.push(guest);
    else if (ours && !ours.location && !areNamed) inState.push(String(vmid));
    else {
      const help = ours
        ? 'Leave it out. If its plan is not empty, run `tfpx fix --drift`.'
        : `Leave it out, or take it out of that root. If that root is of another cluster, set ${SEARCH_DIR} to a folder without it.`;
      remarks.push(remarkOf(RULE, { message: `Guest ${vmid} is ${claim.by} already.`, help }, claim));
    }
  }
  const notes = areNamed ? [] : remarks;
  if (inState.length > 0) {
    const message = `Left out, because the state has them already: ${listOf(inState, 12)}.`;
    notes.unshift(remarkOf(RULE, { message, help: 'If their plan is not empty, run `tfpx fix --drift`.' }));
  }
  for (const claim of free.length > 0 ? open : []) {
    const message = `A guest is ${claim.by}, and its id is not known before a plan.`;
    notes.push(
      warningOf(
        RULE,
        { message, help: 'Check that it is none of the adopted ones, or give its inputs with --var.' },
        claim,
      ),
    );
  }
  return { free, blockers: areNamed ? remarks : [], notes: withoutRepeats(notes) };
}
