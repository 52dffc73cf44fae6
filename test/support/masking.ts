import { lintPlan } from '../../src/lint/plan/lint-plan.ts';
import { maskReport } from '../../src/report/masked.ts';
import { currentMasker, Masker, withMasker } from '../../src/util/masker.ts';

/** Gives `run` a masker of its own, as the command does. */
export const inRun = (run) => withMasker(new Masker({}), run);

/** The report of a plan, as it is printed. */
export const lintMasked = (plan, context?) => inRun(() => maskReport(lintPlan(plan, context), currentMasker()));
