import { formatPath, isWithin, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, type Json } from '../../util/json.ts';
import type { Claim, CoreRule } from '../rule.ts';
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

function imagesIn(configured: Json | undefined, path: AttributePath): AttributePath[] {
  if (typeof configured !== 'object' || configured === null) return isImage(path, configured) ? [path] : [];
  const steps = Array.isArray(configured) ? [...configured.keys()] : Object.keys(configured);
  return steps.flatMap((step) => imagesIn(valueAt(configured, [step]), [...path, step]));
}

/** A whole block or an image. Any other ignored difference is usually meant. */
function isReported(path: AttributePath, value: Json | undefined): boolean {
  return !CREATE_ONLY.includes(String(path[0])) && (isJsonObject(value) || isImage(path, value));
}

function neverArrives(path: AttributePath, entry: string): Claim {
  return {
    path,
    message: `The configured ${formatPath(path)} never reaches the guest: ignore_changes covers ${entry}, so no plan applies it.`,
    help: `Take ${entry} out of ignore_changes to apply it, or remove the setting if the guest is right as it is.`,
  };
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
        if (isReported(path, valueAt(config.values, path))) report.noise(neverArrives(path, entry));
        else if (!CREATE_ONLY.includes(String(path[0]))) hiddenEdits.add(entry);
      }
    }
    if (hiddenEdits.size > 0) {
      report.caveat(`ignore_changes hides a difference between the HCL and the guest in ${listOf([...hiddenEdits])}.`);
    }
  },
  checkConfig({ guestKind, values, ignoreChanges, state }, report) {
    for (const ignored of guestKind ? ignoreChanges : []) {
      const entry = formatPath(ignored) || 'all';
      const configured = valueAt(values, ignored);
      const differing = state ? swallowed(configured, valueAt(state.attributes, ignored), ignored) : [];
      const lacking = differing.filter((path) => isReported(path, valueAt(values, path)));
      for (const path of lacking) report.noise(neverArrives(path, entry));
      for (const path of imagesIn(configured, ignored)) {
        if (lacking.some((reported) => isWithin(path, reported))) continue;
        report.noise({
          path,
          message: `ignore_changes covers ${entry}, so the image in ${formatPath(path)} reaches only a new guest. No plan attaches, swaps or ejects it.`,
          help: `Take ${entry} out of ignore_changes.`,
        });
      }
    }
  },
};
