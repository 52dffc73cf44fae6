import type { KeptDisk } from '../../../providers/bpg/update-disks.ts';
import type { Line } from '../../../terraform/changed-line.ts';
import { blockIn, type JsonObject } from '../../../util/json.ts';
import type { Change } from '../../change.ts';
import type { ConfiguredResource } from '../../config-contract.ts';

/** A slot for a message. Where plan text hid it, the model holds a position that would mislead. */
export const nameOfDisk = (slot: string): string => (slot.startsWith('disk[') ? 'A disk' : `Disk ${slot}`);

/** The lines that stand for an attribute of a disk. A disk that moved in the list may have only its `interface` line. */
export function diskLines(change: Change, { after }: KeptDisk, name: string): readonly Line[] {
  const own = change.linesAt('disk', after.index, name);
  return own.length > 0 ? own : change.linesAt('disk', after.index, 'interface');
}

/** The `cdrom` block in the HCL, if there is one and all of it is known. */
export function configuredCdrom(resource: ConfiguredResource): JsonObject | undefined {
  return resource.isUnknown('cdrom') ? undefined : blockIn(resource.values.cdrom);
}
