export const MASK = '(sensitive value)';

const SECRET_NAME = /passw|passphrase|secret|token|credential|(?:^|_|ssh|private|api)keys?(?:$|_pem|_openssh)/i;
const secretNames = new Map<string, boolean>();

/** Whether an attribute or variable is named like a password, a key or a token. Providers forget to mark some. */
export function isSecretName(name: string): boolean {
  let secret = secretNames.get(name);
  if (secret === undefined) secretNames.set(name, (secret = SECRET_NAME.test(name)));
  return secret;
}

/** Whether a value looks like `password=...`, a URL with a login, or a private key. */
export function mayHoldSecret(value: string): boolean {
  return /(?:passw(?:or)?d|secret|token|key)["']? ?[:=]|:\/\/[^/@]{1,200}@|PRIVATE KEY/i.test(value);
}

/** Anything shorter would match ordinary words and numbers, so it is only recognised as a whole value. */
const SHORTEST_SOUGHT = 6;
const HASH_BITS = 3 * SHORTEST_SOUGHT;

/** A hash of the last `SHORTEST_SOUGHT` characters: earlier ones have been shifted out. */
const roll = (hash: number, code: number): number => ((hash << 3) ^ code) & ((1 << HASH_BITS) - 1);

/** Secret values, and a search for them whose time does not grow with their number. */
export class SecretSet {
  private readonly values = new Set<string>();
  /** The lengths of the secrets, by the hash of how they start. */
  private readonly lengths = new Map<number, Set<number>>();
  private readonly starts = new Uint8Array(1 << HASH_BITS);

  add(secret: string): void {
    const value = secret.trim();
    if (value === '' || this.values.has(value)) return;
    this.values.add(value);
    if (value.length < SHORTEST_SOUGHT) return;
    let hash = 0;
    for (let index = 0; index < SHORTEST_SOUGHT; index++) hash = roll(hash, value.charCodeAt(index));
    this.starts[hash] = 1;
    this.lengths.set(hash, (this.lengths.get(hash) ?? new Set<number>()).add(value.length));
  }

  isIn(text: string): boolean {
    return this.values.has(text.trim()) || this.mask(text) !== text;
  }

  mask(text: string): string {
    if (this.lengths.size === 0) return text;
    let masked = '';
    let copied = 0;
    for (let index = 0, hash = 0; index < text.length; index++) {
      hash = roll(hash, text.charCodeAt(index));
      const start = index + 1 - SHORTEST_SOUGHT;
      if (this.starts[hash] === 0 || start < 0) continue;
      for (const length of this.lengths.get(hash) ?? []) {
        if (start + length <= copied || !this.values.has(text.slice(start, start + length))) continue;
        if (start >= copied) masked += text.slice(copied, start) + MASK;
        copied = start + length;
      }
    }
    return masked + text.slice(copied);
  }
}
