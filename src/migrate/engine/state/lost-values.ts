import { type Fields, namesIn, ownsKey, type Part, topOf } from '../../../providers/fields.ts';
import { PROVIDERS } from '../../../providers/index.ts';
import { fitsBus } from '../../../providers/telmate/device-fields.ts';
import { PLACEMENT_KEYS, type Entry, isDrive } from '../../../pve/config.ts';
import { type Difference, differenceAt } from '../../../pve/diff.ts';
import { configOfFacts } from '../../../pve/facts.ts';
import { parseOptions } from '../../../pve/options.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { blockIn, isJsonObject, type JsonObject } from '../../../util/json.ts';
import { oncePer, oncePerValue, remembered } from '../../../util/memo.ts';
import { firstPathIn } from '../config/references/renames.ts';
import type { Routed } from '../instances.ts';
import type { ReadBackContext } from '../route.ts';
import { isUnset } from './conform.ts';

function holdsValue(values: JsonObject, names: readonly string[], depth = 0): boolean {
  const value = values[names[depth] ?? ''];
  if (depth === names.length - 1) return !isUnset(value);
  return Array.isArray(value) && value.some((block) => isJsonObject(block) && holdsValue(block, names, depth + 1));
}

const hasOption = (entry: Entry, option: string): boolean =>
  option in (typeof entry === 'string' ? parseOptions(entry) : entry.options);

/** What the old release's table says of a claimed path. */
const meaningsIn = oncePer((fields: Fields) =>
  oncePerValue((path: string) => {
    const [part] = fields.partsOf(topOf(path));
    return { field: fields.at(path) ?? fields.firstIn(path), part, option: fields.at(path)?.option };
  }),
);

/** Of the old attributes that steps claim to convert, those whose values are not in the new state. */
export function lostValues(
  { instance, resource, way }: Routed,
  claimed: readonly string[],
  attributes: JsonObject,
  context: ReadBackContext,
): string[] {
  const { source, stored, guest, facts } = instance;
  const { target, declared, renames } = context;
  const held = claimed.filter((path) => holdsValue(stored.attributes, namesIn(path)));

  /** The HCL has it under its new name, and the state does not. */
  function isInHclOnly(path: string): boolean {
    const place = declared && firstPathIn(renames?.get(path)?.read);
    if (!place || valueAt(attributes, place) !== null || context.ignores(place)) return false;
    return !isUnset(valueAt(declared.values([String(place[0])]), place));
  }
  if (!guest) return held.filter(isInHclOnly);

  const oldFields = PROVIDERS[source.provider].fields(resource.type, source);
  const newFields = PROVIDERS[target.provider].fields(way.targetType, target);
  const recorded = oldFields.recordedIn(stored.attributes);
  const known = facts ? configOfFacts(facts) : recorded;
  const described = newFields.lookUpIn(attributes);
  const meaningOf = meaningsIn(oldFields);
  const recordedKeys: string[] = [];
  recorded.entries.forEach((entry, key) => entry && !PLACEMENT_KEYS.includes(key) && recordedKeys.push(key));
  const keysByPart = new Map<Part, string[]>();
  const keysOf = (part: Part): string[] => recordedKeys.filter((key) => ownsKey(part, key));
  const differences = new Map<string, Difference | undefined>();
  const differenceOf = (key: string): Difference | undefined =>
    remembered(differences, key, () => differenceAt(key, known, described));
  // bpg keeps in state only those settings of a clone that its HCL declares.
  const isPartial = blockIn(attributes.clone) !== undefined;

  function isLostAt(key: string, option: string | undefined): boolean {
    const old = known.entries.get(key);
    const next = described.entries.get(key);
    const lacksOption = (before: Entry, after: Entry): boolean =>
      !!option && hasOption(before, option) && !hasOption(after, option);
    // A device that is still there can only have lost the option, so most need no comparing.
    if (typeof old === 'object' && typeof next === 'object' && !lacksOption(old, next)) return false;
    const { before, after } = differenceOf(key) ?? {};
    if (before === undefined) return false;
    if (after === undefined) return true;
    if (isDrive(after) && (after.kind === 'ignored' || !fitsBus(option ?? '', key))) return false;
    return lacksOption(before, after);
  }

  /** The guest has what it described, and the new attributes do not describe that. */
  function isUndescribed(path: string): boolean {
    const { field, part, option } = meaningOf(path);
    if (!field)
      return (
        !path.includes('.') &&
        isUnset(valueAt(attributes, way.movePath([path], instance, attributes, renames) ?? [path]))
      );
    if (!part || field.role || isPartial) return false;
    if (field.key) return recordedKeys.includes(field.key) && isLostAt(field.key, option);
    return remembered(keysByPart, part, keysOf).some((key) => isLostAt(key, option));
  }
  return held.filter((path) => isInHclOnly(path) || isUndescribed(path));
}
