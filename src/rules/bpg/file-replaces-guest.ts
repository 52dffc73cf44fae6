import type { Plan } from '../../terraform/plan.ts';
import { oncePer } from '../../util/memo.ts';
import { pathOf } from '../lines.ts';
import { say } from '../phrase.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

/** The files, downloads and images that a plan replaces, by their volume id. */
const replacedFiles = oncePer(({ changes }: Plan) => {
  const files = changes.filter(({ action, type }) => action === 'replace' && /_(file|image)$/.test(type));
  return new Map(files.map((file) => [file.before?.id, file.address]));
});

export const fileReplacesGuest: ProviderRule = {
  id: 'bpg/file-replaces-guest',
  summary: 'A guest is replaced only because the image or snippet that it refers to is.',
  ...BPG_GUESTS,
  actions: ['replace'],
  attributes: ['disk', 'initialization', 'operating_system'],
  checkPlan(change, report) {
    for (const line of change.lines) {
      const file = line.unknown && line.forcesReplacement && line.before && replacedFiles(change.plan).get(line.before);
      if (!file) continue;
      // The hazard is the replacement, which its own rule reports.
      report.real({
        path: line.path,
        message: say`${file} is replaced in this {plan}, so its id is unknown {until apply}. That alone replaces this guest.`,
        help: say`Write ${pathOf(change, line)} as the literal ${change.show('before', line.path)}, or keep that file from being replaced.`,
      });
    }
  },
};
