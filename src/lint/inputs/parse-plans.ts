import { decodeText } from '../../files/read.ts';
import { readPlanJson } from '../../terraform/plan-json.ts';
import type { Plan } from '../../terraform/plan.ts';

const ZIP_SIGNATURE = [0x50, 0x4b, 0x03, 0x04];

const isZip = (bytes: Uint8Array): boolean => ZIP_SIGNATURE.every((byte, index) => bytes[index] === byte);

/**
 * Tells an input by its content. It gives at least one plan, or throws.
 * Plan JSON comes first and loads no other reader: it is the common case, and the largest.
 */
export async function parsePlans(bytes: Uint8Array, name: string): Promise<Plan[]> {
  if (isZip(bytes)) return [(await import('../../terraform/plan-file/read.ts')).readPlanFile(bytes, name)];
  const direct = readPlanJson(bytes, name);
  return direct ? [direct] : (await import('./text.ts')).plansInText(decodeText(bytes), name);
}
