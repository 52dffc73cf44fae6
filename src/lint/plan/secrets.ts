import { childOf, hasMark, marksAt } from '../../terraform/marks.ts';
import type { Plan, ResourceChange } from '../../terraform/plan.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { exactDigits } from '../../util/exact-json.ts';
import { isJsonObject, type Json } from '../../util/json.ts';
import { isSecretName, MASK, mayHoldSecret, SecretSet } from '../../util/secrets.ts';

const LONGEST_SHOWN = 120;

/** Most of a guest, and nearly all of a mirror, is values that hold no text. */
function holdsNothing(value: Json | undefined): boolean {
  return !value || typeof value === 'number' || (Array.isArray(value) && value.length === 0);
}

export function addAll(secrets: SecretSet, value: Json | undefined): void {
  if (typeof value === 'string') secrets.add(exactDigits(value) ?? value);
  else if (typeof value === 'object' && value) for (const inner of Object.values(value)) addAll(secrets, inner);
}

function addMarked(secrets: SecretSet, value: Json | undefined, marks: Json | undefined): void {
  if (marks === true) addAll(secrets, value);
  else if (Array.isArray(marks)) {
    for (let index = 0; index < marks.length; index++) addMarked(secrets, childOf(value, index), marks[index]);
  } else if (isJsonObject(marks)) {
    for (const key in marks) if (!holdsNothing(marks[key])) addMarked(secrets, childOf(value, key), marks[key]);
  }
}

function addNamed(secrets: SecretSet, value: Json | undefined): void {
  if (Array.isArray(value)) for (const inner of value) addNamed(secrets, inner);
  else if (isJsonObject(value)) {
    for (const key in value) {
      const inner = value[key];
      if (holdsNothing(inner)) continue;
      if (isSecretName(key)) addAll(secrets, inner);
      else if (typeof inner === 'object') addNamed(secrets, inner);
    }
  }
}

/** Whether a path names a secret, or any of the mirrors marks it. */
export function isSecretAt(path: AttributePath, ...mirrors: Json[]): boolean {
  return (
    path.some((step) => typeof step === 'string' && isSecretName(step)) ||
    mirrors.some((mirror) => hasMark(marksAt(mirror, path)))
  );
}

/** Looks for secrets before it escapes: afterwards one could not be recognised. */
export function showValue(value: Json | undefined, secrets: Pick<SecretSet, 'isIn'>): string {
  if (Array.isArray(value)) {
    const shown = value.slice(0, 5).map((inner) => showValue(inner, secrets));
    return `[${shown.join(', ')}${value.length > shown.length ? ', …' : ''}]`;
  }
  if (isJsonObject(value)) return '{…}';
  if (typeof value !== 'string') return String(value ?? null);
  if (secrets.isIn(value) || mayHoldSecret(value)) return MASK;
  // A script or a document may hold anything.
  if (value.length > LONGEST_SHOWN || value.trim().includes('\n')) return '(long text)';
  return exactDigits(value) ?? JSON.stringify(value);
}

/**
 * The values of a plan that are marked sensitive or named like a secret, learnt change by change.
 * Terraform leaves copies of them unmarked, in other resources too.
 */
export class PlanSecrets extends SecretSet {
  private readonly cleared = new Set<string>();

  constructor({ variables, configuration }: Plan) {
    super();
    addNamed(this, variables);
    for (const name in variables) {
      if (valueAt(configuration, ['root_module', 'variables', name, 'sensitive'])) addAll(this, variables[name]);
    }
  }

  learn({ before, after, beforeSensitive, afterSensitive }: ResourceChange): void {
    addMarked(this, before, beforeSensitive);
    addMarked(this, after, afterSensitive);
    addNamed(this, before);
    addNamed(this, after);
  }

  override isIn(text: string): boolean {
    const found = super.isIn(text);
    if (!found) this.cleared.add(text);
    return found;
  }

  /** Whether a value passed as harmless before a later change proved it secret. */
  clearedTooSoon(): boolean {
    return [...this.cleared].some((text) => super.isIn(text));
  }
}
