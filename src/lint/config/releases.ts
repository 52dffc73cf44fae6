import { PROVIDERS } from '../../providers/index.ts';
import type { ProviderName, Release } from '../../providers/releases.ts';
import { lacksType, schemaErrorsOf, nearestRecorded, recordedAround } from '../../providers/schema-fit.ts';
import { loadSchema, type BlockSchema } from '../../providers/schema.ts';
import { TELMATE_VERSIONS } from '../../providers/telmate/releases.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import type { JsonObject } from '../../util/json.ts';
import { remembered } from '../../util/memo.ts';
import { pinnedRelease, withinConstraints, type ReleaseEvidence } from '../releases.ts';

export interface ReleaseSchemas {
  release: Release;
  isNewestCandidate?: boolean;
  /** The schema most like the release's own. */
  nearest: (type: string) => BlockSchema | undefined;
  /** See `ConfiguredResource.schemas`. */
  around: (type: string) => BlockSchema[];
}

interface Written {
  type: string;
  values: JsonObject;
}

function withSchemas(release: Release): ReleaseSchemas {
  const nearest = loadSchema(nearestRecorded(release));
  const around = recordedAround(release).map(loadSchema);
  return {
    release,
    nearest: (type) => nearest.resources.get(type),
    around: (type) => around.flatMap(({ resources }) => resources.get(type) ?? []),
  };
}

/** HCL, like plan text, shows only some of a resource's attributes. */
function asPlanned({ type, values }: Written): ResourceChange {
  return {
    address: type,
    type,
    action: 'create',
    before: null,
    after: values,
    afterUnknown: false,
    beforeSensitive: false,
    afterSensitive: false,
    replacePaths: [],
    hidden: { attributesOf: [[]], blocksOf: [], elementsOf: [], inexact: [] },
  };
}

function releasesWithNames(provider: ProviderName, resources: readonly Written[]): Release[] {
  // Terraform converts the types in HCL, so Telmate's fingerprint, which goes by them, would rule out too much.
  if (provider === 'telmate') return TELMATE_VERSIONS.map((version) => ({ provider, version }));
  return PROVIDERS[provider]?.fingerprint(resources.map(asPlanned)) ?? [];
}

/** The one release that the evidence names. Failing that, those within the constraints that the HCL fits best. */
export function releasesFor(
  provider: ProviderName,
  resources: readonly Written[],
  evidence: ReleaseEvidence,
): ReleaseSchemas[] {
  const pinned = pinnedRelease(provider, evidence);
  if (pinned) return [withSchemas(pinned)];
  const admitted = withinConstraints(releasesWithNames(provider, resources), evidence.constraints ?? []);
  const types = [...new Set(resources.map(({ type }) => type))];
  const withTypes = admitted.filter((release) => !types.some((type) => lacksType(release, type)));
  const candidates = (withTypes.length > 0 ? withTypes : admitted).map(withSchemas);
  const counts = new Map<string, number>();
  const schemaErrorCount = ({ release, nearest }: ReleaseSchemas): number =>
    remembered(
      counts,
      nearestRecorded(release).version,
      () => resources.flatMap(({ type, values }) => schemaErrorsOf(values, [nearest(type) ?? []].flat())).length,
    );
  const fewest = Math.min(...candidates.map(schemaErrorCount));
  const fitting = candidates.filter((candidate) => schemaErrorCount(candidate) === fewest);
  // Terraform installs a release candidate only for a constraint that names it.
  const stable = fitting.filter(({ release }) => !release.version.includes('-'));
  return (stable.length > 0 ? stable : fitting).map((each, at, all) => ({
    ...each,
    isNewestCandidate: at === all.length - 1,
  }));
}
