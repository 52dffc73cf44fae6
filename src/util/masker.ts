import { AsyncLocalStorage } from 'node:async_hooks';
import { remembered } from './memo.ts';
import { shapedSecrets } from './secret-shapes.ts';
import { DISTINCT_LENGTH, isSecretName, MASK, maskStretches, SecretSet } from './secrets.ts';
import type { Span } from './span.ts';

/** A password may be `proxmox` or `ubuntu`. Masked inside `proxmox_vm_qemu`, it would be given away. */
function isPartOfName(text: string, { start, end }: Span): boolean {
  if (end - start >= DISTINCT_LENGTH || !/^[a-z]+$/i.test(text.slice(start, end))) return false;
  return /\w[./]?$/.test(text.slice(Math.max(0, start - 2), start)) || /^[./]?\w/.test(text.slice(end, end + 2));
}

/** The secrets of one run. Readers tell it what they read, and all output passes through it. */
export class Masker extends SecretSet {
  private readonly lessons: (() => void)[] = [];
  /** Many guests share a message. */
  private readonly masked = new Map<string, string>();

  constructor(env: NodeJS.ProcessEnv = process.env) {
    super();
    this.learn(() => {
      for (const [name, value = ''] of Object.entries(env)) {
        const isSecret = name !== 'PWD' && (isSecretName(name) || /^TF_ENCRYPTION$|_HTTP_HEADERS$/.test(name));
        // Switches such as `USE_TOKEN=1` are no secrets.
        if (isSecret && !/^(.{0,3}|true|false)$/i.test(value)) this.add(value);
        else this.addShaped(value);
      }
    });
  }

  /** For secrets that take work to find. `lesson` runs before anything more is masked. */
  learn(lesson: (masker: Masker) => void): void {
    this.lessons.push(() => lesson(this));
  }

  override add(secret: string): boolean {
    if (!super.add(secret)) return false;
    this.masked.clear();
    this.addShaped(secret);
    return true;
  }

  /** Adds the password of a URL, and its like, so that it is also known on its own. */
  private addShaped(text: string): void {
    for (const { start, end } of shapedSecrets(text)) {
      if (super.add(text.slice(start, end).replace(/^(["'])(.*)\1$/, '$2'))) this.masked.clear();
    }
  }

  override find(text: string): Span[] {
    this.catchUp();
    return super.find(text);
  }

  /** The places of known values in running text. */
  knownIn(text: string): Span[] {
    const isInMask = ({ start, end }: Span): boolean =>
      text.slice(Math.max(0, end - MASK.length), start + MASK.length).includes(MASK);
    return this.find(text).filter((found) => !isPartOfName(text, found) && !isInMask(found));
  }

  /** Masks by value and by shape. Call it before escaping or cutting a text. */
  mask(text: string): string {
    this.catchUp();
    return remembered(this.masked, text, () => maskStretches(text, [...this.knownIn(text), ...shapedSecrets(text)]));
  }

  private catchUp(): void {
    while (this.lessons.length > 0) this.lessons.pop()?.();
  }
}

/**
 * An address, a URN or a path stays as Terraform or Pulumi prints it, even if a sensitive value repeats a key.
 * Only a key that is shaped like a secret is masked.
 */
export function maskName(name: string): string {
  if (!name.includes('["') && !name.includes('urn:')) return name;
  return name.replace(/(?<=\[")(?:[^"\\]|\\.)*(?="\])|(?<=::)(?!.*::).+/g, (key) =>
    maskStretches(key, shapedSecrets(key)),
  );
}

const runs = new AsyncLocalStorage<Masker>();

/** Makes `masker` that of `run` and all that it awaits. Runs that overlap in one process share nothing. */
export function withMasker<Result>(masker: Masker, run: () => Result): Result {
  return runs.run(masker, run);
}

/** For what is started once and kept: its promises would keep the run that started it, and so its secrets. */
export function apartFromRun<Result>(start: () => Result): Result {
  return runs.run(new Masker({}), start);
}

/** Outside a run, it is a new one, which knows only the environment. */
export function currentMasker(): Masker {
  return runs.getStore() ?? new Masker();
}
