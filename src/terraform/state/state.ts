import type { AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import type { ModuleStep, ResourceAddress } from '../../hcl/address.ts';
import type { Span } from './outline.ts';
import type { ProviderAddress } from './provider-address.ts';

/** A state of version 4. Values come from `JSON.parse`; `text` has the exact numbers. */
export interface State {
  /** What messages call it. */
  name: string;
  text: string;
  serial: number;
  lineage: string;
  /** By name, each with `value`, `type` and perhaps `sensitive`. */
  outputs: JsonObject;
  resources: StateResource[];
  span: Span;
}

/** One `resource` or `data` block in one instance of its module. */
export interface StateResource {
  modules: ModuleStep[];
  mode: 'managed' | 'data';
  type: string;
  name: string;
  /** Where OpenTofu gives each instance its own, the first instance's. */
  provider: ProviderAddress;
  instances: StateInstance[];
  span: Span;
}

/** One object. It is named by `address` and `deposed` together. */
export interface StateInstance {
  address: ResourceAddress;
  deposed?: string;
  status?: 'tainted';
  /** It came by an import, and no apply has changed it since. */
  imported?: true;
  provider: ProviderAddress;
  schemaVersion: number;
  /** Empty if `flat`. */
  attributes: JsonObject;
  /** Terraform 0.11 wrote its attributes, as flat strings that only the provider can decode. */
  flat: boolean;
  sensitivePaths: AttributePath[];
  /** Addresses without keys. */
  dependencies: string[];
  span: Span;
}
