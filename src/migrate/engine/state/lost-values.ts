import { namesIn, ownsKey } from '../../../providers/fields.ts';
import { PROVIDERS } from '../../../providers/index.ts';
import { fitsBus } from '../../../providers/telmate/device-fields.ts';
import { PLACEMENT_KEYS, type Entry, isDrive } from '../../../pve/config.ts';
import { type Difference, differenceAt } from '../../../pve/diff.ts';
import { configOfFacts } from '../../../pve/facts.ts';
import { parseOptions } from '../../../pve/options.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { blockIn, objectsIn, type JsonObject } from '../../../util/json.ts';
import { remembered } from '../../../util/memo.ts';
import { firstPathIn } from '../config/references/renames.ts';
import type { Routed } from '../instances.ts';
import type { ReadBackContext } from '../route.ts';
import { isUnset } from './conform.ts';

function holdsValue(values: JsonObject, names: readonly string[], depth = 0): boolean {
  const value = values[names[depth] ?? ''];
  return depth === names.length - 1
    ? !isUnset(value)
    : objectsIn(value).some((block) => holdsValue(block, names, depth + 1));
}

const hasOption = (entry: Entry, option: string): boolean =>
  option in (typeof entry === 'string' ? parseOptions(entry) : entry.options);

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
    const place = firstPathIn(renames?.get(path)?.read);
    if (!place || !declared || valueAt(attributes, place) !== null || context.ignores(place)) return false;
    return !isUnset(valueAt(declared.values([String(place[0])]), place));
  }
  if (!guest) return held.filter(isInHclOnly);

  const oldFields = PROVIDERS[source.provider].fields(resource.type, source);
  const newFields = PROVIDERS[target.provider].fields(way.targetType, target);
  const recorded = oldFields.recordedIn(stored.attributes);
  const [known, described] = [facts ? configOfFacts(facts) : recorded, newFields.read(attributes, 'stored')];
  const recordedKeys = [...recorded.entries.keys()].filter(
    (key) => recorded.entries.get(key) && !PLACEMENT_KEYS.includes(key),
  );
  const differences = new Map<string, Difference | undefined>();
  const differenceOf = (key: string): Difference | undefined =>
    remembered(differences, key, () => differenceAt(key, known, described));
  // bpg keeps in state only those settings of a clone that its HCL declares.
  const isPartial = blockIn(attributes.clone) !== undefined;

  /** The guest has what it described, and the new attributes do not describe that. */
  function isUndescribed(path: string): boolean {
    const field = oldFields.at(path) ?? oldFields.firstIn(path);
    const [top = ''] = namesIn(path);
    const [part] = oldFields.partsOf(top);
    if (!field)
      return (
        !path.includes('.') &&
        isUnset(valueAt(attributes, way.movePath([path], instance, attributes, renames) ?? [path]))
      );
    if (!part || field.role || isPartial) return false;
    const { option } = oldFields.at(path) ?? {};
    return recordedKeys.some((key) => {
      if (!(field.key ? field.key === key : ownsKey(part, key))) return false;
      const { before, after } = differenceOf(key) ?? {};
      if (before === undefined) return false;
      if (after === undefined) return true;
      if (isDrive(after) && (after.kind === 'ignored' || !fitsBus(option ?? '', key))) return false;
      return !!option && hasOption(before, option) && !hasOption(after, option);
    });
  }
  return held.filter((path) => isInHclOnly(path) || isUndescribed(path));
}
