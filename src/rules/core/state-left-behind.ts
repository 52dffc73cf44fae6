import { formatRelease } from '../../providers/releases.ts';
import { guestKindOf, providerOfType } from '../../providers/resource-types.ts';
import { schemaErrorsOf } from '../../providers/schema-fit.ts';
import { formatAddress } from '../../hcl/address.ts';
import { formatPath } from '../../util/attribute-path.ts';
import type { ConfigReporter, ConfiguredResource } from '../config-contract.ts';
import type { CoreRule } from '../rule.ts';
import { listOf } from '../wording.ts';

/** A provider drops the attributes that it no longer has, and fills in the new ones. Only a wrong type stops it. */
function checkTypes({ state, schemas, release }: ConfiguredResource, report: ConfigReporter): void {
  const undecodable = schemaErrorsOf(state?.attributes ?? {}, schemas).filter(({ problem }) => problem === 'type');
  // A newer release may have changed a type itself.
  if (undecodable.length === 0 || release.newer) return;
  const paths = listOf(undecodable.map(({ path }) => formatPath(path)));
  report.hazard({
    message: `${formatRelease(release)} cannot decode this guest's state, which has another release's type for ${paths}. Every plan fails.`,
    help: `Run tfpx migrate-state --to ${formatRelease(release)} on this module.`,
  });
}

function checkProvider({ state, orphans, release, guestKind }: ConfiguredResource, report: ConfigReporter): void {
  if (state) return;
  const stranded = orphans.filter(
    ({ address: { type } }) => guestKindOf(type) === guestKind && providerOfType(type) !== release.provider,
  );
  if (stranded.length === 0) return;
  const addresses = listOf(stranded.map(({ address }) => formatAddress(address)));
  report.hazard({
    message: `The HCL has moved to ${release.provider}, and the state still holds ${addresses}. The next apply destroys what the state holds.`,
    help: 'Put the old HCL back, and move HCL and state together with tfpx upgrade. To let a guest go, give it a removed block.',
  });
}

export const stateLeftBehind: CoreRule = {
  id: 'core/state-left-behind',
  summary: 'The provider was changed, and the state beside the HCL cannot follow.',
  checkConfig(resource, report) {
    checkTypes(resource, report);
    checkProvider(resource, report);
  },
};
