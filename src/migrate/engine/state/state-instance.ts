import { attributeOf, attributesOf, blocksOf, typeOf } from '../../../hcl/edit/body.ts';
import { namesIn } from '../../../providers/fields.ts';
import type { Release } from '../../../providers/releases.ts';
import type { BlockSchema } from '../../../providers/schema.ts';
import { isFrom } from '../../../providers/span.ts';
import { formatPath, valueAt, type AttributePath } from '../../../util/attribute-path.ts';
import { objectsIn, type JsonObject } from '../../../util/json.ts';
import { missingFacts } from '../checks/missing-facts.ts';
import { oncePer } from '../../../util/memo.ts';
import { checkNextUpdate } from '../checks/next-update.ts';
import { conform, attributesNotInSchema, isEquivalent } from './conform.ts';
import { checkFacts, type Routed } from '../instances.ts';
import { remarkOf, warningOf, type Remarks } from '../report.ts';
import type { ReadBackContext, Reporter, ResourceRoute, Step } from '../route.ts';
import type { Site } from '../site.ts';
import { lostValues } from './lost-values.ts';

export interface MigratedInstance {
  attributes: JsonObject;
  sensitivePaths: AttributePath[];
  changed: boolean;
  /** The steps that changed what is stored. */
  steps: Step[];
  restarts: boolean;
}

function sensitiveIn(site: Site, path: AttributePath, schema: BlockSchema): AttributePath[] {
  const own = attributesOf(site.body).filter(({ name, text }) => schema.attributes.has(name) && site.isSensitive(text));
  const nested = [...new Set(blocksOf(site.body).map(typeOf))].flatMap((type) => {
    const inner = schema.blocks.get(type);
    // Terraform marks a set as a whole.
    const paths =
      inner && site.children(type)?.flatMap((child) => sensitiveIn(child, [...path, type, child.position], inner));
    return inner?.nesting === 'set' && paths?.length ? [[...path, type]] : (paths ?? []);
  });
  return [...own.map(({ name }) => [...path, name]), ...nested];
}

/** A mark that the HCL no longer gives would plan an update. */
function isPlainLiteral(
  site: Site | undefined,
  schema: BlockSchema | undefined,
  [name, index, ...rest]: AttributePath,
): boolean {
  if (!site || !schema || typeof name !== 'string') return false;
  if (typeof index === 'number' && schema.blocks.has(name))
    return isPlainLiteral(site.children(name)?.[index], schema.blocks.get(name), rest);
  return (
    schema.attributes.get(name)?.sensitive === false &&
    (attributeOf(site.body, name)?.expression.kind ?? 'literal') === 'literal'
  );
}

export function sensitivePathsOf(
  { instance, way }: Pick<Routed, 'instance'> & { way: Pick<Routed['way'], 'movePath'> },
  attributes: JsonObject,
  { declared, schema, renames }: Pick<ReadBackContext, 'declared' | 'schema' | 'renames'>,
): AttributePath[] {
  const moved = instance.stored.sensitivePaths
    .map((path) => way.movePath(path, instance, attributes, renames))
    .filter((path) => path !== undefined)
    .filter((path) => valueAt(attributes, path) !== undefined && !isPlainLiteral(declared, schema, path));
  const all = [...moved, ...(declared ? sensitiveIn(declared, [], schema) : [])];
  return [...new Map(all.map((path) => [formatPath(path), path])).values()];
}

/** Whether the value at a path such as `disk.aio` is another, in any of the blocks on the way. */
function differsAt(
  old: JsonObject | undefined,
  now: JsonObject | undefined,
  names: readonly string[],
  depth = 0,
): boolean {
  const name = names[depth] ?? '';
  if (depth === names.length - 1) return !isEquivalent(old?.[name] ?? null, now?.[name] ?? null);
  const before = objectsIn(old?.[name]);
  const after = objectsIn(now?.[name]);
  return (before.length > after.length ? before : after).some((_, at) =>
    differsAt(before[at], after[at], names, depth + 1),
  );
}

/** What the steps that a target needs say of the old attributes. */
interface Claims {
  steps: Step[];
  converted: string[];
  /** By path: why it is dropped, if a step says so. A path that is only converted has no reason. */
  reasons: Map<string, string | undefined>;
  /** For each step, the paths that it converts or drops. */
  paths: (readonly string[])[][];
}

const claimsOf = oncePer((way: ResourceRoute) =>
  oncePer((target: Release): Claims => {
    const steps = way.steps.filter(({ since }) => !since || isFrom(target, since));
    const converted = steps.flatMap(({ converts = [] }) => converts);
    // Of two steps that drop a path, the first gives the reason.
    const dropped = new Map(steps.toReversed().flatMap(({ drops = {} }) => Object.entries(drops)));
    const reasons = new Map<string, string | undefined>(converted.map((path) => [path, undefined]));
    for (const [path, reason] of dropped) if (reason) reasons.set(path, reason);
    const paths = steps.map(({ converts = [], drops = {} }) => [...converts, ...Object.keys(drops)].map(namesIn));
    return { steps, converted, reasons, paths };
  }),
);

/** Every old value is carried, converted or dropped for a reason. One that is none of these stops the migration. */
function accountFor(
  { instance }: Routed,
  { reasons }: Claims,
  schema: BlockSchema,
  reportFor: (rule: string) => Reporter,
): void {
  const notInSchema = new Set(attributesNotInSchema(schema, instance.stored.attributes));
  const dropped: string[] = [];
  for (const path of notInSchema) {
    const reason = reasons.get(path);
    if (reason) dropped.push(`${path} (${reason})`);
    else if (!reasons.has(path)) {
      reportFor('core/unknown-attribute').block({
        path,
        message: `The state holds ${path}, which tfpx does not know and the target has no place for.`,
        help: 'If it was added by hand and is not needed, delete it from the state.',
      });
    }
  }
  if (dropped.length === 0) return;
  reportFor('core/dropped-attributes').note({
    message: `Dropped from the state: ${dropped.join('; ')}.`,
    help: 'The backup keeps their values.',
  });
}

/** Migrates one object of the state. `latest` has the last result for each schema, whose blocks it may share. */
export function migrateInstance(
  routed: Routed,
  context: ReadBackContext,
  remarks: Remarks,
  latest = new Map<BlockSchema, JsonObject>(),
): MigratedInstance {
  const { instance, way, resource } = routed;
  const { schema, target } = context;
  const old = instance.stored.attributes;
  const reportFor = (rule: string): Reporter => ({
    note: (message) => void remarks.notes.push(remarkOf(rule, message, instance)),
    warn: (message) => void remarks.notes.push(warningOf(rule, message, instance)),
    block: (message) => void remarks.blockers.push(remarkOf(rule, message, instance)),
  });
  const claims = claimsOf(way)(target);
  const { steps, converted, paths } = claims;
  checkFacts(instance, reportFor('core/guest-facts'));
  if (instance.stored.imported && instance.recorded && !instance.facts) {
    const why = 'It was imported, so its state lacks a part of it, and the next plan may restart or replace it.';
    reportFor('core/guest-facts').block(missingFacts(instance, why));
  }
  accountFor(routed, claims, schema, reportFor);
  for (const step of steps) step.check?.(instance, reportFor(step.id), context);

  const notANumber = (name: string): void =>
    reportFor('core/guest-facts').block({
      message: `The guest's value for ${name} is not a number.`,
      help: instance.facts ? 'Collect new guest facts, and do not edit them.' : 'Correct it in the state.',
    });
  const read = conform(schema, way.readBack(instance, context), notANumber, latest.get(schema));
  latest.set(schema, read);
  const changed = way.targetType !== resource.type || !isEquivalent(old, read);
  const attributes = changed ? read : old;
  for (const path of changed ? lostValues(routed, converted, attributes, context) : []) {
    reportFor('core/lost-value').block({
      path,
      message: `The value of ${path} would be lost: a step converts it, but the new state does not have it.`,
      help: 'This is a fault in tfpx: please report it. To go on without the value, remove it from the guest.',
    });
  }
  const touches = (names: readonly string[]): boolean => differsAt(old, attributes, names);
  return {
    attributes,
    sensitivePaths: changed ? sensitivePathsOf(routed, attributes, context) : instance.stored.sensitivePaths,
    changed,
    steps: changed ? steps.filter((_, at) => paths[at]?.some(touches)) : [],
    restarts: checkNextUpdate(routed, attributes, context, reportFor),
  };
}
