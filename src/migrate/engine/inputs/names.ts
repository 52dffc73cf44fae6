import { typeOf } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import { chainTo } from '../site.ts';

/** What a new input or local for an attribute is called: `memory`, `disk_size`, `scsi1_disk_size`. */
export function inputNameOf({ block }: ResourceDraft, body: DraftBlock, name: string): string {
  const types = (chainTo(block, body) ?? []).map(typeOf);
  const slots = types.slice(0, -1).filter((type) => /\d$/.test(type));
  return [...slots, ...types.slice(-1), name].join('_');
}

/** `disk_size` for `var.disk_size`, and `master_disk` for `local.master.disk`. */
export function referenceNameOf(text: string): string | undefined {
  return /^(?:var|local)\.([\w.-]+)$/.exec(text)?.[1]?.replaceAll('.', '_');
}
