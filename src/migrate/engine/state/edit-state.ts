import { formatAddress } from '../../../hcl/address.ts';
import { providerOfSource } from '../../../providers/releases.ts';
import { providerOfType } from '../../../providers/resource-types.ts';
import type { BlockSchema } from '../../../providers/schema.ts';
import type { InstanceEdit, ResourceEdit, StateEdits } from '../../../terraform/state/edit.ts';
import type { ProviderAddress } from '../../../terraform/state/provider-address.ts';
import type { State, StateInstance, StateResource } from '../../../terraform/state/state.ts';
import type { Json, JsonObject } from '../../../util/json.ts';
import { companionResources } from '../companion.ts';
import type { BlockEdit } from '../config/edit-config.ts';
import { isImported } from '../imported.ts';
import type { Routed } from '../instances.ts';
import type { Remarks } from '../report.ts';
import type { Instance, ReadBackContext } from '../route.ts';
import { type MigratedInstance, migrateInstance } from './state-instance.ts';
import { type Request, schemaFor } from '../survey.ts';

export type InstanceChange = Routed & MigratedInstance & { context: ReadBackContext; edit?: BlockEdit };

/** An object in state, before and after, for a preview. */
export interface ShownObject extends Pick<MigratedInstance, 'attributes' | 'sensitivePaths' | 'changed'> {
  instance: Pick<Instance, 'stored' | 'address' | 'root'>;
  /** Whether a value may be a secret, though nothing marks it as one. */
  hides?: (value: Json, path: string) => boolean;
}

export function migrateInstances(
  request: Request,
  routed: Routed[],
  edits: BlockEdit[],
  remarks: Remarks,
): InstanceChange[] {
  const { target, templates } = request;
  const declarations = new Map(
    edits.flatMap((edit) => edit.followed.draft.sites.map((site) => [site.instance, { site, edit }] as const)),
  );
  const latest = new Map<BlockSchema, JsonObject>();
  return routed.map((each) => {
    const { site, edit } = declarations.get(each.instance) ?? {};
    const ignores = edit?.followed.draft.ignores ?? (() => false);
    const context = {
      target,
      cluster: each.workspace.cluster,
      templates,
      schema: schemaFor(request, each.way),
      declared: site,
      ignores,
      renames: edit?.followed.draft.renames,
    };
    // Named one by one, since V8 takes many times as long to spread two objects into one.
    const { workspace, resource, route, way, instance, oldest } = each;
    const { attributes, sensitivePaths, changed, steps, restarts } = migrateInstance(each, context, remarks, latest);
    return {
      workspace,
      resource,
      route,
      way,
      instance,
      oldest,
      attributes,
      sensitivePaths,
      changed,
      steps,
      restarts,
      context,
      edit,
    };
  });
}

/** The host of a private copy does not serve the real provider. */
function providerSourceFor({ target }: Request, { source }: ProviderAddress): string {
  return `${providerOfSource(source) ? '' : 'registry.terraform.io/'}${target.provider}/proxmox`;
}

function resourceEditsOf(request: Request, state: State): Map<StateResource, ResourceEdit> {
  const { routes } = request;
  const edits = state.resources.flatMap((resource): [StateResource, ResourceEdit][] => {
    const route = routes.find(({ from }) => from === providerOfType(resource.type, resource.provider.source));
    if (!route || request.only?.stays(resource)) return [];
    const type =
      resource.mode === 'managed'
        ? (route.resources.get(resource.type)?.targetType ?? route.renamedTypes?.get(resource.type))
        : undefined;
    return [[resource, { type, providerSource: providerSourceFor(request, resource.provider) }]];
  });
  return new Map(edits);
}

export function stateEditsOf(request: Request, state: State, changes: InstanceChange[]): StateEdits {
  const edits = changes
    .filter(({ changed }) => changed)
    .map(({ instance, route, attributes, sensitivePaths }): [StateInstance, InstanceEdit] => {
      const dropPrivate = route.from !== request.target.provider || isImported(instance);
      return [instance.stored, { attributes, sensitivePaths, dropPrivate }];
    });
  const companions = new Set(changes.flatMap(({ edit }) => edit?.followed.draft.companions ?? []));
  const guests = changes.map(({ instance }) => instance);
  const added = [...companions].flatMap((companion) =>
    companionResources(companion, guests, ({ stored }) => providerSourceFor(request, stored.provider)),
  );
  // The user may have imported one already.
  const present = new Set(added.length > 0 ? state.resources.map(formatAddress) : []);
  return {
    added: added.filter((resource) => !present.has(formatAddress(resource))),
    resources: resourceEditsOf(request, state),
    instances: new Map(edits),
  };
}
