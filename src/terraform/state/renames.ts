import { formatAddress, parseAddress, type ResourceAddress } from '../../hcl/address.ts';

function withoutKeys({ modules, mode, type, name }: ResourceAddress): string {
  return formatAddress({ modules: modules.map((step) => ({ name: step.name })), mode, type, name });
}

/** The new types of resources, for the other places in a state that name them. */
export class Renames {
  /** By the address of the block, since `dependencies` has no keys. */
  readonly #types = new Map<string, string>();

  constructor(edits: ReadonlyMap<ResourceAddress, { type?: string }> = new Map()) {
    for (const [resource, { type }] of edits) {
      if (type !== undefined && type !== resource.type) this.#types.set(withoutKeys(resource), type);
    }
  }

  apply(text: string): string {
    const address = this.#types.size > 0 ? parseAddress(text) : undefined;
    const type = address && this.#types.get(withoutKeys(address));
    return type ? formatAddress({ ...address, type }) : text;
  }
}
