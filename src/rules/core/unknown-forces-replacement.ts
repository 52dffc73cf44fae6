import type { Line } from '../../terraform/changed-line.ts';
import { sourcesOf } from '../../terraform/plan-configuration.ts';
import type { Action, Plan } from '../../terraform/plan.ts';
import { oncePer } from '../../util/memo.ts';
import type { Change } from '../change.ts';
import { pathsOf } from '../lines.ts';
import { either, say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { forcingLines, reportDestruction } from './destruction.ts';

const FATES: Partial<Record<Action, string>> = {
  create: 'created',
  read: 'read only during apply',
  update: 'updated',
  replace: 'replaced',
};

const deferredReads = oncePer((plan: Plan) =>
  plan.changes.filter(({ action }) => action === 'read').map(({ address }) => address),
);

function originOf({ plan, blockAddress }: Change, lines: Line[]): string {
  const sources = lines.map((line) => sourcesOf(plan, blockAddress, line.path));
  const changes = new Set(sources.flatMap((source) => source.changes));
  const fates = [...changes].map(({ address, action }) => `${address} (${FATES[action] ?? 'changed'} in this plan)`);
  if (fates.length > 0) return ` It comes from ${listOf(fates)}.`;

  const reference = sources.flatMap((source) => source.references)[0];
  const reads = deferredReads(plan);
  return (
    (reference ? ` It comes from ${reference}.` : '') +
    (reads.length > 0 ? ` This plan puts off reading ${listOf(reads)}.` : '')
  );
}

export const unknownForcesReplacement: CoreRule = {
  id: 'core/unknown-forces-replacement',
  summary: 'A value that is not known until apply forces a replacement, even if it turns out the same.',
  actions: ['replace'],
  stage: 'summary',
  checkPlan(change, report) {
    const lines = forcingLines(change, 'unknown');
    if (lines.length === 0) return;
    reportDestruction(change, report, {
      lines,
      message: say`The value of ${pathsOf(change, lines)} is not known {until apply}, which forces a replacement even if it stays the same.${originOf(change, lines)}`,
      help: either(
        'Write the value as a literal, or apply its source first with -target and plan again. A depends_on on a module also puts off its data sources.',
        'Write the value as a literal, or update its source first with --target and preview again.',
      ),
    });
  },
};
