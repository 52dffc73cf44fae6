import { formatAddress, parseAddress, type ResourceAddress } from '../../../hcl/address.ts';
import type { Configuration } from '../../../hcl/configuration.ts';
import { evaluate } from '../../../hcl/evaluate.ts';
import { locate } from '../../../hcl/locate.ts';
import { blocksIn } from '../../../hcl/module.ts';
import { iterationsOf } from '../../../hcl/repetition.ts';
import type { Scope } from '../../../hcl/scope.ts';
import { pathOf } from '../../../hcl/settings.ts';
import type { Expression } from '../../../hcl/syntax.ts';
import { attributeOf } from '../../../hcl/walk.ts';
import { isModelledGuest, providerOfType } from '../../../providers/resource-types.ts';
import { editState, emptyState, type NewResource } from '../../../terraform/state/edit.ts';
import { parseState } from '../../../terraform/state/parse.ts';
import type { ProviderAddress } from '../../../terraform/state/provider-address.ts';
import type { State, StateInstance } from '../../../terraform/state/state.ts';
import { groupBy } from '../../../util/group.ts';
import type { Workspace } from '../../engine/instances.ts';
import { remarkOf, type Remark } from '../../engine/report.ts';

const RULE = 'drift/import-block';
/** `pve1/100` for bpg, and `pve1/qemu/100` for Telmate. */
const IMPORT_ID = /^([^/]+)\/(?:(?:qemu|lxc)\/)?(\d+)$/;

interface Import {
  address: ResourceAddress;
  id: string;
}

/** A key that is not known is left out. */
function addressIn(to: Expression | undefined, scope: Scope): ResourceAddress | undefined {
  if (to?.kind !== 'traversal' || to.source.kind !== 'variable') return undefined;
  const steps = to.steps.map((step) => {
    if (step.kind === 'attribute') return `.${step.name}`;
    const key = step.kind === 'index' ? evaluate(step.key, scope) : undefined;
    return typeof key === 'string' || typeof key === 'number' ? `[${JSON.stringify(key)}]` : '';
  });
  return parseAddress(to.source.name + steps.join(''));
}

/** The guests that `import` blocks name and the state lacks. */
export function pendingImports(configuration: Configuration, state: State | undefined, blockers: Remark[]): Import[] {
  const held = new Set(
    state?.resources.flatMap(({ instances }) => instances.map(({ address }) => formatAddress(address))),
  );
  return blocksIn(configuration.root, 'import').flatMap(({ file, block }) => {
    const [to, id, forEach] = ['to', 'id', 'for_each'].map((name) => attributeOf(block, name)?.expression);
    const repeated = forEach && iterationsOf(forEach, 'each', configuration.scope);
    return (repeated?.map(([, scope]) => scope) ?? [configuration.scope]).flatMap((scope) => {
      const address = addressIn(to, scope);
      if (!address || !isModelledGuest(address.type) || held.has(formatAddress(address))) return [];
      const [text, presence] = [id && evaluate(id, scope), configuration.find(address)?.presence];
      if (typeof text === 'string' && IMPORT_ID.test(text) && presence === 'present') return { address, id: text };
      const message = presence
        ? {
            message: 'tfpx cannot tell which guest this import block names, or for which instance.',
            help: 'Write its id as the provider asks, and pass the values that it reads with --var. Or run `terraform import` for it.',
          }
        : { message: 'The import block has no resource block.', help: 'Add an empty one, and tfpx fills it in.' };
      blockers.push(remarkOf(RULE, message, { address: formatAddress(address), location: locate(file, block.start) }));
      return [];
    });
  });
}

function providerFor(configuration: Configuration, address: ResourceAddress): ProviderAddress {
  const source = `${providerOfType(address.type)}/proxmox`;
  const locked = configuration.lockedProviders.find((each) => each.source.toLowerCase().endsWith(source))?.source;
  const named = attributeOf(configuration.find(address)?.block ?? { items: [] }, 'provider');
  const [, alias] = (named && address.modules.length === 0 && pathOf(named.expression)) || [];
  const host = locked?.split('/').at(-3) ?? 'registry.terraform.io';
  return { modulePrefix: '', host, source, suffix: alias ? `.${alias}` : '' };
}

/** No more than it takes to find the guest. The rest is read from the guest facts. */
function firstObject({ address, id }: Import): NewResource['instances'][number] {
  const [, node, vmid] = IMPORT_ID.exec(id) ?? [];
  const attributes = providerOfType(address.type) === 'bpg' ? { id: vmid, node_name: node } : { id, target_node: node };
  return { key: address.key, attributes };
}

/** Whether an object is one that `runImportBlocks` has made. Every provider stores `pool` or `pool_id`. */
export const isStub = ({ attributes }: StateInstance): boolean => !('pool' in attributes || 'pool_id' in attributes);

/**
 * Does in memory what the first apply would do with the `import` blocks, so that their guests can be settled before it.
 * Terraform skips such a block once the state has its resource.
 */
export function runImportBlocks(workspace: Workspace): Remark[] {
  const { configuration } = workspace;
  const blockers: Remark[] = [];
  const imports = configuration ? pendingImports(configuration, workspace.state, blockers) : [];
  if (!configuration || imports.length === 0) return blockers;

  const state = workspace.state ?? parseState(emptyState(), 'a first state');
  const blockOf = (address: ResourceAddress): string => formatAddress({ ...address, key: undefined });
  const groups = groupBy(imports, ({ address }) => blockOf(address));
  const known = state.resources.filter((resource) => groups.has(blockOf(resource)));
  const resources = new Map(known.map((each) => [each, { added: groups.get(blockOf(each))?.map(firstObject) }]));
  for (const resource of known) groups.delete(blockOf(resource));
  const added = [...groups.values()].flatMap((all) =>
    all.slice(0, 1).map(({ address }) => ({
      ...address,
      mode: 'managed' as const,
      provider: providerFor(configuration, address),
      instances: all.map(firstObject),
    })),
  );
  workspace.state = parseState(editState(state, { resources, added }), state.name);
  const addresses = new Set(imports.map(({ address }) => formatAddress(address)));
  for (const instance of workspace.state.resources.flatMap(({ instances }) => instances))
    if (addresses.has(formatAddress(instance.address))) instance.imported = true;
  return blockers;
}
