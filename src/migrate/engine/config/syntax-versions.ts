import type { Configuration } from '../../../hcl/configuration.ts';
import type { Block } from '../../../hcl/syntax.ts';
import { blocksOf, nameOf } from '../../../hcl/walk.ts';
import { VM_TYPE } from '../../../providers/telmate/device-fields.ts';
import { versionsThatFit } from '../../../providers/telmate/fingerprint.ts';
import { TELMATE_VERSIONS } from '../../../providers/telmate/releases.ts';
import type { JsonObject } from '../../../util/json.ts';

/** The names that a block sets, in the shape that state has. */
function outlineOf(block: Block): JsonObject {
  const { items } = (block.type === 'dynamic' && blocksOf(block, 'content')[0]) || block;
  return Object.fromEntries(items.map((item) => [nameOf(item), item.kind === 'block' ? [outlineOf(item)] : null]));
}

/** What HCL that pins no release was written for: a stable one, unless it has settings that only 3.x knows. */
export function telmateVersionsFor(configuration: Configuration | undefined): readonly string[] {
  const resources = configuration?.modules.flatMap((module) => [...module.resources.values()]) ?? [];
  const fitting = resources
    .filter(({ type }) => type === VM_TYPE)
    .map(({ block }) => versionsThatFit(VM_TYPE, outlineOf(block), false))
    .reduce<readonly string[]>((all, own) => all.filter((version) => own.includes(version)), TELMATE_VERSIONS);
  const stable = TELMATE_VERSIONS.filter((version) => !version.includes('-'));
  return fitting.length === 0 || fitting.some((version) => stable.includes(version)) ? stable : fitting;
}
