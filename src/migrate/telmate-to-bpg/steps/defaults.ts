import { annotate, attributeOf, blocksOf, contentsAt, insertAt, setAttribute } from '../../../hcl/edit/body.ts';
import { DraftAttribute, type DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument, piecesOf, quote } from '../../../hcl/edit/source-text.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { stringIn } from '../../../util/json.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { sitesIn } from '../../engine/site.ts';
import { knownValues } from '../../engine/values/convert.ts';
import { possibleValues } from '../../engine/values/possible.ts';
import { blockAt } from '../moves.ts';

/** Writes a default out, or lets it stand in for an input that may be null. */
function supply({ sites }: ResourceDraft, body: DraftBlock, name: string, text: string, after?: string): void {
  const written = attributeOf(body, name);
  if (!written) setAttribute(body, name, text, attributeOf(body, after ?? ''));
  else if (written.text === 'null') written.text = text;
  else if (possibleValues(sites, written.text).includes(null))
    written.text = /^(lookup|try)\(.*, null\)$/.test(written.text)
      ? written.text.replace(/null\)$/, `${text})`)
      : `coalesce(${argument(written.text)}, ${text})`;
}

/** A clone's cloud-init drive lands beside its first disk, and bpg would move it to local-lvm. */
function placeCloudInitDrive({ block }: ResourceDraft): void {
  const [[initialization], [disk]] = [contentsAt(block, ['initialization']), blocksOf(block, 'disk')];
  const storage = disk && attributeOf(disk, 'datastore_id')?.text;
  if (!initialization || !storage || storage === '"local-lvm"' || attributeOf(initialization, 'datastore_id')) return;
  insertAt(initialization, new DraftAttribute('datastore_id', storage), 0);
}

/** The systems whose type is in the name of Proxmox's own templates. */
const SYSTEMS = 'alpine|archlinux|centos|debian|devuan|fedora|gentoo|nixos|opensuse|ubuntu';

const typeIn = (name: unknown): string | undefined =>
  typeof name === 'string' ? new RegExp(SYSTEMS).exec(name)?.[0] : undefined;

/** Proxmox detected the type, but bpg always sends one. The template's name stands in for that. */
function supplyOsType(container: ResourceDraft, system: DraftBlock): void {
  const template = attributeOf(system, 'template_file_id')?.text ?? 'null';
  const written = piecesOf(template).map(typeIn).find(Boolean);
  const byName = `try(regex("${SYSTEMS}", ${argument(template)}), "unmanaged")`;
  if (written) setAttribute(system, 'type', quote(written));
  else if (parseExpression(template).kind !== 'literal')
    setAttribute(system, 'type', container.inputs.local(system, 'os_type', byName));
  if (written ?? possibleValues(container.sites, template).every(typeIn)) return;
  container.warn({
    message:
      'Proxmox no longer detects the OS type. Unless the template\'s name tells it, bpg sends "unmanaged", and the network is then not set up.',
    help: 'Set operating_system.type, such as "debian".',
  });
}

/** Telmate left a guest stopped when it made it, and then let it be. bpg stops it at every apply. */
function warnOfPower(resource: ResourceDraft): void {
  const started = attributeOf(resource.block, 'started');
  if (started?.origin?.name !== 'oncreate' || !possibleValues(resource.sites, started.text).includes(false)) return;
  annotate(started, 'bpg also stops it again, unless ignore_changes has started');
  resource.warn({
    at: started,
    message: 'oncreate = false acted only on creation, but started = false stops the VM at every apply.',
    help: 'If something else starts it, set started = true or add started to ignore_changes.',
  });
}

/** With a size, bpg takes the folder for a storage. Without the size that an existing container has, it replaces that. */
function warnOfSizedBindMounts(container: ResourceDraft): void {
  for (const mount of contentsAt(container.block, ['mount_point'])) {
    const size = attributeOf(mount, 'size');
    if (!size || !knownValues(container, mount, 'volume').some((volume) => stringIn(volume)?.startsWith('/'))) continue;
    container.warn({
      at: size,
      message: 'With a size on a bind mount, a new container would FAIL.',
      help: 'If no container exists yet, delete the size. Otherwise migrate with its state.',
    });
  }
}

const hasGuests = ({ sites }: ResourceDraft): boolean => sites.some(({ instance }) => instance);

/** Writes out Telmate's defaults where bpg's differ. Where there are guests, what they have is written instead. */
export const vmDefaults: Step = {
  id: 'telmate-to-bpg/defaults',
  migrate(vm) {
    const { block, source } = vm;
    const [isClone, isVersion3] = [blocksOf(block, 'clone').length > 0, has(source, 'hasDiskTree')];
    for (const disk of isVersion3 ? contentsAt(block, ['disk']) : [])
      if (!sitesIn(vm.sites, disk).some(({ instance }) => instance)) supply(vm, disk, 'replicate', 'false');
    // A new clone would keep its template's.
    const hasDefaultMemory = vm.sites.every(({ instance }) => !instance?.guest?.settings.has('memory'));
    const hasMemory = contentsAt(block, ['memory']).some((memory) => attributeOf(memory, 'dedicated'));
    if (isClone && hasDefaultMemory && !hasMemory)
      supply(vm, blockAt(block, ['memory'], blocksOf(block, 'cpu')[0]), 'dedicated', '512');
    if (hasGuests(vm)) return;
    supply(vm, block, 'on_boot', 'false', 'migrate');
    supply(vm, blockAt(block, ['cpu']), 'type', '"host"');
    if (!isClone || isVersion3) supply(vm, block, 'scsi_hardware', '"lsi"', 'migrate');
    placeCloudInitDrive(vm);
    warnOfPower(vm);
    if (!isClone) return;
    vm.warn({
      message:
        "Only the syntax was converted. Every disk of the template must be declared, or an edit of any disk detaches it. Check the cloud-init drive's storage too.",
      help: 'Declare what `qm config` shows for the template. With state and --guest-configs, tfpx does that itself.',
    });
  },
};

export const containerDefaults: Step = {
  id: 'telmate-to-bpg/defaults',
  migrate(container) {
    if (hasGuests(container)) return;
    for (const name of ['start_on_boot', 'started']) supply(container, container.block, name, 'false');
    warnOfSizedBindMounts(container);
    const units = contentsAt(container.block, ['cpu']).flatMap((cpu) => attributeOf(cpu, 'units') ?? []);
    for (const added of units.filter(({ origin }) => !origin)) annotate(added, "Telmate's default");
    for (const system of contentsAt(container.block, ['operating_system']))
      if (!attributeOf(system, 'type')) supplyOsType(container, system);
  },
};
