import { exactDigits } from './exact-json.ts';
import { goJsonString } from './go-string.ts';
import { isJsonObject, type Json } from './json.ts';
import { oncePerValue } from './memo.ts';
import { type Span, splice, textOf } from './span.ts';

export const MASK = '(sensitive value)';

const SECRET_NAME =
  /passw|passphrase|secret|token|credential|(?:^|[_-]|ssh|private|api|auth|access)keys?(?:$|_pem|_openssh)|(?:^|[_-])(?:pass|pwd?|psk|otp|ticket|authorization|conn_str|connection_string)$/i;

/** Whether an attribute or variable is named like a password, a key or a token. Providers forget to mark some. */
export const isSecretName = oncePerValue((name: string) => SECRET_NAME.test(name));

/** Most of a guest, and nearly all of a mirror, is values that hold no text. */
export function holdsNothing(value: Json | undefined): boolean {
  return !value || typeof value === 'number' || (Array.isArray(value) && value.length === 0);
}

/** Puts one mask in the place of stretches that touch or overlap. `maskOf` is given the text that it replaces. */
export function maskStretches(
  text: string,
  stretches: readonly Span[],
  maskOf: (secret: string) => string = () => MASK,
): string {
  const merged: Span[] = [];
  for (const { start, end } of stretches.toSorted((one, other) => one.start - other.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return splice(
    text,
    merged.map((span) => ({ ...span, text: maskOf(textOf(span, text)) })),
  );
}

/** Anything shorter would match ordinary words and numbers, so it is only recognised as a whole value. */
const SHORTEST_SOUGHT = 6;
/** From this length a text is no ordinary word, and no chance match. */
export const DISTINCT_LENGTH = 12;
/** Tells a guest from an object that someone wrote out. */
const FEWEST_ATTRIBUTES = 20;
const HASH_BITS = 3 * SHORTEST_SOUGHT;

/** A hash of the last `SHORTEST_SOUGHT` characters: earlier ones have been shifted out. */
const roll = (hash: number, code: number): number => ((hash << 3) ^ code) & ((1 << HASH_BITS) - 1);

/** Terraform wraps a message at any space, and may start each line with a bar. */
const GAP = /[\s│]{2,}|[^\S ]|│/g;

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** The ways in which Terraform, a provider or HCL may write a value. */
function spellingsOf(secret: string): string[] {
  // A short one is still known where a message quotes it.
  if (secret.length < SHORTEST_SOUGHT) return /^(true|false|null|none)$/i.test(secret) ? [] : [`"${secret}"`];
  const bytes = Buffer.from(secret);
  const spellings = [secret, bytes.toString('base64').replace(/=+$/, '')];
  if (/^[\w.-]+$/.test(secret)) return spellings;
  const quoted = escaped(secret);
  const inUrl = encodeURIComponent(bytes.toString());
  const lines = secret.split('\n').map((line) => line.trim());
  return [
    ...spellings,
    ...[quoted, escaped(quoted), quoted.replace(/([$%])\{/g, '$1$1{')],
    goJsonString(secret).slice(1, -1),
    ...[inUrl, new URLSearchParams([['', secret]]).toString().slice(1)],
    ...lines.filter((line) => line.length >= DISTINCT_LENGTH),
  ];
}

/** Secret values, and a search for them whose time does not grow with their number. */
export class SecretSet {
  private readonly values = new Set<string>();
  private readonly spellings = new Set<string>();
  /** The lengths of the spellings, by the hash of how they start. */
  private readonly lengths = new Map<number, Set<number>>();
  private readonly starts = new Uint8Array(1 << HASH_BITS);

  /** Returns whether it is new. */
  add(secret: string): boolean {
    const value = secret.trim();
    if (value === '' || this.values.has(value)) return false;
    this.values.add(value);
    for (const written of new Set(spellingsOf(value))) {
      const spelling = written.replace(GAP, ' ');
      if (spelling.length < SHORTEST_SOUGHT) continue;
      let hash = 0;
      for (let index = 0; index < SHORTEST_SOUGHT; index++) hash = roll(hash, spelling.charCodeAt(index));
      this.spellings.add(spelling);
      this.starts[hash] = 1;
      this.lengths.set(hash, (this.lengths.get(hash) ?? new Set<number>()).add(spelling.length));
    }
    return true;
  }

  /** Adds every text in a value, and every number that is long enough to be a PIN. */
  addAll(value: Json | undefined): void {
    if (typeof value === 'string') this.add(exactDigits(value) ?? value);
    else if (typeof value === 'number' && String(value).length >= SHORTEST_SOUGHT) this.add(String(value));
    else if (typeof value === 'object' && value) for (const inner of Object.values(value)) this.addAll(inner);
  }

  /** An output that holds a whole resource must be sensitive for the sake of its password. Its other values are no secrets. */
  addComputed(value: Json | undefined): void {
    if (typeof value !== 'object' || value === null) this.addAll(value);
    else if ('id' in value && Object.keys(value).length >= FEWEST_ATTRIBUTES) this.addNamed(value);
    else for (const inner of Object.values(value)) this.addComputed(inner);
  }

  /** Adds what stands under a secret's name, at any depth. */
  addNamed(value: Json | undefined): void {
    if (Array.isArray(value)) for (const inner of value) this.addNamed(inner);
    else if (isJsonObject(value)) {
      for (const key in value) {
        const inner = value[key];
        if (holdsNothing(inner)) continue;
        if (isSecretName(key)) this.addAll(inner);
        else if (typeof inner === 'object') this.addNamed(inner);
      }
    }
  }

  isIn(text: string): boolean {
    return this.find(text).length > 0 || this.values.has(text.trim());
  }

  /** Every place of a secret, however the text is wrapped. */
  find(text: string): Span[] {
    if (this.lengths.size === 0) return [];
    const flat = text.replace(GAP, ' ');
    const found: Span[] = [];
    for (let index = 0, hash = 0; index < flat.length; index++) {
      hash = roll(hash, flat.charCodeAt(index));
      const start = index + 1 - SHORTEST_SOUGHT;
      if (this.starts[hash] === 0 || start < 0) continue;
      for (const length of this.lengths.get(hash) ?? []) {
        const end = start + length;
        if (end <= flat.length && this.spellings.has(flat.slice(start, end))) found.push({ start, end });
      }
    }
    if (found.length === 0 || flat.length === text.length) return found;
    const offsets = Array.from(text.matchAll(/[\s│]+|[^]/g), ({ index }) => index);
    return found.map(({ start, end }) => ({ start: offsets[start] ?? 0, end: offsets[end] ?? text.length }));
  }
}
