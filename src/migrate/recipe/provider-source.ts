import type { Module } from '../../hcl/module.ts';
import { requiredProviders } from '../../hcl/settings.ts';
import { oncePer } from '../../util/memo.ts';

/** A provider's source address, in lower case but for `written`. */
export interface ProviderSource {
  written: string;
  /** Nothing for the public registry, which is another for OpenTofu than for Terraform. */
  host?: string;
  namespace: string;
  name: string;
}

const PUBLIC_HOSTS = ['registry.terraform.io', 'registry.opentofu.org'];

export function parseSource(written: string): ProviderSource {
  const [name = '', namespace = 'hashicorp', host] = written.toLowerCase().split('/').reverse();
  return { written, host: host && !PUBLIC_HOSTS.includes(host) ? host : undefined, namespace, name };
}

export const BUILT_IN = parseSource('terraform.io/builtin/terraform');

/** The state of Terraform 0.12 has no namespace. */
export function isSame(one: ProviderSource, other: ProviderSource): boolean {
  const namespaces = [one.namespace, other.namespace];
  return (
    one.name === other.name && one.host === other.host && (namespaces[0] === namespaces[1] || namespaces.includes('-'))
  );
}

const requirementsIn = oncePer(requiredProviders);

/** The provider that a local name stands for in a module. */
export function sourceIn(module: Module, localName: string): ProviderSource {
  const source = requirementsIn(module).findLast(({ name }) => name === localName)?.source;
  return source === undefined && localName === BUILT_IN.name ? BUILT_IN : parseSource(source ?? localName);
}

/** The local name that a type implies. */
export const prefixOf = (type: string): string => type.split('_')[0] ?? type;
