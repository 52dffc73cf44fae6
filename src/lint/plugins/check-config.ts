import { formatAddress } from '../../hcl/address.ts';
import type { ResourceInstance } from '../../hcl/configuration.ts';
import { locatePath } from '../../hcl/expand.ts';
import { isModelledGuest } from '../../providers/resource-types.ts';
import type { WrittenResource } from '../../rules/own-contract.ts';
import { formatPath } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import { currentMasker } from '../../util/masker.ts';
import { once } from '../../util/memo.ts';
import { type InstanceFinding, type OwnCheck, unpinnedDoubt } from '../config/check.ts';
import type { ReleaseSchemas } from '../config/releases.ts';
import { evaluateInstance, writtenIn, type Evaluated } from '../config/subject.ts';
import { frozen } from './frozen.ts';
import { writtenGuest } from './guest.ts';
import { rulingsOf } from './run.ts';
import type { LoadedRule } from './validate.ts';

export function checksInstance(rule: LoadedRule, { mode, type }: ResourceInstance): boolean {
  return rule.checkConfig !== undefined && mode === 'managed' && (rule.types?.includes(type) ?? true);
}

/** The promised part of a resource, and nothing that leads to the engine's own data. */
function viewOf(evaluated: Evaluated, schemas: ReleaseSchemas | undefined): WrittenResource {
  const { type, instance, unknown } = evaluated;
  const schema = schemas?.nearest(type);
  const written = writtenIn(evaluated, schema, currentMasker());
  const { values } = written;
  const guest = once(() =>
    schemas && isModelledGuest(type) ? writtenGuest({ type, values, unknown }, schemas.release, schema) : undefined,
  );
  return Object.freeze<WrittenResource>({
    type,
    address: formatAddress(instance.address),
    values: frozen(values),
    get guest() {
      return guest();
    },
    // A path is one list in checkPlan, so that form is taken here too.
    isUnknown: (...path) => written.isUnknown(...path.flat()),
    isUnset: (...path) => written.isUnset(...path.flat()),
    isIgnored: (...path) => written.isIgnored(...path.flat()),
    show: (...path) => written.show(...path.flat()),
  });
}

function checkInstance(
  instance: ResourceInstance,
  releases: readonly ReleaseSchemas[],
  rules: readonly LoadedRule[],
): InstanceFinding[] {
  const evaluated = evaluateInstance(instance);
  const candidates = releases.length > 0 ? releases : [undefined];
  const said = candidates.flatMap((schemas) => {
    const view = viewOf(evaluated, schemas);
    const rulings = rules.flatMap((rule) =>
      rulingsOf(rule, view.address, (report) => rule.checkConfig?.(view, report)),
    );
    return rulings.map((ruling) => ({ ...ruling, release: schemas?.release }));
  });
  return [...groupBy(said, ({ rule, verdict, claim }) => JSON.stringify([rule, verdict, claim])).values()].map(
    (same) => {
      const { rule, verdict, claim, release } = same.at(-1) as (typeof said)[number];
      const { message, help, path = [] } = claim;
      const isInDoubt = release && new Set(same.map((each) => each.release)).size < candidates.length;
      const finding = {
        rule,
        verdict,
        address: formatAddress(instance.address),
        path: formatPath(path) || null,
        message,
        help: isInDoubt ? help + unpinnedDoubt(release) : help,
        location: locatePath(instance, evaluated.expanded, path),
      };
      return { address: instance.address, finding };
    },
  );
}

export function ownConfigCheck(rules: readonly LoadedRule[]): OwnCheck {
  return (instance, releases) => {
    const selected = rules.filter((rule) => checksInstance(rule, instance));
    return selected.length > 0 ? checkInstance(instance, releases, selected) : [];
  };
}
