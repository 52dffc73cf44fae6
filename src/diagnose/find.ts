import type { ProviderName, Release } from '../providers/releases.ts';
import { isIn } from '../providers/span.ts';
import { CATALOGUE } from './catalogue/index.ts';
import type { KnownError, Variant } from './known-error.ts';
import type { LoggedError } from './logged-error.ts';

/** Whose error it is. Where nothing tells, it is taken for a Proxmox provider's. */
export type Owner = ProviderName | 'other' | undefined;

/** Terraform's own errors about its backend, modules and plugins quote the same network failures as a provider's. */
const NOT_A_PROVIDERS =
  /^(?:Failed to (?:query available|install|download|get existing|load|save|persist|retrieve|resolve)|Error (?:acquiring|releasing|loading|refreshing|saving|accessing) (?:the )?(?:state|remote)|local-exec)/;

const textOf = ({ summary, detail, clues = '' }: LoggedError): string => `${summary}\n${detail}\n${clues}`;

function mayHold({ provider, releases }: Variant | KnownError, owner: Owner, release: Release | undefined): boolean {
  if (provider && provider !== 'any' && owner && owner !== provider) return false;
  return !releases || !release || isIn(release, releases);
}

export function findKnownError(error: LoggedError, owner: Owner, release: Release | undefined): KnownError | undefined {
  const text = textOf(error);
  const isForeign = owner === 'other' || NOT_A_PROVIDERS.test(error.summary);
  return CATALOGUE.find(
    (known) =>
      (!isForeign || known.provider === 'any') &&
      (error.form !== 'warning' || known.mayBeWarning) &&
      (known.tool ?? error.tool) === error.tool &&
      mayHold(known, owner, release) &&
      known.pattern.test(text),
  );
}

/** The variant that holds for certain, if any, and those before it that hold for only some of the possible releases. */
export function findVariants(
  { variants = [] }: KnownError,
  error: LoggedError,
  owner: Owner,
  release: Release | undefined,
): { certain?: Variant; possible: Variant[] } {
  const text = `${textOf(error)}\n${error.type ?? ''}`;
  const possible: Variant[] = [];
  for (const variant of variants) {
    if (!mayHold(variant, owner, release) || variant.when?.test(text) === false) continue;
    if (variant.releases && !release) possible.push(variant);
    else if (!variant.provider || owner) return { certain: variant, possible };
  }
  return { possible };
}
