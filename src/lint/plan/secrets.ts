import { hasMark, marksAt } from '../../terraform/marks.ts';
import type { Plan, ResourceChange } from '../../terraform/plan.ts';
import { type AttributePath, childOf, valueAt } from '../../util/attribute-path.ts';
import { exactDigits } from '../../util/exact-json.ts';
import { isJsonObject, type Json } from '../../util/json.ts';
import { remembered } from '../../util/memo.ts';
import { mayHoldSecret } from '../../util/secret-shapes.ts';
import { holdsNothing, isSecretName, MASK, type SecretSet } from '../../util/secrets.ts';

const LONGEST_SHOWN = 120;

function addMarked(secrets: SecretSet, value: Json | undefined, marks: Json | undefined): void {
  if (marks === true) secrets.addAll(value);
  else if (Array.isArray(marks)) {
    for (let index = 0; index < marks.length; index++) addMarked(secrets, childOf(value, index), marks[index]);
  } else if (isJsonObject(marks)) {
    for (const key in marks) if (!holdsNothing(marks[key])) addMarked(secrets, childOf(value, key), marks[key]);
  }
}

/** Whether a path names a secret, or any of the mirrors marks it. A switch such as `pre_enrolled_keys` is none by name. */
export function isSecretAt(path: AttributePath, value: Json | undefined, ...mirrors: Json[]): boolean {
  return (
    (typeof value !== 'boolean' && path.some((step) => typeof step === 'string' && isSecretName(step))) ||
    mirrors.some((mirror) => hasMark(marksAt(mirror, path)))
  );
}

export const NOT_YET_KNOWN = '(known after apply)';
const LONG_TEXT = '(long text)';

/** A value as a report may hold it. A script or a document may hold anything, and so may the keys of a map. */
export function reportedValue(value: Json | undefined, secrets: Pick<SecretSet, 'isIn'>): Json {
  if (Array.isArray(value)) return value.map((inner) => reportedValue(inner, secrets));
  if (isJsonObject(value)) return Object.keys(value).length > 0 ? '{…}' : {};
  if (typeof value !== 'string' || value === '') return value ?? null;
  if (secrets.isIn(value) || mayHoldSecret(value)) return MASK;
  return value.length > LONGEST_SHOWN || value.trim().includes('\n') ? LONG_TEXT : value;
}

/** The same as a message spells it. Secrets are sought before it is escaped: afterwards one could not be recognised. */
export function showValue(value: Json | undefined, secrets: Pick<SecretSet, 'isIn'>): string {
  return formatValue(reportedValue(value, secrets));
}

/** Spells what `reportedValue` gave. */
export function formatValue(value: Json): string {
  if (Array.isArray(value)) return `[${value.slice(0, 5).map(formatValue).join(', ')}${value.length > 5 ? ', …' : ''}]`;
  if (typeof value !== 'string') return JSON.stringify(value);
  return [MASK, LONG_TEXT, '{…}', NOT_YET_KNOWN].includes(value)
    ? value
    : (exactDigits(value) ?? JSON.stringify(value));
}

/** What `PlanSecrets` said of a text. */
export interface Answer {
  question: 'shown' | 'isIn';
  text: string;
  answer: Json;
}

/**
 * The values of a plan that are marked sensitive or named like a secret, learnt change by change.
 * Terraform leaves copies of them unmarked, in other resources too.
 */
export class PlanSecrets {
  private readonly cleared = new Set<string>();
  private readonly texts = new Map<string, Json>();
  private answers: Answer[] | undefined = undefined;
  /** For `shown`, whose own answer is the one to note. */
  private readonly unnoted = { isIn: (text: string): boolean => this.holds(text) };
  /** A plan file from an old release lacks the marks of the provider's schema. Those of Proxmox's go by name. */
  private readonly mayLackMarks: boolean;

  /** What it learns goes into `secrets`, those of the whole run. */
  constructor(
    { form, variables, configuration }: Plan,
    private readonly secrets: SecretSet,
  ) {
    this.mayLackMarks = form === 'binary';
    secrets.addNamed(variables);
    for (const name in variables) {
      if (valueAt(configuration, ['root_module', 'variables', name, 'sensitive'])) secrets.addAll(variables[name]);
    }
    const providers = valueAt(configuration, ['provider_config']);
    for (const provider of Object.values(isJsonObject(providers) ? providers : {})) {
      const written = valueAt(provider, ['expressions']);
      for (const name in isJsonObject(written) ? written : {}) {
        secrets.addNamed({ [name]: valueAt(written, [name, 'constant_value']) });
      }
    }
  }

  learn({ before, after, beforeSensitive, afterSensitive }: ResourceChange): void {
    addMarked(this.secrets, before, beforeSensitive);
    addMarked(this.secrets, after, afterSensitive);
    this.secrets.addNamed(before);
    this.secrets.addNamed(after);
  }

  /** The value at a path as a report may hold it. A `foreign` resource is not one of a Proxmox provider. */
  shownAt(path: AttributePath, value: Json, foreign: boolean, ...mirrors: Json[]): Json {
    if (value === null) return null;
    const isHidden = isSecretAt(path, value, ...mirrors) || (this.mayLackMarks && foreign && typeof value === 'string');
    return isHidden ? MASK : this.shown(value);
  }

  /** `reportedValue`, once for each text. */
  shown(value: Json): Json {
    if (Array.isArray(value)) return value.map((inner) => this.shown(inner));
    if (typeof value !== 'string') return reportedValue(value, this);
    const answer = remembered(this.texts, value, () => reportedValue(value, this.unnoted));
    this.answers?.push({ question: 'shown', text: value, answer });
    return answer;
  }

  isIn(text: string): boolean {
    const answer = this.holds(text);
    this.answers?.push({ question: 'isIn', text, answer });
    return answer;
  }

  /** The result of `run`, and all that it was told here. */
  noting<Result>(run: () => Result): { result: Result; answers: Answer[] } {
    const answers = (this.answers = []);
    const result = run();
    this.answers = undefined;
    return { result, answers };
  }

  private holds(text: string): boolean {
    const found = this.secrets.isIn(text);
    if (!found) this.cleared.add(text);
    return found;
  }

  /** Whether a value passed as harmless before a later change proved it secret. Later answers are up to date. */
  clearedTooSoon(): boolean {
    this.texts.clear();
    return [...this.cleared].some((text) => this.secrets.isIn(text));
  }
}
