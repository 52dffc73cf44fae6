import { childOf, hasMark, marksAt } from '../../terraform/marks.ts';
import type { Plan } from '../../terraform/plan.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { exactDigits } from '../../util/exact-json.ts';
import { isJsonObject, type Json } from '../../util/json.ts';
import { isSecretName, MASK, mayHoldSecret, SecretSet } from '../../util/secrets.ts';

const LONGEST_SHOWN = 120;

export function addAll(secrets: SecretSet, value: Json | undefined): void {
  if (typeof value === 'string') secrets.add(exactDigits(value) ?? value);
  else if (typeof value === 'object' && value) for (const inner of Object.values(value)) addAll(secrets, inner);
}

function addMarked(secrets: SecretSet, value: Json | undefined, marks: Json | undefined): void {
  if (marks === true) addAll(secrets, value);
  else if (Array.isArray(marks)) marks.forEach((inner, index) => addMarked(secrets, childOf(value, index), inner));
  else if (isJsonObject(marks)) for (const key in marks) addMarked(secrets, childOf(value, key), marks[key]);
}

function addNamed(secrets: SecretSet, value: Json | undefined): void {
  if (Array.isArray(value)) for (const inner of value) addNamed(secrets, inner);
  else if (isJsonObject(value)) {
    for (const key in value) {
      const inner = value[key];
      if (!inner || typeof inner === 'number' || inner === true) continue;
      if (isSecretName(key)) addAll(secrets, inner);
      else if (typeof inner === 'object') addNamed(secrets, inner);
    }
  }
}

/** Every value of a plan that is marked sensitive or named like a secret. Terraform leaves copies of them unmarked. */
export function secretsOf({ changes, variables, configuration }: Plan): SecretSet {
  const secrets = new SecretSet();
  for (const { before, after, beforeSensitive, afterSensitive } of changes) {
    addMarked(secrets, before, beforeSensitive);
    addMarked(secrets, after, afterSensitive);
    addNamed(secrets, before);
    addNamed(secrets, after);
  }
  addNamed(secrets, variables);
  for (const name in variables) {
    if (valueAt(configuration, ['root_module', 'variables', name, 'sensitive'])) addAll(secrets, variables[name]);
  }
  return secrets;
}

/** Whether a path names a secret, or any of the mirrors marks it. */
export function isSecretAt(path: AttributePath, ...mirrors: Json[]): boolean {
  return (
    path.some((step) => typeof step === 'string' && isSecretName(step)) ||
    mirrors.some((mirror) => hasMark(marksAt(mirror, path)))
  );
}

/** Masks before it escapes: afterwards a secret could not be recognised. */
export function showValue(value: Json | undefined, secrets: SecretSet): string {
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
