import { attributesIn } from '../lines.ts';
import { advise, oldValues } from '../old-values.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';

const ATTRIBUTES = ['pool', 'hastate', 'hagroup', 'protection'];

export const membershipDropped: ProviderRule = {
  id: 'telmate/membership-dropped',
  summary: 'An update takes a guest out of its pool or out of HA, or ends its protection.',
  ...TELMATE_GUESTS,
  actions: ['update'],
  attributes: ATTRIBUTES,
  checkPlan(change, report) {
    const lines = ATTRIBUTES.flatMap((name) => change.linesAt(name)).filter(
      (line) => line.before && !line.after && !line.unknown,
    );
    report.real({
      lines,
      message: `Applying clears ${attributesIn(lines)}, even if it was set outside Terraform.`,
      ...advise(oldValues(change, lines), (values) => `To keep that, write ${values}.`),
    });
  },
};
