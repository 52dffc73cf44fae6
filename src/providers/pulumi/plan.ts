import type { ProviderVersion } from '../../hcl/lock-file.ts';
import {
  isWhole,
  NEW_SECRET,
  PART_OF_REPLACEMENT,
  PASSIVE,
  SECRET,
  UNKNOWN_OUTPUT,
  type Preview,
  type Step,
} from '../../pulumi/preview.ts';
import { mirrorOf } from '../../terraform/marks.ts';
import type { Action, HiddenParts, Plan, ResourceChange } from '../../terraform/plan.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import { guestKindOf, isModelledGuest } from '../resource-types.ts';
import { bpgName, bpgPath, bpgValues, spellPulumiPath } from './names.ts';
import { namedVersions, possibleVersions } from './preview-versions.ts';
import { PULUMI_SOURCE } from './releases.ts';
import { bpgTypeOf, isProxmoxToken } from './tokens.ts';

const ACTIONS = new Map<string, Action>([
  ['create', 'create'],
  ['update', 'update'],
  ['delete', 'delete'],
  ['replace', 'replace'],
  ['create-replacement', 'replace'],
  ['import-replacement', 'replace'],
  // With no `replace` beside it, it deletes what an earlier run left over.
  ['delete-replaced', 'delete'],
  ['import', 'no-op'],
]);

/** One step for each resource: `--show-replacement-steps` lists three, and the log of `up` shows all twice. */
function decisiveSteps(steps: readonly Step[]): Step[] {
  const replaced = new Set(steps.filter(({ op }) => op === 'replace').map(({ urn }) => urn));
  const decisive = new Map<string, Step>();
  steps.forEach((step, index) => {
    const { op, urn, type } = step;
    if (PASSIVE.test(op) || (replaced.has(urn) && PART_OF_REPLACEMENT.test(op))) return;
    // A fragment of text may have no URN to tell two resources apart by.
    const key = urn === type ? String(index) : `${op} ${urn}`;
    if (!decisive.has(key)) decisive.set(key, step);
  });
  return [...decisive.values()];
}

function pathsOf(value: Json | undefined, wanted: readonly string[], path: (string | number)[] = []): AttributePath[] {
  if (typeof value === 'string') return wanted.includes(value) ? [[...path]] : [];
  const entries = Array.isArray(value) ? [...value.entries()] : isJsonObject(value) ? Object.entries(value) : [];
  return entries.flatMap(([step, inner]) => {
    path.push(step);
    const found = pathsOf(inner, wanted, path);
    path.pop();
    return found;
  });
}

/** Takes the unknown values out of `values`, as plan JSON does, and gives their mirror. */
function extractUnknown(values: JsonObject | null): Json {
  const paths = pathsOf(values, [UNKNOWN_OUTPUT]);
  for (const path of paths) {
    const [parent, step = ''] = [valueAt(values, path.slice(0, -1)), path.at(-1)];
    if (Array.isArray(parent)) parent[Number(step)] = null;
    else if (isJsonObject(parent)) delete parent[step];
  }
  return mirrorOf(paths);
}

/** A guest's properties under bpg's names, with the id that Terraform would hold. */
function guestSides(step: Step, action: Action): Pick<Step, 'before' | 'after'> {
  const id = step.id === undefined ? {} : { id: step.id };
  const before: JsonObject | null = step.before && { ...bpgValues(step.before), ...id };
  const after: JsonObject | null = step.after && { ...bpgValues(step.after), ...id };
  if (before && after && action === 'replace') {
    after.id = UNKNOWN_OUTPUT;
    // The new guest keeps the number only if the program fixes it.
    if (step.inputs && !step.inputs.written.includes('vmId')) before.vm_id = after.vm_id = null;
  }
  return { before, after };
}

function hiddenParts(step: Step, translate: (path: AttributePath) => AttributePath): HiddenParts | undefined {
  if (step.partial.length + step.inexact.length === 0) return undefined;
  const isList = (path: AttributePath): boolean => Array.isArray(valueAt(step.after, path));
  const objects = step.partial.filter((path) => !isList(path)).map(translate);
  return {
    attributesOf: objects,
    blocksOf: objects,
    elementsOf: step.partial.filter(isList).map(translate),
    inexact: step.inexact.map(translate),
  };
}

function changeOf(step: Step): ResourceChange {
  const type = bpgTypeOf(step.type) ?? step.type;
  const known = ACTIONS.get(step.op) ?? 'other';
  const action = known === 'delete' && step.retained ? 'forget' : known;
  const isGuest = isModelledGuest(type);
  const { before, after } = isGuest ? guestSides(step, action) : step;
  const translate = (path: AttributePath): AttributePath => (isGuest ? bpgPath(path, [step.before, step.after]) : path);
  return {
    address: step.urn,
    type,
    provider: isProxmoxToken(step.type) ? 'bpg/proxmox' : undefined,
    action,
    createBeforeDestroy: step.createsFirst,
    importing: step.op === 'import',
    before,
    after,
    hidden: hiddenParts(step, translate),
    replacePaths: step.replacePaths.map(translate),
    afterUnknown: extractUnknown(after),
    beforeSensitive: mirrorOf(pathsOf(before, [SECRET])),
    afterSensitive: mirrorOf(pathsOf(after, [SECRET, NEW_SECRET])),
    defaulted: isGuest ? step.inputs?.defaulted.map(bpgName) : undefined,
    location: step.location,
    spellPath: isGuest ? (path) => spellPulumiPath(path, guestKindOf(type)) : undefined,
  };
}

/** Gives a preview as a plan of bpg's, so that bpg's rules judge it. */
export function planOfPreview(preview: Preview, name: string): Plan {
  const withSource = (version: string): ProviderVersion => ({ source: PULUMI_SOURCE, version });
  return {
    name,
    form: 'pulumi',
    changes: decisiveSteps(preview.steps).map(changeOf),
    incomplete: preview.errored ? 'errored' : isWhole(preview) ? undefined : 'fragment',
    providers: namedVersions(preview.steps).map(withSource),
    possibleProviders: possibleVersions(preview.steps).map(withSource),
  };
}
