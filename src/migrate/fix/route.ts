import { versionsThatFit } from '../../providers/bpg/fingerprint.ts';
import { PROVIDERS } from '../../providers/index.ts';
import { type ProviderName, recordedVersions } from '../../providers/releases.ts';
import type { ResourceRoute, Route } from '../engine/route.ts';
import { telmateVersionsOf } from '../telmate/route.ts';

function routeOf(from: ProviderName, versionsOf: Route['versionsOf']): Route {
  const ways = Object.values(PROVIDERS[from].types).map((type): [string, ResourceRoute] => [
    type,
    { targetType: type, steps: [], readBack: ({ stored }) => stored.attributes, movePath: (path) => path },
  ]);
  return {
    from,
    resources: new Map(ways),
    // The locked release makes the next plan, whichever wrote the state.
    versionsOf(type, attributes, pinned, admits = () => true) {
      if (pinned) return [pinned.version];
      // With no lock file, `init` takes a release that the constraints admit.
      const fitting = versionsOf(type, attributes);
      const admitted = [fitting, recordedVersions(from)].map((versions) => versions.filter(admits));
      return admitted.find(({ length }) => length > 0) ?? fitting;
    },
  };
}

/** Every VM and container stays where it is: on its provider, and on the release that its root has locked. */
export const FIX_ROUTES = [routeOf('telmate', telmateVersionsOf), routeOf('bpg', versionsThatFit)];
