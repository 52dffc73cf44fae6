import type { Line } from '../../terraform/changed-line.ts';
import type { Change } from '../change.ts';
import { pathsOf } from '../lines.ts';
import { say, spell, type Phrase } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';
import { forcingLines, reportDestruction } from './destruction.ts';

function adviceFor(change: Change, lines: Line[]): Phrase {
  const helps = lines.flatMap((line) => change.claimOn(line)?.help ?? []);
  return (dialect) => [...new Set(helps.map((help) => spell(help, dialect)))].join(' ');
}

export const cosmeticReplacement: CoreRule = {
  id: 'core/cosmetic-replacement',
  summary: 'A difference that changes nothing still forces a replacement.',
  actions: ['replace'],
  stage: 'summary',
  checkPlan(change, report) {
    const lines = forcingLines(change, 'cosmetic');
    const [first] = lines;
    if (!first) return;
    reportDestruction(change, report, {
      lines,
      message: say`The difference in ${pathsOf(change, lines)} is only cosmetic, yet it forces a replacement. ${change.claimOn(first)?.message}`,
      help: adviceFor(change, lines),
    });
  },
};
