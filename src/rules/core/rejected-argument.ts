import { isKnownPath } from '../../providers/known-paths.ts';
import { formatRelease, type Release } from '../../providers/releases.ts';
import { schemaErrorsOf, type SchemaError } from '../../providers/schema-fit.ts';
import { mayBeForkArgument } from '../../providers/telmate/releases.ts';
import { formatPath } from '../../util/attribute-path.ts';
import { isJsonObject } from '../../util/json.ts';
import type { CoreRule } from '../rule.ts';

/** A newer release may add, retype or stop requiring any argument. One that was removed does not come back. */
function mayBeNew({ newer }: Release, type: string, { path, problem }: SchemaError): boolean {
  return newer !== undefined && (problem !== 'unsupported' || !isKnownPath(type, path));
}

function complaint({ path, problem, wanted }: SchemaError): string {
  if (problem === 'type') return `wants a ${wanted} for ${formatPath(path)}`;
  return `${problem === 'missing' ? 'requires' : 'has no'} ${formatPath(path)}`;
}

export const rejectedArgument: CoreRule = {
  id: 'core/rejected-argument',
  summary: 'The HCL is written for another release of the provider, so no plan can be made.',
  checkConfig(resource, report) {
    const { release, values, unknown, schemas } = resource;
    // A name can be wrong even where its value is not known.
    const wrongNames = isJsonObject(unknown)
      ? schemaErrorsOf(unknown, schemas).filter(({ problem }) => problem === 'unsupported')
      : [];
    for (const schemaError of [...schemaErrorsOf(values, schemas), ...wrongNames]) {
      if (mayBeForkArgument(release, String(schemaError.path[0]))) continue;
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
