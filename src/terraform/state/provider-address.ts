/** A provider configuration, as state names it: `module.a.provider["registry.terraform.io/telmate/proxmox"].alias`. */
export interface ProviderAddress {
  /** The module that declares it, with a final dot. Empty for the root. */
  modulePrefix: string;
  host: string;
  /** In lower case: `telmate/proxmox`. Terraform 0.12 had no namespaces, which gives `-/proxmox`. */
  source: string;
  /** The alias and OpenTofu's instance key, as written: `.by["eu"]`. */
  suffix: string;
}

const DEFAULT_HOST = 'registry.terraform.io';
const MODULES = String.raw`(?<modulePrefix>(?:module\.[^.]+\.)*)`;
const CURRENT = new RegExp(
  String.raw`^${MODULES}provider\["(?:(?<host>[^/"]+)/)?(?<source>[^/"]+/[^/"]+)"\](?<suffix>(?:\..+)?)$`,
  's',
);
const LEGACY = new RegExp(String.raw`^${MODULES}provider\.(?<type>[^.]+)(?<suffix>(?:\.[^.]+)?)$`);

export function parseProviderAddress(text: string): ProviderAddress | undefined {
  const parts = (CURRENT.exec(text) ?? LEGACY.exec(text))?.groups;
  if (!parts) return undefined;
  const { modulePrefix = '', host = DEFAULT_HOST, source = `-/${parts.type}`, suffix = '' } = parts;
  return { modulePrefix, host, source: source.toLowerCase(), suffix };
}

export function formatProviderAddress({ modulePrefix, host, source, suffix }: ProviderAddress): string {
  return `${modulePrefix}provider["${host}/${source}"]${suffix}`;
}

/** `source` is `namespace/type`, which keeps the host, or `host/namespace/type`. */
export function withSource(address: ProviderAddress, source: string): ProviderAddress {
  const parts = source.toLowerCase().split('/');
  return { ...address, host: parts.at(-3) ?? address.host, source: parts.slice(-2).join('/') };
}
