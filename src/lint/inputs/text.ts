import { planOfPreview } from '../../providers/pulumi/plan.ts';
import { readPreviewText } from '../../pulumi/preview-text.ts';
import { markRead, type Output, unreadLines } from '../../terraform/plan-text/line-reader.ts';
import { readExcerpt, readPlanText } from '../../terraform/plan-text/read.ts';
import type { Plan } from '../../terraform/plan.ts';
import { queuedUnits, splitByUnit } from '../../terraform/terragrunt/log.ts';
import { InputError } from '../../util/errors.ts';
import { documentsInLines, parseDocument, plansInDocuments } from './documents.ts';
import { refuseFailedRun, reportsError } from './failed-plan.ts';
import { explainText, MAKE_A_PLAN, refuseOldText, refuseWrapperOutput } from './not-a-plan.ts';
import { breaksOff, refuseUnreadPlans } from './unread.ts';

/** Each reader marks the lines that it takes, and the next sees only the rest. */
function plansInOutput(output: Output): Plan[] {
  const { name, lines, unit } = output;
  const documents = plansInDocuments(documentsInLines(output), name);
  const printed = readPlanText(output);
  if (printed.every(({ changes }) => changes.length === 0)) refuseOldText(lines, name);
  const previews = readPreviewText(unreadLines(output), name, (start, end) => markRead(output, start, end));
  const plans = [...printed, ...documents, ...previews.map((preview) => planOfPreview(preview, name))];

  const failed = output.failed || reportsError(output);
  const last = plans.at(-1);
  if (failed && !last) throw new InputError(`${name} is the log of a run that failed. Fix the error, and plan again.`);
  if (failed && last) last.incomplete = 'errored';
  else if ((last || unit !== undefined) && breaksOff(output)) {
    plans.push({ name, form: 'text', changes: [], incomplete: 'fragment' });
  }
  return plans.map((plan, index) => ({ ...plan, unit, name: plans.length > 1 ? `${name} (plan ${index + 1})` : name }));
}

function plansInOutputs(outputs: Output[], text: string, name: string): Plan[] {
  refuseWrapperOutput(outputs.at(-1)?.lines ?? [], name);
  const plans = outputs.flatMap(plansInOutput);
  // For text that is all UTF-16, `explainText` has the better advice.
  if (plans.length > 0 || !text.slice(0, 2).includes('\0')) refuseUnreadPlans(outputs);
  if (plans.length === 0) plans.push(...outputs.flatMap(readExcerpt));
  if (plans.length === 0)
    throw explainText(
      outputs.flatMap(({ lines }) => lines),
      name,
    );
  const queued = queuedUnits(outputs).size;
  if (plans.length < queued) {
    throw new InputError(
      `${name} lists ${queued} Terragrunt units, but has a plan for only ${plans.length}. Lint the whole log of a run that succeeded.`,
    );
  }
  return plans;
}

function plansInLog(text: string, name: string): Plan[] {
  const outputs = splitByUnit(text, name);
  let plans: Plan[];
  try {
    plans = plansInOutputs(outputs, text, name);
  } catch (error) {
    if (error instanceof InputError) refuseFailedRun(outputs, name, []);
    throw error;
  }
  refuseFailedRun(outputs, name, plans);
  return plans;
}

/** Reads any text that is not one document of plan JSON in UTF-8. */
export function plansInText(text: string, name: string): Plan[] {
  const document = parseDocument(text);
  // One event, or what `validate -json` prints, is a log too.
  if (!document || '@level' in document || document.valid === false) return plansInLog(text, name);
  const plans = plansInDocuments([document], name);
  if (plans.length === 0) throw new InputError(`${name} is JSON, but not a plan. ${MAKE_A_PLAN}`);
  if (plans.some(({ form, incomplete }) => form === 'pulumi' && incomplete === 'errored')) {
    refuseFailedRun(splitByUnit(text, name), name, plans);
  }
  return plans;
}
