import { decodeText } from '../../files/read.ts';
import { parsePlanJson } from '../../terraform/plan-json.ts';
import type { Plan } from '../../terraform/plan.ts';

/**
 * Tells an input by its content. It gives at least one plan, or throws.
 * Plan JSON comes first and loads no other reader: it is the common case, and the largest.
 */
export async function parsePlans(bytes: Uint8Array, name: string): Promise<Plan[]> {
  const text = decodeText(bytes);
  const plan = parsePlanJson(text, name);
  return plan ? [plan] : (await import('./text.ts')).plansInText(text, name);
}
