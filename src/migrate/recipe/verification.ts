// Terraform discards what a schema has no place for, and a provider's own upgrade may overwrite what a step wrote.
// An empty plan shows neither.
import { isDeepStrictEqual } from 'node:util';
import { formatAddress } from '../../hcl/address.ts';
import type { State, StateInstance } from '../../terraform/state/state.ts';
import { dottedPath, valueAt } from '../../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject, objectsIn } from '../../util/json.ts';
import { remembered } from '../../util/memo.ts';
import type { SecretSet } from '../../util/secrets.ts';
import { didYouMean } from '../../util/suggest.ts';
import { type Remark, remarkOf, warningOf, withoutRepeats } from '../engine/report.ts';
import { type RecipeObject, sourceOfState } from './edit-state.ts';
import { isEmpty, movedBy, namesOf, valuesAt } from './paths.ts';
import { isSame } from './provider-source.ts';
import type { Recipe } from './recipe.ts';
import { missingName, misfits, schemaOf, type TypeSchema } from './schema.ts';

const SCHEMA_RULE = 'recipe/schema';
const LOST_RULE = 'recipe/lost-value';

export const NOT_CHECKED = warningOf(SCHEMA_RULE, {
  message:
    "The state was not checked against the provider's schema. Terraform discards a value that has no place there, and no plan shows that.",
  help: 'tfpx upgrade checks it, unless you give --no-verify.',
});

const leavesOf = (value: Json | undefined): string[] =>
  isEmpty(value)
    ? []
    : typeof value === 'object' && value
      ? Object.values(value).flatMap(leavesOf)
      : [JSON.stringify(value).replace(/^"|"$/g, '')];

/** Whether `read` has every value that `written` has. A set has any order, and "1" is 1. */
function holds(read: Json | undefined, written: Json | undefined): boolean {
  if (isEmpty(written)) return true;
  if (Array.isArray(written))
    return Array.isArray(read) && written.every((item) => isEmpty(item) || read.some((other) => holds(other, item)));
  if (isJsonObject(written))
    return Object.entries(written).every(([name, inner]) => holds(valueAt(read, [name]), inner));
  // The plugin SDK does not tell a zero from what is not set.
  return (read === null && !written) || (typeof read !== 'object' && leavesOf(read)[0] === leavesOf(written)[0]);
}

/** One migrated state beside the schema of the recipe's target. */
export class SchemaCheck {
  readonly #provider: ReturnType<typeof schemaOf>;
  readonly #types = new Map<string, TypeSchema | undefined>();
  /** Every object of the target, whether the recipe names its type or not. */
  readonly #stored: StateInstance[];

  constructor(
    private readonly recipe: Recipe,
    schemas: string,
    migrated: State,
    private readonly objects: RecipeObject[],
  ) {
    this.#provider = schemaOf(schemas, recipe.to);
    this.#stored = migrated.resources
      .filter(({ mode, provider }) => mode === 'managed' && isSame(sourceOfState(provider), recipe.to))
      .flatMap(({ instances }) => instances);
  }

  #schemaOf(type: string): TypeSchema | undefined {
    return remembered(this.#types, type, () => this.#provider?.get(type));
  }

  /** Tells `secrets` what the schema calls sensitive, and lets a preview show the rest. */
  sortSecrets(secrets: SecretSet): void {
    for (const { address, attributes } of this.#stored)
      for (const name of this.#schemaOf(address.type)?.sensitive ?? []) secrets.addAll(attributes[name]);
    for (const object of this.objects) {
      const [schema, { hides }] = [this.#schemaOf(object.way.type), object];
      object.hides = (value, path) => {
        const [name = ''] = /^[\w-]+/.exec(path) ?? [];
        const now = namesOf(movedBy(object.way.steps, [name]) ?? []);
        const isOpen =
          schema &&
          now[0] !== undefined &&
          !missingName(schema.type, now) &&
          !schema.sensitive.has(now[0]) &&
          !schema.sensitive.has(name);
        return !isOpen && hides?.(value, path) === true;
      };
    }
  }

  /** What the recipe names, and the target does not have. */
  ofRecipe(): Remark[] {
    const { recipe } = this;
    const types = this.#provider?.types;
    if (!types) return [];
    return [...recipe.resources.values()].flatMap(({ type, schemaVersion = 0, steps, location }) => {
      const refuse = (message: string, at = location): Remark =>
        remarkOf(SCHEMA_RULE, { message, help: 'Correct the recipe.' }, { location: at });
      const schema = this.#schemaOf(type);
      if (!schema) return refuse(`${recipe.to.written} has no resource type ${type}.${didYouMean(type, types)}`);
      if (schemaVersion > schema.version)
        return refuse(`The schema of ${type} has version ${schema.version}, and the recipe says ${schemaVersion}.`);
      return steps.flatMap((step, at) => {
        // A step for the state alone may be for the provider's own upgrade, which reads an older schema.
        const names = step.inHcl ? namesOf(movedBy(steps.slice(at), step.path) ?? []) : [];
        const missing = missingName(schema.type, names);
        return missing
          ? refuse(`${type} has no ${names.join('.')}.${didYouMean(missing.name, missing.known)}`, step.location)
          : [];
      });
    });
  }

  #lost({ address }: StateInstance, path: string): Remark {
    const [, way] = [...this.recipe.resources].find(([, { type }]) => type === address.type) ?? [];
    const message = `The state has a value for ${path}, and the new ${address.type} has no place for it. Terraform would discard it without a word.`;
    const help = `Rename it in the recipe, or give it up with { "drop": "${path}" }.`;
    return remarkOf(LOST_RULE, { message, help, path }, { address: formatAddress(address), location: way?.location });
  }

  /** The objects that Terraform reads with this schema as they are. An older one goes through the provider first. */
  ofState(): Remark[] {
    const remarks = this.#stored.flatMap((stored) => {
      const schema = this.#schemaOf(stored.address.type);
      if (schema?.version !== stored.schemaVersion) return [];
      return misfits(stored.attributes, schema.type).map(({ path, wanted }) => {
        if (wanted === undefined) return this.#lost(stored, dottedPath(path));
        const message = `The state's value of ${dottedPath(path)} is not of the new type, ${JSON.stringify(Array.isArray(wanted) ? wanted[0] : wanted)}.`;
        const help = 'Convert it in the recipe, with retype, change, toAttribute or toBlock.';
        return remarkOf(
          SCHEMA_RULE,
          { message, help, path: dottedPath(path) },
          { address: formatAddress(stored.address) },
        );
      });
    });
    return withoutRepeats(remarks);
  }

  /** Compares the state with what the provider made of it, which a plan has as each object's `before`. */
  ofPlan(plan: JsonObject): Remark[] {
    const current = objectsIn(plan.resource_changes).filter(({ deposed }) => !deposed);
    const read = new Map(current.map((change) => [change.address, valueAt(change, ['change', 'before'])]));
    const lost = this.#stored.flatMap((stored) => {
      const [schema, now] = [this.#schemaOf(stored.address.type), read.get(formatAddress(stored.address))];
      if (!schema || schema.version === stored.schemaVersion || stored.deposed || !isJsonObject(now)) return [];
      // The provider's own upgrade may have found it another place.
      const moved = Object.entries(now).flatMap(([name, value]) =>
        isDeepStrictEqual(value, stored.attributes[name]) ? [] : leavesOf(value),
      );
      return misfits(stored.attributes, schema.type)
        .filter(({ wanted, value }) => wanted === undefined && !leavesOf(value).every((leaf) => moved.includes(leaf)))
        .map(({ path }) => this.#lost(stored, dottedPath(path)));
    });
    const overwritten = this.objects.flatMap(({ instance: { stored, address }, way, steps, values }) => {
      const now = stored.deposed ? undefined : read.get(formatAddress({ ...stored.address, type: way.type }));
      return steps.flatMap((step) => {
        const names = namesOf(movedBy(way.steps.slice(way.steps.indexOf(step)), step.path) ?? []);
        const isInSchema = names.length > 0 && !missingName(this.#schemaOf(way.type)?.type, names);
        if (!isJsonObject(now) || !isInSchema || holds(valuesAt(now, names), valuesAt(values, names))) return [];
        const message = `Once the provider has read it, ${names.join('.')} does not have the value that the recipe gave it.`;
        const help =
          'If the provider upgrades the state from an older schema, give the type a "schemaVersion", or the rename "keepOld": true. If the value changed outside Terraform, run `terraform apply -refresh-only` first.';
        return remarkOf(LOST_RULE, { message, help, path: names.join('.') }, { address, location: step.location });
      });
    });
    return withoutRepeats([...lost, ...overwritten]);
  }
}
