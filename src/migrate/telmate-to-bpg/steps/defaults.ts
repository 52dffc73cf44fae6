import { attributeOf, blocksOf, contentsAt, setAttribute } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import { has } from '../../../providers/telmate/releases.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { sitesIn } from '../../engine/site.ts';
import { blockAt } from '../moves.ts';

function supply(body: DraftBlock, name: string, text: string): void {
  if (!attributeOf(body, name)) setAttribute(body, name, text);
}

const hasGuests = ({ sites }: ResourceDraft): boolean => sites.some(({ instance }) => instance);

/** Writes out Telmate's defaults where bpg's differ. Where there are guests, what they have is written instead. */
export const vmDefaults: Step = {
  id: 'telmate-to-bpg/defaults',
  migrate(vm) {
    const { block, source } = vm;
    const [isClone, isVersion3] = [blocksOf(block, 'clone').length > 0, has(source, 'hasDiskTree')];
    for (const disk of isVersion3 ? contentsAt(block, ['disk']) : [])
      if (!sitesIn(vm.sites, disk).some(({ instance }) => instance)) supply(disk, 'replicate', 'false');
    // A new clone would keep its template's.
    const hasDefaultMemory = vm.sites.every(({ instance }) => !instance?.guest?.settings.has('memory'));
    if (isClone && hasDefaultMemory) supply(blockAt(block, ['memory'], blocksOf(block, 'cpu')[0]), 'dedicated', '512');
    if (hasGuests(vm)) return;
    supply(block, 'on_boot', 'false');
    supply(blockAt(block, ['cpu']), 'type', '"host"');
    if (!isClone || isVersion3) supply(block, 'scsi_hardware', '"lsi"');
    if (!isClone) return;
    vm.note({
      message:
        "Only the syntax was converted. Every disk of the template must be declared, or an edit of any disk detaches it. So must the cloud-init drive's storage, unless it is local-lvm.",
      help: 'Declare what `qm config` shows for the template. With state and --guest-configs, tfpx does that itself.',
    });
  },
};

export const containerDefaults: Step = {
  id: 'telmate-to-bpg/defaults',
  migrate(container) {
    if (hasGuests(container)) return;
    for (const name of ['start_on_boot', 'started']) supply(container.block, name, 'false');
    if (contentsAt(container.block, ['operating_system']).every((system) => attributeOf(system, 'type'))) return;
    container.note({
      message: 'Proxmox no longer detects the OS type: bpg sends "unmanaged", and the network is then not set up.',
      help: 'Set operating_system.type, such as "debian".',
    });
  },
};
