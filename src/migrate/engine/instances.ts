import type { Configuration } from '../../hcl/configuration.ts';
import { recordedGuest } from '../../providers/index.ts';
import type { Release } from '../../providers/releases.ts';
import { isModelledGuest } from '../../providers/resource-types.ts';
import type { ClusterFacts, GuestFacts } from '../../pve/facts.ts';
import type { Guest } from '../../pve/guest.ts';
import { formatAddress } from '../../hcl/address.ts';
import type { State, StateInstance, StateResource } from '../../terraform/state/state.ts';
import { admitsVersion } from './config/requirements.ts';
import type { Instance, MigrationContext, Reporter, ResourceRoute, Route } from './route.ts';

/** One state with the configuration as it reads there. Either may be missing. */
export interface Workspace {
  /** The folder of its root module or Terragrunt unit, as it was named. */
  root: string;
  name: string;
  state?: State;
  configuration?: Configuration;
  cluster: ClusterFacts;
  forgottenVarFile?: string;
}

/** A root's folder for a remark or a report, which name it only among several. */
export function rootAmong(workspaces: readonly Workspace[], root: string): { root?: string } {
  return workspaces.some((other) => other.root !== root) ? { root } : {};
}

/** An object in state that a route migrates. */
export interface Routed {
  workspace: Workspace;
  resource: StateResource;
  route: Route;
  way: ResourceRoute;
  instance: Instance;
  /** The oldest release that could have written it, if any could. */
  oldest?: Release;
}

function sharesDevice(recorded: Guest, facts: GuestFacts): boolean {
  const marksOf = (guest: Guest): (string | undefined)[] => [
    guest.settings.get('name') ?? guest.settings.get('hostname'),
    ...[...guest.nics.values()].map(({ mac }) => mac),
  ];
  const known = new Set(marksOf(facts));
  const marks = marksOf(recorded).filter(Boolean);
  return marks.length === 0 || marks.some((mark) => known.has(mark));
}

/** Ids are reused, and folders get mixed up. Facts about another guest would be written into the state as this one's. */
export function checkFacts({ recorded, facts }: Instance, report: Pick<Reporter, 'block'>): void {
  if (!recorded || !facts || (recorded.kind === facts.kind && sharesDevice(recorded, facts))) return;
  report.block({
    message: `The guest facts for ${recorded.vmid} describe another guest: neither its name nor a MAC address is the one in state.`,
    help: 'Take the facts from the cluster that this state belongs to: in the path of --guest-configs, {root} stands for each root. If the guest is gone, run `terraform state rm` for it.',
  });
}

export function describeInstance(
  { workspace, resource, route, way }: Omit<Routed, 'instance'>,
  stored: StateInstance,
  { target, workspaces }: MigrationContext & { workspaces: Workspace[] },
  pinned: Release | undefined,
): Routed {
  const admits = (version: string): boolean =>
    !workspace.configuration || admitsVersion(workspace.configuration, { provider: route.from, version });
  const versions = route.versionsOf(resource.type, stored.attributes, pinned, admits);
  const releaseAt = (version: string | undefined): Release | undefined =>
    version ? { provider: route.from, version } : undefined;
  const likeliest = [pinned, target].find(
    (release) => release?.provider === route.from && versions.includes(release.version),
  );
  const source = likeliest ?? releaseAt(versions.at(-1)) ?? target;
  const recorded = isModelledGuest(resource.type) ? recordedGuest(resource.type, stored.attributes, source) : undefined;
  const facts = recorded?.vmid === undefined ? undefined : workspace.cluster.get(recorded.vmid);
  const guest = facts && {
    ...facts,
    vmid: recorded?.vmid,
    node: facts.node ?? recorded?.node,
    pool: facts.pool ?? recorded?.pool,
    running: facts.running ?? recorded?.running,
    ha: facts.haEntry ? facts.ha : recorded?.ha,
  };
  const address = formatAddress(stored.address) + (stored.deposed ? ` (deposed object ${stored.deposed})` : '');
  const instance = {
    address,
    ...rootAmong(workspaces, workspace.root),
    workspace: workspace.name,
    forgottenVarFile: workspace.forgottenVarFile,
    stored,
    source,
    recorded,
    facts,
    guest: guest ?? recorded,
  };
  return { workspace, resource, route, way, instance, oldest: releaseAt(versions[0]) };
}
