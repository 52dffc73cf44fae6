import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../../files/read.ts';
import type { Configuration } from '../../hcl/configuration.ts';
import { blocksIn } from '../../hcl/module.ts';
import { attributeOf } from '../../hcl/walk.ts';
import { guestKindOf } from '../../providers/resource-types.ts';
import { formatAddress, formatModuleAddress } from '../../hcl/address.ts';
import { localPathsOf } from '../../terraform/backend/settings.ts';
import { UnsettledBackend } from '../../terraform/backend/unsettled.ts';
import type { StateInstance } from '../../terraform/state/state.ts';
import { groupBy } from '../../util/group.ts';
import { textOf } from '../../util/span.ts';

export interface LocalState {
  byAddress: ReadonlyMap<string, StateInstance>;
  /** Guests that no block declares, moves or removes, by the address of their module. */
  orphans: ReadonlyMap<string, StateInstance[]>;
}

/** Nothing for another backend: a state file beside it is then a leftover. */
function statePathOf({ root, workspace }: Configuration): string | undefined {
  try {
    const paths = localPathsOf(root);
    return (
      paths && resolve(workspace === 'default' ? paths.path : join(paths.workspaceDir, workspace, 'terraform.tfstate'))
    );
  } catch (error) {
    if (error instanceof UnsettledBackend) return undefined;
    throw error;
  }
}

/** Whether a backend keeps the state, so that any guest may exist. */
export const hasRemoteState = (configuration: Configuration): boolean => statePathOf(configuration) === undefined;

/** The type and name in every `from` of a `moved` or `removed` block. */
function departures({ modules }: Configuration): string[] {
  return modules
    .flatMap((module) => [...blocksIn(module, 'moved'), ...blocksIn(module, 'removed')])
    .flatMap(({ file, block }) => {
      const from = attributeOf(block, 'from')?.expression;
      const address = from && textOf(from, file.text).replace(/\[.*?\]/g, '');
      return address?.split('.').slice(-2).join() ?? [];
    });
}

/** The selected workspace's state, if the local backend keeps it. Throws an `InputError` if it cannot be read. */
export async function readLocalState(configuration: Configuration): Promise<LocalState | undefined> {
  const path = statePathOf(configuration);
  const text = path && existsSync(path) ? readText(path) : '';
  if (!path || text.trim() === '') return undefined;
  const { parseState } = await import('../../terraform/state/parse.ts');
  const current = parseState(text, path)
    .resources.flatMap(({ instances }) => instances)
    .filter(({ deposed, address }) => !deposed && address.mode === 'managed');
  const departed = new Set(departures(configuration));
  const orphans = current.filter(
    ({ address }) =>
      guestKindOf(address.type) && !configuration.find(address) && !departed.has(`${address.type},${address.name}`),
  );
  return {
    byAddress: new Map(current.map((instance) => [formatAddress(instance.address), instance])),
    orphans: groupBy(orphans, ({ address }) => formatModuleAddress(address.modules)),
  };
}
