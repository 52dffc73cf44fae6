import { firstAfter, TELMATE } from '../../providers/telmate/releases.ts';
import { objectsIn, type Json } from '../../util/json.ts';
import { linesIfAny } from '../lines.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';

function claimFor(position: number): Claim {
  return {
    path: ['network', position, 'rate'],
    message:
      'This release sends rate as kB/s, not MB/s, so the NIC gets a thousandth of it. It then reads the rate back a thousand times too high.',
    help: `Remove rate and set the limit with ${firstAfter('mistakesRateUnit')} or later.`,
  };
}

function limitedNics(network: Json | undefined): number[] {
  return objectsIn(network).flatMap(({ rate }, position) => (typeof rate === 'number' && rate > 0 ? position : []));
}

export const nicRateThrottled: ProviderRule = {
  id: 'telmate/nic-rate-throttled',
  summary: "A NIC's rate is sent in the wrong unit, which throttles it a thousandfold.",
  ...TELMATE_VMS,
  releases: TELMATE.mistakesRateUnit,
  fixedIn: firstAfter('mistakesRateUnit'),
  actions: ['create', 'update', 'replace'],
  checkPlan(change, report) {
    for (const position of limitedNics(change.after.network)) {
      const lines = change.linesAt('network', position, 'rate');
      report.hazard({ ...claimFor(position), lines: linesIfAny(lines) });
    }
  },
  checkConfig(resource, report) {
    for (const position of limitedNics(resource.values.network)) report.hazard(claimFor(position));
  },
};
