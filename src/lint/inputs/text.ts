import { planOfPreview } from '../../proxmox/pulumi/plan.ts';
import { readPreviewText } from '../../pulumi/preview-text.ts';
import type { Output } from '../../terraform/plan-text/line-reader.ts';
import { readPlanText } from '../../terraform/plan-text/read.ts';
import type { Plan } from '../../terraform/plan.ts';
import { splitByUnit } from '../../terraform/terragrunt.ts';
import { InputError } from '../../util/errors.ts';
import { documentsInLines, parseDocument, plansInDocuments } from './documents.ts';
import { diagnose, reportsError } from './failed-plan.ts';
import { explainText, MAKE_A_PLAN, refuseOldText, refuseWrapperOutput } from './not-a-plan.ts';

function plansInOutput(output: Output): Plan[] {
  const { name, lines } = output;
  const printed = readPlanText(output);
  if (printed.every(({ changes }) => changes.length === 0)) refuseOldText(lines, name);
  const plans = [...printed, ...plansInDocuments(documentsInLines(output), name)];
  const preview = plans.length === 0 ? readPreviewText(lines, name) : undefined;
  if (preview) return [planOfPreview(preview, name)];
  const failed = reportsError(output);
  const last = plans.at(-1);
  const diagnosis = failed || !last ? diagnose(output) : undefined;
  if (diagnosis) throw diagnosis;
  if (failed && !last)
    throw new InputError(`${name} is the log of a plan that failed. Mend the error in it, and plan again.`);
  if (failed && last) last.incomplete = 'errored';
  // A unit that began to plan and then fell silent must not pass for one without changes.
  const wasCutOff =
    output.unit !== undefined && !last && lines.some((line) => /: (?:Refreshing state|Reading)\.\.\./.test(line));
  return wasCutOff ? [{ name, form: 'text', changes: [], incomplete: 'fragment' }] : plans;
}

function plansInLog(text: string, name: string): Plan[] {
  const outputs = splitByUnit(text, name);
  refuseWrapperOutput(outputs.at(-1)?.lines ?? [], name);
  const plans = outputs.flatMap((output) => plansInOutput(output).map((plan) => ({ ...plan, unit: output.unit })));
  if (plans.length === 0)
    throw explainText(
      outputs.flatMap(({ lines }) => lines),
      name,
    );
  return plans;
}

/** Reads any text that is not one document of plan JSON. */
export function plansInText(text: string, name: string): Plan[] {
  const document = parseDocument(text);
  if (!document) return plansInLog(text, name);
  const plans = plansInDocuments([document], name);
  if (plans.length === 0) throw new InputError(`${name} is JSON, but not a plan. ${MAKE_A_PLAN}`);
  return plans;
}
