import { planOfPreview } from '../../providers/pulumi/plan.ts';
import { isDigest, isEvent, readDigest, readEvents } from '../../pulumi/preview-json.ts';
import { planFromJson } from '../../terraform/plan-json.ts';
import { markRead, type Output } from '../../terraform/plan-text/line-reader.ts';
import type { Plan } from '../../terraform/plan.ts';
import { InputError } from '../../util/errors.ts';
import { parseExactJson } from '../../util/exact-json.ts';
import { isJsonObject, jsonIn, type JsonObject } from '../../util/json.ts';
import { explainDocument } from './not-a-plan.ts';

/** How plan JSON, the events of either program, and a Pulumi preview begin. */
const FIRST_KEY = /^\{?\s*"(?:format_version|@level|sequence|steps|config)"/;

/** Reads JSON documents: a whole file, or one a line, as in event streams and from `terragrunt run --all`. */
export function plansInDocuments(documents: readonly JsonObject[], name: string): Plan[] {
  const previews = readEvents(documents.filter(isEvent), name).map((preview) => planOfPreview(preview, name));
  const plans = documents.flatMap((document) => {
    if (isEvent(document)) return [];
    const plan = isDigest(document) ? planOfPreview(readDigest(document, name), name) : planFromJson(document, name);
    if (plan) return plan;
    const mistake = explainDocument(document, name);
    if (mistake) throw mistake;
    return [];
  });
  return [...previews, ...plans];
}

/** Gives nothing for text that is not one JSON object. */
export function parseDocument(text: string): JsonObject | undefined {
  const document = jsonIn(text, parseExactJson);
  return isJsonObject(document) ? document : undefined;
}

/** The documents that a log holds among other lines, each on one line or indented as by `jq`. */
export function documentsInLines(output: Output): JsonObject[] {
  const { name, lines } = output;
  const documents: JsonObject[] = [];
  for (let first = 0; first < lines.length; first++) {
    const line = lines[first] ?? '';
    const isIndented = line === '{';
    if (!line.startsWith('{') || !FIRST_KEY.test(isIndented ? (lines[first + 1] ?? '') : line)) continue;
    const last = isIndented ? lines.indexOf('}', first) : first;
    const document = parseDocument(lines.slice(first, last + 1).join('\n'));
    if (!document) throw new InputError(`${name} holds JSON that is cut off or damaged. Save it again, whole.`);
    documents.push(document);
    if ('format_version' in document || isEvent(document) || isDigest(document)) markRead(output, first, last + 1);
    first = last;
  }
  return documents;
}
