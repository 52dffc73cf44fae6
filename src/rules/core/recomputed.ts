import type { Line } from '../../terraform/changed-line.ts';
import { hasMark, marksAt } from '../../terraform/marks.ts';
import { declarationOf } from '../../terraform/plan-configuration.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, objectsIn, type Json, type JsonObject } from '../../util/json.ts';
import type { Change } from '../change.ts';
import { pathsOf } from '../lines.ts';
import { say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';

/** Whether no block on the way to `path` sets it. Indexes are not trusted: a provider may keep blocks as a set. */
function isUndeclared(declaration: JsonObject, planned: Json | undefined, path: AttributePath): boolean {
  const [name = '', index, ...rest] = path;
  if (index === undefined) return !Object.hasOwn(declaration, name);
  const blocks = objectsIn(declaration[name]);
  // Blocks that the declaration lacks come from `dynamic`, which plan JSON leaves out.
  if (rest.length === 0 || blocks.length === 0 || blocks.length !== objectsIn(valueAt(planned, [name])).length)
    return false;
  return blocks.every((block) => isUndeclared(block, valueAt(planned, [name, index]), rest));
}

function isComputed(change: Change, declaration: JsonObject | undefined, { path, before }: Line): boolean {
  if (path.length === 1 && path[0] === 'id') return true;
  // A `dynamic` block over an unknown collection looks like a computed list.
  const mayBeBlocks = Array.isArray(before) && before.every(isJsonObject);
  if (declaration && !mayBeBlocks && isUndeclared(declaration, change.after, path)) return true;
  const { config } = change;
  return !!config && valueAt(config.values, path) === undefined && !hasMark(marksAt(config.unknown, path));
}

export const recomputed: CoreRule = {
  id: 'core/recomputed',
  summary: 'A value that the provider computes goes unknown because of another change.',
  stage: 'unexplained',
  checkPlan(change, report) {
    const unknown = change.lines.filter((line) => line.unknown && !line.forcesReplacement && !change.verdictOf(line));
    if (unknown.length === 0) return;
    // A Proxmox provider's own rules judge its updates. With no other line, an update has a cause that is not shown.
    if (change.action === 'update' && (change.release || unknown.length === change.lines.length)) return;
    const declaration = declarationOf(change.plan, change.blockAddress);
    const lines = unknown.filter((line) => isComputed(change, declaration, line));
    report.noise({
      lines,
      message: say`The {configuration} does not set ${pathsOf(change, lines)}. The provider works such values out again after the change.`,
      help: 'Nothing to do here. Resources that use these values may change too.',
    });
  },
};
