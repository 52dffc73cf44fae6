import { planFromJson } from '../../terraform/plan-json.ts';
import type { Plan } from '../../terraform/plan.ts';
import { parseExactJson } from '../../util/exact-json.ts';
import { isJsonObject, type JsonObject } from '../../util/json.ts';
import { explainDocument } from './not-a-plan.ts';

/** Reads JSON documents: a whole file, or one a line, as in event streams and from `terragrunt run --all`. */
export function plansInDocuments(documents: readonly JsonObject[], name: string): Plan[] {
  return documents.flatMap((document, index) => {
    const plan = planFromJson(document, documents.length > 1 ? `${name} (plan ${index + 1})` : name);
    if (plan) return plan;
    const mistake = explainDocument(document, name);
    if (mistake) throw mistake;
    return [];
  });
}

/** Gives nothing for text that is not one JSON object. The parser's own message would quote the text. */
export function parseDocument(text: string): JsonObject | undefined {
  try {
    const document = parseExactJson(text);
    return isJsonObject(document) ? document : undefined;
  } catch {
    return undefined;
  }
}
