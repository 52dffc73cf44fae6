import { formatPath, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, type Json } from '../../util/json.ts';
import type { CoreRule } from '../rule.ts';
import { listOf } from '../wording.ts';

/** An import cannot read how a guest was made, so ignoring that block is the usual advice. */
const CREATE_ONLY = ['clone', 'operating_system'];

/** The configured blocks that the planned value lacks, and the configured values that it contradicts. */
function swallowed(configured: Json | undefined, planned: Json | undefined, path: AttributePath): AttributePath[] {
  if (configured === null || configured === undefined) return [];
  if (typeof configured !== 'object') {
    // Terraform converts between strings, numbers and booleans.
    return typeof planned !== 'object' && String(planned).trim() === String(configured).trim() ? [] : [path];
  }
  if (isJsonObject(configured) && !isJsonObject(planned)) return [path];
  const steps = Array.isArray(configured) ? [...configured.keys()] : Object.keys(configured);
  return steps.flatMap((step) => swallowed(valueAt(configured, [step]), valueAt(planned, [step]), [...path, step]));
}

function isImage(path: AttributePath, value: Json | undefined): boolean {
  return path.includes('cdrom') && typeof value === 'string' && value.includes(':');
}

export const ignoredBlock: CoreRule = {
  id: 'core/ignored-block',
  summary: 'ignore_changes keeps a configured block or CD image from ever reaching the guest.',
  actions: ['no-op', 'update'],
  checkPlan(change, report) {
    // Plan text hides unchanged blocks.
    const config = change.guestKind && !change.resource.hidden ? change.config : undefined;
    if (!config) return;
    const hiddenEdits = new Set<string>();
    for (const ignored of config.ignoreChanges) {
      const entry = formatPath(ignored) || 'all';
      for (const path of swallowed(valueAt(config.values, ignored), valueAt(change.after, ignored), ignored)) {
        if (CREATE_ONLY.includes(String(path[0]))) continue;
        const value = valueAt(config.values, path);
        if (!isJsonObject(value) && !isImage(path, value)) {
          hiddenEdits.add(entry);
          continue;
        }
        report.noise({
          path,
          message: `The configured ${formatPath(path)} never reaches the guest: ignore_changes covers ${entry}, so no plan applies it.`,
          help: `Take ${entry} out of ignore_changes to apply it, or remove the setting if the guest is right as it is.`,
        });
      }
    }
    if (hiddenEdits.size > 0) {
      report.caveat(`ignore_changes hides a difference between the HCL and the guest in ${listOf([...hiddenEdits])}.`);
    }
  },
};
