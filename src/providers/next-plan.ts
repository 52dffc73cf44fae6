import { isDeepStrictEqual } from 'node:util';
import { guestOf, PLACEMENT_KEYS, textAt, type GuestConfig } from '../pve/config.ts';
import { formatEntry } from '../pve/entry-text.ts';
import { canonicalSetting } from '../pve/settings.ts';
import type { Line } from '../terraform/changed-line.ts';
import { dottedPath, valueAt } from '../util/attribute-path.ts';
import { isZero, type Json, type JsonObject } from '../util/json.ts';
import { oncePer } from '../util/memo.ts';
import { isExact } from './edit.ts';
import { PROVIDERS } from './index.ts';
import type { Prediction } from './prediction.ts';
import { nearestRecorded } from './schema-fit.ts';
import { loadSchema } from './schema.ts';

/** The whole guest after the apply. A prediction from the plan alone holds only the keys that play a role. */
function configAfter({ edit, current, outcome }: Prediction): GuestConfig {
  const config = edit.fields.read(edit.before, 'stored');
  for (const key of current.entries.keys()) config.entries.delete(key);
  for (const [key, entry] of outcome.config.entries) if (entry) config.entries.set(key, entry);
  // PVE sorts the tags that it is sent, and folds their case.
  const tags = textAt(config, 'tags');
  if (tags && tags !== textAt(current, 'tags')) config.entries.set('tags', canonicalSetting(edit.kind, 'tags', tags));
  return config;
}

/** What the refresh after the apply stores. */
const nextState = oncePer((prediction: Prediction): JsonObject | undefined => {
  const { release, kind, vmid, after } = prediction.edit;
  const provider = PROVIDERS[release.provider];
  const schema = loadSchema(nearestRecorded(release)).resources.get(provider.types[kind]);
  const config = configAfter(prediction);
  const own = [...config.entries].filter(([key, entry]) => entry && !PLACEMENT_KEYS.includes(key));
  const entries = Object.fromEntries(own.map(([key, entry]) => [key, formatEntry(entry)]));
  return schema && provider.stored({ release, schema, guest: { ...guestOf(config), vmid, entries }, prior: after });
});

const isSame = (one: Json | undefined, other: Json | undefined): boolean =>
  (isZero(one) && isZero(other)) || isDeepStrictEqual(one, other);

/**
 * Whether the plan after this apply shows a line again, because a refresh stores its old value once more.
 * Nothing if that cannot be told: plan text hides too much, and the provider may suppress the diff of a third value.
 */
export function comesBack(prediction: Prediction, line: Line): boolean | undefined {
  const { edit, outcome } = prediction;
  if (edit.hidesValues || outcome.refusal || !isExact(line)) return undefined;
  // Without an argument for it, a refresh may store the power state under either of its names.
  if (line.after === null && edit.fields.at(dottedPath(line.path))?.key === 'status') return undefined;
  const state = nextState(prediction);
  const stored = state && valueAt(state, line.path);
  const [isOld, isNew] = [isSame(stored, line.before), isSame(stored, line.after)];
  return state && isOld !== isNew ? isOld : undefined;
}
