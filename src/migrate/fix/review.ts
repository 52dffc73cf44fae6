import { attributeOf } from '../../hcl/edit/body.ts';
import { changedLines } from '../../lint/plan/lines.ts';
import { lintPlan } from '../../lint/plan/lint-plan.ts';
import { plainText } from '../../providers/fields.ts';
import { predict } from '../../providers/index.ts';
import type { Prediction } from '../../providers/prediction.ts';
import { mayReplace } from '../../providers/replacing.ts';
import { PLACEMENT_KEYS, textAt } from '../../pve/config.ts';
import { configOfFacts } from '../../pve/facts.ts';
import { canonicalSetting } from '../../pve/settings.ts';
import { worseVerdict } from '../../rules/verdict.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { dottedPath, formatPath, isUnder, isWithin, withValueAt } from '../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import type { Instance } from '../engine/route.ts';
import type { GuestSite } from '../engine/site.ts';
import { conform } from '../engine/state/conform.ts';
import type { Judged } from './cause.ts';
import { compare, type Comparison, type Difference } from './differences.ts';
import { fieldsFor, providerFieldsOf } from './fields.ts';
import { refresh, schemaOf } from './refresh.ts';
import { withMovesAsEdits } from './two-forms.ts';

/** One guest's next plan, as far as it can be told without the provider. */
export interface Review extends Comparison {
  site: GuestSite;
  /** The state that it starts from. */
  state: JsonObject;
  differences: Judged[];
  /** The keys of the guest's configuration that applying it changes, with or without a line for them. */
  effects: string[];
  /** The slots whose volume applying it takes away. */
  lost: string[];
  /** Whether it may replace the guest. */
  replaces: boolean;
  /** Whether applying it does nothing at all. */
  isIdle: boolean;
}

/** A rule's message shows a value unless it is marked. */
function sensitiveMarks({ stored }: Instance, differences: Difference[]): Json {
  const isSensitive = ({ path, site }: Difference): boolean => {
    const written = attributeOf(site.body, String(path.at(-1)));
    return written ? site.isSensitive(written.text) : stored.sensitivePaths.some((marked) => isWithin(path, marked));
  };
  return differences.filter(isSensitive).reduce<Json>((marks, { inPlan }) => withValueAt(marks, inPlan, true), {});
}

function changeOf(instance: Instance, { before, after, differences }: Comparison): ResourceChange {
  const marks = sensitiveMarks(
    instance,
    differences.filter(({ isBlock, isOrder }) => !isBlock && !isOrder),
  );
  return {
    ...{ address: instance.address, type: instance.stored.address.type, action: 'update', before, after },
    ...{ afterUnknown: {}, beforeSensitive: marks, afterSensitive: marks, replacePaths: [] },
  };
}

function predictionOf(instance: Instance, comparison: Comparison): Prediction {
  const [resource, { before, after }] = [changeOf(instance, comparison), comparison];
  const { source: release, facts } = instance;
  const lines = changedLines(resource, false);
  return predict({
    type: resource.type,
    action: 'update',
    release,
    before,
    after,
    resource,
    lines,
    config: undefined,
    facts,
  });
}

/** A boot order makes `bootdisk` meaningless, and a key that is pending in Proxmox is on its way without Terraform. */
const effectsOf = ({ effects, edit: { facts } }: Prediction): string[] =>
  effects
    .map(({ key }) => key)
    .filter((key) => key !== 'bootdisk' && !PLACEMENT_KEYS.includes(key) && !(key in (facts?.live ?? {})));

function isMisread(instance: Instance, { path, hcl, guest }: Difference): boolean {
  const { facts } = instance;
  const fields = providerFieldsOf(instance);
  const { key, option } = fields.at(dottedPath(path)) ?? {};
  if (!facts || !key || option || path.length > 1 || guest || !hcl) return false;
  const meaningOf = (text: string | undefined): string => canonicalSetting(fields.kind, key, text);
  const has = textAt(configOfFacts(facts), key);
  return meaningOf(has) === meaningOf(plainText(hcl)) && meaningOf(has) !== meaningOf(undefined);
}

/** Has the linter judge the plan, so that `fix` ends what `lint-plan` calls noise. */
function verdictsOn(
  { instance, cluster }: GuestSite,
  comparison: Comparison,
): (difference: Difference) => Pick<Judged, 'verdict' | 'finding'> {
  const { address, source, facts } = instance;
  const named = [{ source: source.provider, version: source.version }];
  const plan = { name: address, form: 'json' as const, changes: [changeOf(instance, comparison)] };
  const report = lintPlan(plan, { named, facts: facts && cluster });
  return ({ inPlan }) => {
    const place = formatPath(inPlan);
    const lines = report.resources.flatMap(({ changes }) => changes).filter(({ path }) => isUnder(path, place));
    const verdict = lines.map((line) => line.verdict).reduce(worseVerdict, lines.length > 0 ? 'noise' : 'real');
    const rule = lines.find((line) => line.verdict === verdict)?.rule;
    const findings = report.findings.filter((finding) => finding.rule === rule);
    return { verdict, finding: findings.find(({ path }) => isUnder(place, path ?? place)) ?? findings[0] };
  };
}

/** Reviews the HCL as it now stands. `state` is what the guest's state will hold. */
export function review(
  { ignores }: Pick<ResourceDraft, 'ignores'>,
  site: GuestSite,
  state: JsonObject = site.instance.stored.attributes,
): Review {
  const { instance } = site;
  const { source, stored, facts, guest: { kind = 'vm' } = {} } = instance;
  const [schema, fields] = [schemaOf(source, stored.address.type), fieldsFor(instance)];
  const values = { guest: facts ? refresh(site, state) : conform(schema, state), state };
  const comparison = compare(site, schema, values, { fields, ignores });
  const isTainted = Boolean(stored.status);
  if (comparison.differences.length === 0)
    return { ...comparison, site, state, differences: [], effects: [], lost: [], replaces: isTainted, isIdle: true };

  const [prediction, verdictOn] = [predictionOf(instance, comparison), verdictsOn(site, comparison)];
  const effects = effectsOf(prediction);
  const isUnsent = ({ inPlan }: Difference): boolean =>
    [...prediction.unsent].some(({ path }) => isWithin(path, inPlan));
  const replacing = comparison.differences.filter(({ path }) => mayReplace(source, kind, dottedPath(path)));
  const replaces = isTainted || replacing.length > 0;
  const staysReplaced = isTainted || replacing.some((each) => isUnsent(each) || verdictOn(each).verdict !== 'noise');
  /** Terraform pairs blocks by position, and what the provider works out for one then passes to another. */
  const orderIsHarmless = (): boolean => {
    const byPosition = compare(site, schema, values, {
      ignores,
      fields: (path) => ({ ...fields(path), identity: undefined }),
    });
    return effectsOf(predictionOf(instance, byPosition)).every((key) => effects.includes(key));
  };
  const judge = (difference: Difference): Omit<Judged, keyof Difference> => {
    if (difference.isHidden || difference.isShifted) return { verdict: 'real' };
    if (difference.isOrder) return { verdict: orderIsHarmless() ? 'noise' : 'real' };
    if (isMisread(instance, difference)) return { verdict: 'noise', isMisread: true };

    // A new guest does get what an update would not send.
    if (isUnsent(difference) && staysReplaced) return { verdict: 'real' };
    return { ...verdictOn(difference), isUnsent: isUnsent(difference) };
  };
  const differences = withMovesAsEdits(comparison.differences.map((each) => Object.assign(each, judge(each))));
  return {
    ...comparison,
    site,
    state,
    differences,
    effects,
    lost: prediction.outcome.lost.map(({ slot }) => slot),
    replaces,
    isIdle: prediction.impact === 'none' && !replaces,
  };
}
