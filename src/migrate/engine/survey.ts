import type { Configuration, ResourceInstance } from '../../hcl/configuration.ts';
import { locate } from '../../hcl/locate.ts';
import { recordedVersions, type ProviderName, type Release } from '../../providers/releases.ts';
import { providerOfType } from '../../providers/resource-types.ts';
import { withAttributesAsBlocks, type BlockSchema, type ProviderSchema } from '../../providers/schema.ts';
import { isFrom, isUpTo } from '../../providers/span.ts';
import { formatAddress } from '../../hcl/address.ts';
import type { StateResource } from '../../terraform/state/state.ts';
import { groupBy } from '../../util/group.ts';
import { remembered } from '../../util/memo.ts';
import type { Declared } from './config/hcl-drafts.ts';
import { admitsVersion, releaseOfHcl, requirementsOf } from './config/requirements.ts';
import { describeInstance, rootAmong, type Routed, type Workspace } from './instances.ts';
import { telmateVersionsFor } from './config/syntax-versions.ts';
import { flagsForAllThatMoves, type Selection } from './only.ts';
import { type Message, remarkOf, type Remark } from './report.ts';
import type { MigrationContext, ResourceRoute, Route } from './route.ts';

export interface Request extends MigrationContext {
  /** Whether the state, the HCL or both are written. Both are always worked out, so that they agree. */
  keeps: 'state' | 'config' | 'both';
  workspaces: Workspace[];
  routes: readonly Route[];
  schema: ProviderSchema;
  only?: Selection;
}

/** What the checks and the transaction need of a request. A target that tfpx has no model of is only a name. */
export type AnyRequest = Pick<Request, 'keeps' | 'workspaces'> & { target: Release | string };

/** One root module or unit of a migration. */
export interface SurveyedRoot {
  dir: string;
  workspaces: Workspace[];
  /** As its first workspace reads it. They differ only in values. */
  configuration?: Configuration;
  routed: Routed[];
  /** The routes that have something to migrate, each with the release that the HCL is for. */
  sources: Map<Route, Release>;
}

/** What a migration has before it. */
export interface Survey {
  routed: Routed[];
  declared: Declared[];
  /** Objects in state that the next plan would destroy, replace or not find. */
  unsettled: Remark[];
  roots: SurveyedRoot[];
  /** What has become a part of another resource, and leaves the state. */
  removed: Set<StateResource>;
  blockers: Remark[];
}

export function schemaFor({ schema }: Request, { targetType }: ResourceRoute): BlockSchema {
  const found = schema.resources.get(targetType);
  if (!found) throw new Error(`The target's schema has no ${targetType}.`);
  return withAttributesAsBlocks(found);
}

export const oldestOf = (releases: Release[]): Release | undefined =>
  releases.reduce<Release | undefined>(
    (oldest, next) => (oldest && isUpTo(oldest, next.version) ? oldest : next),
    undefined,
  );

/** With no state and no pin: the newest release that the constraints admit. Terraform never picks a release candidate by itself. */
function guessSource(configuration: Configuration | undefined, provider: ProviderName): Release {
  const versions = provider === 'telmate' ? telmateVersionsFor(configuration) : recordedVersions('bpg');
  const admitted = versions.findLast((version) => configuration && admitsVersion(configuration, { provider, version }));
  return { provider, version: admitted ?? (versions.at(provider === 'telmate' ? -1 : 0) as string) };
}

/** Where the provider changes, what has no route can stay on the old one. */
function noRoute({ workspaces, target }: Request, route: Route | undefined, type: string, wayOut: string): Message {
  if (!route || route.from === target.provider) return { message: `tfpx cannot migrate a ${type}.`, help: wayOut };
  const flags = flagsForAllThatMoves(route, workspaces);
  const stay = flags
    ? `Leave it on Telmate, and move the rest with ${flags}.`
    : 'All else has moved, and it can stay on Telmate.';
  return { message: `tfpx cannot migrate a ${type}: bpg has no counterpart for it.`, help: `${stay} Or: ${wayOut}` };
}

function routedInstances(request: Request, workspaces: Workspace[], blockers: Remark[]): Routed[] {
  return workspaces.flatMap((workspace) => {
    const pins = new Map(
      request.routes.map((route) => [
        route,
        workspace.configuration && releaseOfHcl(workspace.configuration, route.from),
      ]),
    );
    return (workspace.state?.resources ?? []).flatMap((resource) => {
      if (request.only?.stays(resource)) return [];
      const route = request.routes.find(({ from }) => from === providerOfType(resource.type, resource.provider.source));
      const way = resource.mode === 'managed' ? route?.resources.get(resource.type) : undefined;
      if (route && way)
        return resource.instances.map((stored) =>
          describeInstance({ workspace, resource, route, way }, stored, request, pins.get(route)),
        );
      const help = route?.wayOutFor?.(
        resource.type,
        resource.mode,
        pins.get(route) ?? guessSource(undefined, route.from),
      );
      // The HCL's own block is refused with its place, so this is for state alone.
      if (
        help &&
        resource.mode === 'managed' &&
        resource.instances.length > 0 &&
        !workspace.configuration?.find(resource)
      ) {
        blockers.push(
          remarkOf('core/no-route', noRoute(request, route, resource.type, help), {
            address: formatAddress(resource),
            ...rootAmong(request.workspaces, workspace.root),
          }),
        );
      }
      return [];
    });
  });
}

/** An instance's block: under its old type or, in HCL that was already moved, under the new one. */
function blockOf({ workspace: { configuration }, instance: { stored }, way }: Routed): ResourceInstance | undefined {
  return configuration?.find(stored.address) ?? configuration?.find({ ...stored.address, type: way.targetType });
}

function whyUnsettled(
  { instance, workspace }: Routed,
  found: ResourceInstance | undefined,
): [string, string] | undefined {
  if (instance.stored.deposed)
    return [
      'It is left over from a failed replacement, and the next plan destroys it.',
      'Apply that first, or remove it from the state.',
    ];
  if (instance.stored.status)
    return ['It is tainted, so the next plan replaces it.', 'If the guest is healthy, run `terraform untaint` for it.'];
  if (!workspace.configuration || (found && found.presence !== 'absent')) return undefined;
  const help =
    'Check --var and --var-file. Run `terraform get` for a remote module, and `terraform state mv` for a move that was never applied.';
  return ['It is in the state, but not in the HCL that tfpx can read. The next plan may destroy it.', help];
}

/** What the roots add to. A block that several of them read is declared once, with all their instances. */
type Found = Pick<Survey, 'unsettled' | 'blockers'> & { declared: Map<string, Declared> };

function surveyRoot(
  request: Request,
  dir: string,
  workspaces: Workspace[],
  { declared, unsettled, blockers }: Found,
): SurveyedRoot {
  const routed = routedInstances(request, workspaces, blockers);
  const [configuration] = workspaces.map((workspace) => workspace.configuration);
  const sources = new Map<Route, Release>();
  const sourceOf = (route: Route): Release => {
    const inState = oldestOf(routed.filter((each) => each.route === route).map(({ instance }) => instance.source));
    const isDone = inState?.provider === request.target.provider && isFrom(inState, request.target.version);
    // A state that was migrated alone says nothing about the HCL.
    const lags = isDone && configuration && !admitsVersion(configuration, request.target);
    return (
      (configuration && releaseOfHcl(configuration, route.from)) ??
      (lags ? undefined : inState) ??
      guessSource(configuration, route.from)
    );
  };
  const use = (route: Route): Release => remembered(sources, route, sourceOf);

  const declare = (resource: ResourceInstance, route: Route, way: ResourceRoute): Declared => {
    const key = `${resource.file.path} ${resource.block.start}`;
    const entry = declared.get(key) ?? {
      resource,
      way,
      schema: schemaFor(request, way),
      source: use(route),
      moduleDirs: new Set(),
      scopes: [],
    };
    // HCL that has moved ahead of its state is met by two routes. The state's comes first, and counts.
    if (use(route).provider === entry.source.provider)
      entry.source = oldestOf([entry.source, use(route)]) ?? entry.source;
    entry.moduleDirs.add(resource.module.dir);
    declared.set(key, entry);
    return entry;
  };

  const inState = new Set<string>();
  for (const each of routed) {
    const { workspace, route, way, instance } = each;
    const found = blockOf(each);
    use(route);
    const [message, help] = whyUnsettled(each, found) ?? [];
    if (message && help) unsettled.push(remarkOf('core/unsettled', { message, help }, instance));
    if (!found || found.presence === 'absent' || instance.stored.deposed) continue;
    declare(found, route, way).scopes.push({ scope: found.scope, workspace, instance });
    inState.add(`${instance.workspace} ${formatAddress(found.address)}`);
  }

  for (const workspace of workspaces) {
    const pending = workspace.configuration
      ?.instances()
      .filter(({ address }) => !inState.has(`${workspace.name} ${formatAddress(address)}`));
    for (const resource of pending ?? []) {
      const route = request.routes.find(({ from }) => from === providerOfType(resource.type));
      const way = resource.mode === 'managed' ? route?.resources.get(resource.type) : undefined;
      if (route && way && !request.only?.stays(resource.address))
        declare(resource, route, way).scopes.push({ scope: resource.scope, workspace });
    }
  }

  // A block with no instance, as under `count = 0`, must still build a guest once it has one.
  for (const workspace of workspaces) {
    for (const resource of workspace.configuration?.blocks() ?? []) {
      if (request.only?.stays(resource.address)) continue;
      const route = request.routes.find(({ from }) => from === providerOfType(resource.type));
      const way = resource.mode === 'managed' ? route?.resources.get(resource.type) : undefined;
      const scopes = route && way && declare(resource, route, way).scopes;
      if (scopes?.length === 0) scopes.push({ scope: resource.scope, workspace });
    }
  }

  for (const module of configuration?.modules ?? []) {
    for (const resource of module.resources.values()) {
      const route = request.routes.find(({ from }) => from === providerOfType(resource.type));
      if (!route || resource.mode === 'ephemeral' || request.only?.staysIn(module, resource)) continue;
      const way = resource.mode === 'managed' ? route.resources.get(resource.type) : undefined;
      const address = { modules: [], mode: resource.mode, type: resource.type, name: resource.name };
      if (way)
        declare({ ...resource, address, module, remote: module.remote, scope: {}, presence: 'absent' }, route, way);
      const help = way ? undefined : route.wayOutFor?.(resource.type, resource.mode, use(route));
      const where = { address: formatAddress(address), location: locate(resource.file, resource.block.start) };
      if (help) blockers.push(remarkOf('core/no-route', noRoute(request, route, resource.type, help), where));
    }
  }
  // Units that include one `generate` block all require the provider, whether they use it or not.
  if (configuration?.scope.module.root.names && request.workspaces.some(({ root }) => root !== dir)) {
    for (const route of request.routes) if (requirementsOf(configuration.root, route.from).length > 0) use(route);
  }
  return { dir, workspaces, configuration, routed, sources };
}

export function survey(request: Request, leftOut: readonly string[] = []): Survey {
  const found: Found = { declared: new Map(), unsettled: [], blockers: [] };
  const included = request.workspaces.filter(({ root }) => !leftOut.includes(root));
  const roots = [...groupBy(included, ({ root }) => root)].map(([dir, workspaces]) =>
    surveyRoot(request, dir, workspaces, found),
  );
  return {
    ...found,
    roots,
    removed: new Set(),
    routed: roots.flatMap(({ routed }) => routed),
    declared: [...found.declared.values()],
  };
}
