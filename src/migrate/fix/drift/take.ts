import { PROVIDERS } from '../../../providers/index.ts';
import type { BlockSchema } from '../../../providers/schema.ts';
import { blocksIn, type JsonObject } from '../../../util/json.ts';
import { withoutOwnVolumes } from '../../bpg/steps/match.ts';
import { isImported } from '../../engine/imported.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import { type GuestSite, guestSites } from '../../engine/site.ts';
import { conform } from '../../engine/state/conform.ts';
import { storedInput } from '../../engine/stored-input.ts';
import type { Fields } from '../../engine/values/fields.ts';
import { writeGuests } from '../../engine/values/match-guest.ts';
import { compare, type Comparison, type Difference } from '../differences.ts';
import { fieldsFor, forWriting, providerFieldsOf } from '../fields.ts';
import { refresh } from '../refresh.ts';
import { review } from '../review.ts';
import { isInOtherForm } from '../two-forms.ts';
import { type Choice, choose, hasMoved, isSilent, isTaken } from './choose.ts';
import { isStub } from './import-blocks.ts';
import { unreadDrift } from './unread.ts';

/** What was decided for one guest. */
export interface Drifted {
  site: GuestSite;
  choices: Map<Difference, Choice>;
  /** What its state is to hold. */
  state: JsonObject;
}

interface Study extends Pick<Drifted, 'site' | 'choices'>, Pick<Comparison, 'blend'> {
  /** The state, with what no refresh would tell it. */
  prior: JsonObject;
}

/** Left out of the HCL, these plan no change. They are taken all the same once they have changed in Proxmox. */
const QUIET = ['network_device', 'pool_id', 'tags'];

function withQuietValues(schema: BlockSchema): BlockSchema {
  const attributes = [...schema.attributes].map(
    ([name, attribute]) => [name, QUIET.includes(name) ? { ...attribute, computed: false } : attribute] as const,
  );
  return { ...schema, attributes: new Map(attributes) };
}

const showing =
  (fields: Fields, isShown: (path: string) => boolean): Fields =>
  (path) =>
    isShown(path)
      ? { ...fields(path), keptIfOmitted: false, ...(path === 'pool_id' && { same: undefined }) }
      : fields(path);

/** What a refresh stores, in the order and the spelling of the HCL as it now stands. */
function refreshAsDeclared(resource: ResourceDraft, site: GuestSite, prior?: JsonObject): JsonObject {
  const { source } = site.instance;
  const input = storedInput(site.instance, { ...resource, target: source, cluster: site.cluster, declared: site });
  return conform(resource.schema, PROVIDERS[source.provider].stored({ ...input, ...(prior && { prior }) }));
}

function studyDrift(resource: ResourceDraft, site: GuestSite): Study {
  const { instance } = site;
  const state = instance.stored.attributes;
  const unread = unreadDrift(resource, site);
  const prior = { ...state, ...unread };
  const { differences, blend } = compare(
    site,
    withQuietValues(resource.schema),
    { guest: { ...refresh(site, prior), ...unread }, state },
    {
      fields: showing(fieldsFor(instance), (path) => QUIET.includes(path) || path in unread),
      ignores: resource.ignores,
    },
  );
  const planned = review(resource, site).differences;
  // A false diff is routine, and is ended afterwards.
  const real = new Set(planned.filter(({ verdict }) => verdict !== 'noise').map(({ path }) => path.join()));
  const shifted = new Set(planned.filter(({ isShifted }) => isShifted).map(({ path }) => path.join()));
  const open = differences
    .filter((each) => !each.isOrder && !shifted.has(each.path.join()) && !isInOtherForm(each))
    .filter((each) => hasMoved(each, instance) || real.has(each.path.join()));
  return { site, prior, blend, choices: new Map(open.map((each) => [each, choose(each, instance)])) };
}

function studyImport(resource: ResourceDraft, site: GuestSite): Study {
  const { instance } = site;
  const [state, guest] = [instance.stored.attributes, refreshAsDeclared(resource, site)];
  const fields = fieldsFor(instance);
  const isWorthDeclaring = (type: string): boolean =>
    blocksIn(guest[type]).some((block) => resource.schema.blocks.has(type) && !fields(type).isImplied?.(block));
  const { differences, blend } = compare(
    site,
    resource.schema,
    { guest, state },
    { fields: showing(fields, (path) => path === 'pool_id' || isWorthDeclaring(path)), ignores: resource.ignores },
  );
  // HCL that leaves nothing out, over a state that lacks nothing, may have been edited since the import.
  const own = providerFieldsOf(instance);
  const isLacking = (name: string): boolean =>
    own.at(name)?.role === 'provider' && (state[name] ?? null) === null && guest[name] !== null;
  const isRaw = differences.some(isSilent) || Object.keys(guest).some(isLacking) || isStub(instance.stored);
  const choices = new Map(
    differences
      .filter(({ isOrder }) => !isOrder)
      .map((each) => [each, isRaw ? 'imported' : choose(each, instance)] as const),
  );
  return { site, prior: guest, blend, choices };
}

const takenIn = ({ choices }: Study): Difference[] =>
  [...choices].filter(([, choice]) => isTaken(choice)).map(([each]) => each);

/** Only what was taken is refreshed, so that the user's other edits still differ from the state. */
function stateAfter(resource: ResourceDraft, study: Study): JsonObject {
  const { site, prior } = study;
  const { stored } = site.instance;
  if (isImported(site.instance)) return refreshAsDeclared(resource, site);
  const taken = new Set(takenIn(study).map(({ path }) => String(path[0])));
  if (taken.size === 0) return stored.attributes;
  const fields = providerFieldsOf(site.instance);
  const refreshed = Object.entries(refreshAsDeclared(resource, site, prior)).filter(
    ([name]) => taken.has(name) || (fields.at(name)?.role === 'read-only' && name in prior),
  );
  return { ...stored.attributes, ...Object.fromEntries(refreshed) };
}

/** Makes one block say what was changed in Proxmox, and what its guests have that an apply would remove. */
export function takeDrift(resource: ResourceDraft): Drifted[] {
  const studies = guestSites(resource)
    .filter(({ instance }) => instance.facts)
    .map((site) => (isImported(site.instance) ? studyImport : studyDrift)(resource, site));
  const [first] = studies.filter((study) => takenIn(study).length > 0);
  if (first) {
    const wanted = new Map(
      studies.map((study) => {
        const values = study.blend(new Set(takenIn(study)));
        return [study.site, resource.source.provider === 'bpg' ? withoutOwnVolumes(study.site, values) : values];
      }),
    );
    const fields = showing(forWriting(fieldsFor(first.site.instance)), (path) => QUIET.includes(path));
    writeGuests(
      { ...resource, schema: withQuietValues(resource.schema) },
      (path) => ({ ...fields(path), followsEntries: true, keepsOthers: true }),
      (site) => wanted.get(site) ?? {},
    );
  }
  return studies.map((study) => ({ site: study.site, choices: study.choices, state: stateAfter(resource, study) }));
}
