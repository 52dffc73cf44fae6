import { planOfPreview } from '../../proxmox/pulumi/plan.ts';
import { isDigest, isEvent, readDigest, readEvents } from '../../pulumi/preview-json.ts';
import { planFromJson } from '../../terraform/plan-json.ts';
import type { Plan } from '../../terraform/plan.ts';
import { parseExactJson } from '../../util/exact-json.ts';
import { isJsonObject, type JsonObject } from '../../util/json.ts';
import { explainDocument } from './not-a-plan.ts';

/** Reads JSON documents: a whole file, or one a line, as in event streams and from `terragrunt run --all`. */
export function plansInDocuments(documents: readonly JsonObject[], name: string): Plan[] {
  const events = documents.filter(isEvent);
  if (events.length > 0) return [planOfPreview(readEvents(events, name), name)];
  return documents.flatMap((document, index) => {
    const planName = documents.length > 1 ? `${name} (plan ${index + 1})` : name;
    const plan = isDigest(document)
      ? planOfPreview(readDigest(document, name), planName)
      : planFromJson(document, planName);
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
