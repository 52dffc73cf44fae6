import { formatAddress, type ResourceAddress } from '../../hcl/address.ts';
import type { Configuration, ResourceInstance } from '../../hcl/configuration.ts';
import { locatePath } from '../../hcl/expand.ts';
import type { ProviderVersion } from '../../hcl/lock-file.ts';
import { providerNameOf, requiredProviders } from '../../hcl/settings.ts';
import { formatRelease, newerNotice, type ProviderName, type Release } from '../../providers/releases.ts';
import { guestKindOf, isModelledGuest, providerOfType } from '../../providers/resource-types.ts';
import type { ConfigClaim, ConfiguredResource } from '../../rules/config-contract.ts';
import { commandForConfig } from '../../rules/fix-command.ts';
import { RULES } from '../../rules/index.ts';
import { spell, TERRAFORM } from '../../rules/phrase.ts';
import type { Verdict } from '../../rules/verdict.ts';
import { formatPath } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import { oncePer } from '../../util/memo.ts';
import type { SecretSet } from '../../util/secrets.ts';
import { constraintsOf } from '../configured.ts';
import { fixedInField } from '../fixed-in.ts';
import { holdsFor } from '../plan/rule-index.ts';
import { pinnedRelease } from '../releases.ts';
import type { Finding } from '../report.ts';
import { clusterNotice } from './cluster-notice.ts';
import type { AgreedFixes } from './fixes.ts';
import { hasRemoteState, type LocalState } from './local-state.ts';
import { providerBlockOf } from './provider-block.ts';
import { withOneForOldSyntax } from './unpinned.ts';
import { releasesFor, type ReleaseSchemas } from './releases.ts';
import { evaluateInstance, subjectOf, type Evaluated } from './subject.ts';

/** Runs the user's own rules. A resource of another provider has no releases. */
export type OwnCheck = (instance: ResourceInstance, releases: readonly ReleaseSchemas[]) => InstanceFinding[];

interface CheckContext {
  own?: OwnCheck;
  named?: readonly ProviderVersion[];
  state?: LocalState;
  secrets: SecretSet;
  fixes: AgreedFixes;
  /** Takes what could not be checked. */
  notices: Set<string>;
}

export interface InstanceFinding {
  address: ResourceAddress;
  finding: Finding;
}

interface Ruling extends ConfigClaim {
  rule: string;
  verdict: Verdict;
}

const CONFIG_RULES = RULES.filter((rule) => 'checkConfig' in rule);

const requiredIn = oncePer(requiredProviders);

export function providerOf(instance: ResourceInstance): ProviderName | undefined {
  if (instance.mode !== 'managed' || !instance.type.startsWith('proxmox_')) return undefined;
  const name = providerNameOf(instance);
  return providerOfType(instance.type, requiredIn(instance.module).findLast((entry) => entry.name === name)?.source);
}

function runRules(resource: ConfiguredResource): Ruling[] {
  const rulings: Ruling[] = [];
  for (const rule of CONFIG_RULES) {
    if (!holdsFor(rule, resource.type, resource.release)) continue;
    rule.checkConfig?.(resource, {
      noise: (claim) => rulings.push({ fixedIn: rule.fixedIn, ...claim, rule: rule.id, verdict: 'noise' }),
      real: (claim) => rulings.push({ fixedIn: rule.fixedIn, ...claim, rule: rule.id, verdict: 'real' }),
      hazard: (claim) => rulings.push({ fixedIn: rule.fixedIn, ...claim, rule: rule.id, verdict: 'hazard' }),
    });
  }
  return rulings;
}

export const unpinnedDoubt = (release: Release): string =>
  ` The release is not pinned, and this holds for ${formatRelease(release)}: name yours with --provider ${release.provider}/proxmox@VERSION.`;

function checkInstance(
  evaluated: Evaluated,
  releases: ReleaseSchemas[],
  context: CheckContext & { isWhatIf: boolean; isRemote: boolean },
): InstanceFinding[] {
  const { instance, expanded } = evaluated;
  const findings = new Map<string, InstanceFinding>();
  // Newest first, so that a finding is worded for the newest release in which it is at its worst.
  for (const schemas of releases.toReversed()) {
    const subject = subjectOf(evaluated, schemas, context);
    const rulings = runRules(subject);
    const mayExist = subject.state ? !subject.state.status : context.isRemote;
    context.fixes.add(evaluated, context.isWhatIf ? [] : rulings);
    const { release } = schemas;
    for (const { rule, verdict, path = [], ...claim } of rulings) {
      const [message, help] = [spell(claim.message, TERRAFORM), spell(claim.help, TERRAFORM)];
      const key = `${rule} ${path.join()} ${releases.length > 1 ? '' : message}`;
      if (findings.has(key) && (verdict !== 'hazard' || findings.get(key)?.finding.verdict === 'hazard')) continue;
      const block = claim.inProvider && providerBlockOf(instance);
      const { address } = block ?? instance;
      const fixCommand = mayExist && !context.isWhatIf && commandForConfig(rule, claim);
      const finding = {
        rule,
        verdict,
        address: formatAddress(address),
        path: formatPath(path) || null,
        message,
        help: help + (releases.length > 1 ? unpinnedDoubt(release) : ''),
        ...(fixCommand && { fixCommand }),
        location: block?.locate(path) ?? locatePath(instance, expanded, path),
        ...fixedInField(claim.fixedIn, release, TERRAFORM),
      };
      findings.set(key, { address, finding });
    }
  }
  return [...findings.values()];
}

/** Runs the rules on some instances of one root module. */
export function checkInstances(
  configuration: Configuration,
  instances: readonly ResourceInstance[],
  context: CheckContext,
): InstanceFinding[] {
  const evidence = {
    named: context.named,
    locked: configuration.lockedProviders,
    constraints: constraintsOf(configuration),
  };
  const findings: InstanceFinding[][] = [];
  for (const [provider, own] of groupBy(instances, providerOf)) {
    const checkOwn = (releases: readonly ReleaseSchemas[]): InstanceFinding[] =>
      own.flatMap((instance) => context.own?.(instance, releases) ?? []);
    if (!provider) {
      findings.push(checkOwn([]));
      continue;
    }
    const resources = own.map(evaluateInstance);
    const releases = releasesFor(provider, resources, evidence);
    const newer = newerNotice(releases[0]?.release);
    if (newer) context.notices.add(`${newer} Arguments that tfpx does not know are not checked.`);
    for (const { type } of resources.filter(({ type, values }) => guestKindOf(type, values) && !isModelledGuest(type)))
      context.notices.add(
        `Resources of the type ${type} are checked only against their schema: tfpx does not model their HCL.`,
      );
    // A module with a state has worked on its cluster.
    const limit = !context.state && releases.length === 1 && releases[0] && clusterNotice(releases[0].release, own);
    if (limit) context.notices.add(limit);
    // An edit that is harmless under the release that the user names may not be under the one that is in use.
    const inUse = pinnedRelease(provider, { ...evidence, named: [] });
    const isWhatIf = inUse !== undefined && inUse.version !== releases[0]?.release.version;
    const isRemote = hasRemoteState(configuration);
    const found = resources.flatMap((resource) =>
      checkInstance(resource, releases, { ...context, isWhatIf, isRemote }),
    );
    findings.push(pinnedRelease(provider, evidence) ? found : withOneForOldSyntax(found, provider), checkOwn(releases));
  }
  return findings.flat();
}
