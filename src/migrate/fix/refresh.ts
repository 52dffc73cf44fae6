import { PROVIDERS } from '../../providers/index.ts';
import type { Release } from '../../providers/releases.ts';
import { nearestRecorded } from '../../providers/schema-fit.ts';
import { type BlockSchema, loadSchema, withAttributesAsBlocks } from '../../providers/schema.ts';
import { isZero, type JsonObject } from '../../util/json.ts';
import { oncePer } from '../../util/memo.ts';
import type { GuestSite } from '../engine/site.ts';
import { conform } from '../engine/state/conform.ts';
import { storedInput } from '../engine/stored-input.ts';
import { fieldsFor, providerFieldsOf } from './fields.ts';

export function schemaOf(release: Release, type: string): BlockSchema {
  const schema = loadSchema(nearestRecorded(release)).resources.get(type);
  if (!schema) throw new Error(`The schema of ${release.version} has no ${type}.`);
  return withAttributesAsBlocks(schema);
}

function refreshed({ instance, cluster }: GuestSite, prior: JsonObject): JsonObject {
  const { source, stored, facts } = instance;
  const [schema, fields] = [schemaOf(source, stored.address.type), fieldsFor(instance)];
  const context = { target: source, templates: new Map(), cluster, schema, ignores: () => false };
  const input = { ...storedInput(instance, context), prior, inferred: false, imported: false };
  const values = PROVIDERS[source.provider].stored(input);
  const table = providerFieldsOf(instance);
  for (const name of schema.attributes.keys()) {
    // While an older name is in use, a refresh does not fill the newer one.
    const [oldest = name] = table.at(name)?.names ?? [];
    const isUnused = oldest !== name && schema.attributes.has(oldest) && !isZero(prior[oldest]);
    if (fields(name).steers || isUnused) values[name] = prior[name];
  }
  for (const name of schema.blocks.keys())
    if (fields(name).staysIfAbsent && isZero(values[name])) values[name] = prior[name];
  // `stored` gives the blank that an update leaves. Only the API tells whether it is there yet.
  if (values.tags === ' ' && !(cluster.api && facts ? facts.entries.tags : stored.attributes.tags)) values.tags = '';
  return conform(schema, values);
}

/** A guest is reviewed several times with one state, and its HCL plays no part in a refresh. */
const refreshOf = oncePer((site: GuestSite) => oncePer((prior: JsonObject) => refreshed(site, prior)));

/** What a refresh makes of a state. Without guest facts, the guest is taken to be as the last apply left it. */
export function refresh(site: GuestSite, prior: JsonObject): Readonly<JsonObject> {
  return refreshOf(site)(prior);
}
