import { lintPlan } from '../../lint/plan/lint-plan.ts';
import { PROVIDERS } from '../../providers/index.ts';
import type { Release } from '../../providers/releases.ts';
import { nearestRecorded } from '../../providers/schema-fit.ts';
import { type BlockSchema, loadSchema, withAttributesAsBlocks } from '../../providers/schema.ts';
import { worseVerdict } from '../../rules/verdict.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { formatPath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import type { Instance } from '../engine/route.ts';
import type { GuestSite } from '../engine/site.ts';
import { conform } from '../engine/state/conform.ts';
import { storedInput } from '../engine/stored-input.ts';
import type { Fields } from '../engine/values/fields.ts';
import type { Judged } from './cause.ts';
import { compare, type Comparison } from './differences.ts';
import { planFields } from './fields.ts';

/** One guest's next plan, as far as it can be told without the provider. */
export interface Review extends Comparison {
  site: GuestSite;
  differences: Judged[];
}

export function schemaOf(release: Release, type: string): BlockSchema {
  const schema = loadSchema(nearestRecorded(release)).resources.get(type);
  if (!schema) throw new Error(`The schema of ${release.version} has no ${type}.`);
  return withAttributesAsBlocks(schema);
}

export const fieldsFor = ({ source, guest }: Instance): Fields =>
  planFields(source.provider)(source.version)(guest?.kind ?? 'vm');

/** What a refresh makes of a state. Without guest facts, the guest is taken to be as the last apply left it. */
export function refresh({ instance, cluster }: GuestSite, prior: JsonObject): JsonObject {
  const { source, stored } = instance;
  const schema = schemaOf(source, stored.address.type);
  const context = { target: source, templates: new Map(), cluster, schema, ignores: () => false };
  const input = { ...storedInput(instance, context), prior, inferred: false };
  return conform(schema, PROVIDERS[source.provider].stored(input));
}

const isUnder = (path: string, prefix: string): boolean =>
  path.startsWith(prefix) && /^($|[.[])/.test(path.slice(prefix.length));

/** Has the linter judge the plan, so that `fix` ends just what `lint-plan` calls noise. */
function judge({ instance, cluster }: GuestSite, { before, after, differences }: Comparison): Judged[] {
  if (differences.length === 0) return [];
  const { address, source, stored, facts } = instance;
  const change: ResourceChange = {
    ...{ address, type: stored.address.type, action: 'update', before, after },
    ...{ afterUnknown: {}, beforeSensitive: {}, afterSensitive: {}, replacePaths: [] },
  };
  const named = [{ source: source.provider, version: source.version }];
  const report = lintPlan({ name: address, form: 'json', changes: [change] }, { named, facts: facts && cluster });
  return differences.map((difference) => {
    const place = formatPath(difference.inPlan);
    const lines = report.resources.flatMap(({ changes }) => changes).filter(({ path }) => isUnder(path, place));
    const verdict = lines.map((line) => line.verdict).reduce(worseVerdict, lines.length > 0 ? 'noise' : 'real');
    const rule = lines.find((line) => line.verdict === verdict)?.rule;
    const findings = report.findings.filter((finding) => finding.rule === rule);
    const finding = findings.find(({ path }) => isUnder(place, path ?? place)) ?? findings[0];
    return Object.assign(difference, { verdict, finding });
  });
}

/** Reviews the HCL as it now stands. `state` is what the guest's state will hold. */
export function review(resource: ResourceDraft, site: GuestSite, state = site.instance.stored.attributes): Review {
  const { instance } = site;
  const schema = schemaOf(instance.source, instance.stored.address.type);
  const guest = instance.facts ? refresh(site, state) : conform(schema, state);
  const comparison = compare(
    site,
    schema,
    { guest, state },
    { fields: fieldsFor(instance), ignores: resource.ignores },
  );
  return { ...comparison, site, differences: judge(site, comparison) };
}
