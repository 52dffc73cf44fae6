import { isKnownPath } from '../../providers/known-paths.ts';
import { formatRelease, newestRelease, type Release } from '../../providers/releases.ts';
import { lacksType, recordedAround, schemaErrorsOf, type SchemaError } from '../../providers/schema-fit.ts';
import type { BlockSchema } from '../../providers/schema.ts';
import { mayBeForkArgument } from '../../providers/telmate/releases.ts';
import { formatPath } from '../../util/attribute-path.ts';
import { isJsonObject } from '../../util/json.ts';
import type { ConfigClaim } from '../config-contract.ts';
import type { CoreRule } from '../rule.ts';

/** A newer release may add, retype or stop requiring any argument. One that was removed does not come back. */
function mayBeNew({ newer }: Release, type: string, { path, problem }: SchemaError): boolean {
  return newer !== undefined && (problem !== 'unsupported' || !isKnownPath(type, path));
}

function complaint({ path, problem, wanted }: SchemaError): string {
  if (problem === 'type') return `wants a ${wanted} for ${formatPath(path)}`;
  return `${problem === 'missing' ? 'requires' : 'has no'} ${formatPath(path)}`;
}

/** A type that came after one recorded release of bpg has only the schema of the next, which may be years younger. */
function mayDifferBetween(release: Release, schemas: readonly BlockSchema[], { problem }: SchemaError): boolean {
  return problem === 'type' && schemas.length < recordedAround(release).length;
}

function claimForType(release: Release, type: string): ConfigClaim {
  const isNewer = !lacksType(newestRelease(release.provider), type);
  return {
    message: `${formatRelease(release)} has no resource type ${type}, so no plan can be made.`,
    help: isNewer ? 'Upgrade the provider: later releases have it.' : 'Correct the name of the type.',
  };
}

export const rejectedArgument: CoreRule = {
  id: 'core/rejected-argument',
  summary: 'The HCL is written for another release of the provider, so no plan can be made.',
  checkConfig(resource, report) {
    const { release, values, unknown, schemas } = resource;
    if (lacksType(release, resource.type)) return report.hazard(claimForType(release, resource.type));
    // A name can be wrong even where its value is not known.
    const wrongNames = isJsonObject(unknown)
      ? schemaErrorsOf(unknown, schemas).filter(({ problem }) => problem === 'unsupported')
      : [];
    for (const schemaError of [...schemaErrorsOf(values, schemas), ...wrongNames]) {
      if (mayBeForkArgument(release, String(schemaError.path[0]))) continue;
      if (mayDifferBetween(release, schemas, schemaError)) continue;
      if (mayBeNew(release, resource.type, schemaError)) continue;
      if (schemaError.problem === 'missing' && resource.isUnknown(...schemaError.path)) continue;
      report.hazard({
        path: schemaError.path,
        message: `${formatRelease(release)} ${complaint(schemaError)}, so no plan can be made.`,
        help:
          `If this was written for an older release, pin that one again and run tfpx upgrade --to ${formatRelease(release)}. ` +
          'Otherwise correct the argument.',
      });
    }
  },
};
