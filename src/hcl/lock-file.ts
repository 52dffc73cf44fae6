export interface ProviderVersion {
  source: string;
  version: string;
}

export const LOCK_FILE = '.terraform.lock.hcl';

const LOCKED_LINE = /^[ \t]*(provider|version)[ \t=]+"([^"\n]+)"/gm;

/** Terraform writes the file in one fixed layout, so reading it need not start the HCL parser. */
export function lockedProviders(text: string): ProviderVersion[] {
  const locked: ProviderVersion[] = [];
  let source: string | undefined;
  for (const [, key, value = ''] of text.matchAll(LOCKED_LINE)) {
    if (key === 'provider') source = value;
    else if (source) locked.push({ source, version: value });
  }
  return locked;
}
