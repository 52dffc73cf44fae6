// Makes each `proxmox_lxc_disk` a `mountpoint` of its container, before the container's own steps run.
import { formatAddress } from '../../../hcl/address.ts';
import { attributeOf, blocksOf, insert, insertAt, remove, setAttribute, take } from '../../../hcl/edit/body.ts';
import { DraftBlock } from '../../../hcl/edit/draft.ts';
import { locate } from '../../../hcl/locate.ts';
import type { Module, Resource } from '../../../hcl/module.ts';
import { ignoredPaths } from '../../../hcl/settings.ts';
import { CONTAINER_TYPE, DISK_TYPE } from '../../../providers/telmate/device-fields.ts';
import { mountNumber, mountsInOrder } from '../../../pve/volumes.ts';
import { groupBy } from '../../../util/group.ts';
import type { Declared, Drafts } from '../../engine/config/hcl-drafts.ts';
import { translateIgnoreChanges } from '../../engine/config/references/ignore-changes.ts';
import { renamesOf } from '../../engine/config/references/renames.ts';
import { flagsForAllThatMoves } from '../../engine/only.ts';
import { asWarning, remarkOf, type Message, type Remark, type Remarks } from '../../engine/report.ts';
import type { Parts } from '../../engine/route.ts';
import type { Request, Survey } from '../../engine/survey.ts';
import { diskBlocksIn, ownersIn, type StoredDisk, storedDisks, vmidIn } from './disks.ts';
import { mountBlock, type Owner, ownerOf } from './mount-block.ts';
import { lostUse, redirect, usesOf } from './references.ts';

const RULE = 'telmate/container-disks';
const MOUNTS = 'mountpoint';

/** One `resource` block of disks. */
interface Disk {
  module: Module;
  resource: Resource;
  block: DraftBlock;
  objects: StoredDisk[];
  /** Whether the HCL asks for more of them than the states have. */
  isPending: boolean;
  /** The blocks of the containers that its objects belong to. */
  containers: Declared[];
  /** The container that it names in its own module. */
  owner?: Owner;
  /** Its block there, if its expressions hold in that place. */
  mount?: { container: Declared; block: DraftBlock };
}

const slotOf = ({ stored }: StoredDisk): number => Number(stored.attributes.slot);
const lowestSlot = ({ objects }: Disk): number => Math.min(...objects.map(slotOf), Number.MAX_SAFE_INTEGER);
const byContainer = (objects: StoredDisk[]): StoredDisk[][] => [
  ...groupBy(objects, ({ container }) => container).values(),
];

/** The state lists a block's instances in the order that a `dynamic` block has them. */
const isInSlotOrder = (objects: StoredDisk[]): boolean =>
  byContainer(objects).every((own) => own.map(slotOf).every((slot, at, slots) => slot > (slots[at - 1] ?? -1)));

function disksOf({ only }: Request, found: Survey, objects: StoredDisk[], drafts: Drafts): Disk[] {
  const declarations = new Map(
    found.declared.flatMap((each) => each.scopes.map(({ instance }) => [instance?.stored, each])),
  );
  const placeOf = ({ file, block }: Resource): string => `${file.path} ${block.start}`;
  const objectsAt = groupBy(objects, ({ workspace, stored }) => {
    const declared = workspace.configuration?.find(stored.address);
    return declared && placeOf(declared);
  });
  if (found.roots.every(({ configuration }) => !configuration?.modules.some((each) => diskBlocksIn(each).length > 0)))
    return [];
  const instances = found.roots
    .flatMap((root) => root.workspaces)
    .flatMap(({ configuration }) => configuration?.instances() ?? []);
  const wanted = groupBy(
    instances.filter(({ type }) => type === DISK_TYPE),
    placeOf,
  );
  const modules = found.roots.flatMap(({ configuration }) => configuration?.modules ?? []);
  const blocks = modules.flatMap((module) =>
    diskBlocksIn(module).map((resource) => [placeOf(resource), { module, resource }] as const),
  );
  const disks = [...new Map(blocks)].flatMap(([place, { module, resource }]): Disk[] => {
    if (only?.staysIn(module, resource)) return [];
    const [block, own] = [drafts.blockOf(resource.file, resource.block), objectsAt.get(place) ?? []];
    const owner = ownerOf(block);
    const container = found.declared.find(
      ({ resource: { type, name }, moduleDirs }) =>
        type === CONTAINER_TYPE && name === owner?.name && moduleDirs.has(module.dir),
    );
    const body = container && drafts.blockOf(container.resource.file, container.resource.block);
    const mount = owner && body && mountBlock(block, body, owner, !isInSlotOrder(own));
    const containers = [
      ...new Set([container, ...own.map((each) => each.container && declarations.get(each.container))]),
    ];
    return [
      {
        ...{ module, resource, block, objects: own, owner: container && owner },
        isPending: (wanted.get(place)?.length ?? 0) > own.length,
        containers: containers.filter((each) => each !== undefined),
        mount: container && mount && { container, block: mount },
      },
    ];
  });
  return disks.sort((one, other) => lowestSlot(one) - lowestSlot(other));
}

const usesIn = ({ block, module }: Disk, drafts: Drafts): ReturnType<typeof usesOf> =>
  usesOf(
    block,
    module.files.map((file) => drafts.fileOf(file)),
  );

function about({ resource: { file, block, type, name } }: Disk, message: Message): Remark {
  return remarkOf(RULE, message, { address: `${type}.${name}`, location: locate(file, block.start) });
}

function fold(disk: Disk, drafts: Drafts): void {
  const { module, resource, block, owner, mount, containers } = disk;
  const file = drafts.fileOf(resource.file);
  const locals = redirect(usesIn(disk, drafts), block, owner, () =>
    drafts.freeLocalName(module, `${resource.name}_disk`),
  );
  if (locals) insertAt(file, locals, file.items.indexOf(block) + 1);
  const guard = blocksOf(block, 'lifecycle').map((lifecycle) => attributeOf(lifecycle, 'prevent_destroy')?.text);
  for (const container of containers) {
    const body = drafts.blockOf(container.resource.file, container.resource.block);
    container.heeded = [MOUNTS];
    if (container === mount?.container)
      insert(body, mount.block, blocksOf(body, MOUNTS).at(-1) ?? blocksOf(body, 'rootfs')[0]);
    if (!guard.includes('true')) continue;
    const lifecycle = blocksOf(body, 'lifecycle')[0] ?? insertAt(body, new DraftBlock('lifecycle'), body.items.length);
    setAttribute(lifecycle, 'prevent_destroy', 'true');
  }
  if (mount) mount.block.above.push(...take(file, block).above);
  else remove(file, block);
}

/** Takes the disks out of the survey, so that nothing else migrates them. */
function forget(found: Survey, objects: StoredDisk[], disks: Disk[]): void {
  const blocks = new Set(disks.map(({ resource }) => `${resource.file.path} ${resource.block.start}`));
  for (const { resource } of objects) found.removed.add(resource);
  found.routed = found.routed.filter(({ resource }) => !found.removed.has(resource));
  found.declared = found.declared.filter(
    ({ resource }) => !blocks.has(`${resource.file.path} ${resource.block.start}`),
  );
}

const ignoresMounts = ({ resource }: Declared): boolean =>
  ignoredPaths(resource.block).some(({ path }) => (path[0] ?? MOUNTS) === MOUNTS);

function whyNotToBpg(disk: Disk, drafts: Drafts): Remark[] {
  const { block, objects, owner, mount, resource } = disk;
  const refuse = (message: string, help: string): Remark[] => [about(disk, { message, help })];
  const [use, help] = lostUse(usesIn(disk, drafts), owner) ?? [];
  if (use && help) {
    const message = `bpg has no resource for ${block.labels.join('.')}, so this reference to it cannot be translated.`;
    return [remarkOf(RULE, { message, help }, { location: locate(use.file.source, Math.max(use.attribute.start, 0)) })];
  }
  if (resource.written.length > 1) return refuse('An override file changes this disk.', 'Merge that into this block.');
  if (blocksOf(block, 'provisioner').length > 0)
    return refuse(
      'In bpg this disk is a block of its container, which has no provisioner of its own.',
      'Move the provisioner to the container.',
    );
  if (mount || (objects.length > 0 && !disk.isPending)) return [];
  return refuse(
    "bpg has a volume only as a container's mount_point. This disk is not in the state yet, and its block does not tell which container is meant.",
    'Write it as a mountpoint block of that container, or apply it first.',
  );
}

function notesToBpg(disk: Disk): Remark[] {
  const ignored = disk.containers.some(ignoresMounts)
    ? " The container's ignore_changes covers mount_point, so an edit of it has no effect."
    : '';
  const origin = disk.mount
    ? ''
    : ' Its expressions do not hold there, so that block has the values that the guest has.';
  const message = `bpg has no such resource. The volume is now a mount_point of its container, and leaves the state without being touched.${origin}${ignored}`;
  return [
    about(disk, {
      message,
      help: 'Change a volume in Proxmox first, and then in the HCL: bpg replaces the container for it.',
    }),
  ];
}

/** bpg has a volume only as a block of its container. */
export const disksToBpg: Parts = {
  ownersIn,
  fold(request, found, drafts, remarks) {
    const { only, routes } = request;
    const workspaces = found.roots.flatMap((root) => root.workspaces);
    const objects = workspaces.flatMap(storedDisks).filter(({ stored }) => !only?.stays(stored.address));
    for (const { workspace, stored, container } of objects) {
      const declared = workspace.configuration?.find(stored.address);
      const where = {
        address: formatAddress(stored.address),
        location: declared && locate(declared.file, declared.block.start),
      };
      const block = (message: string, help: string): number =>
        remarks.blockers.push(remarkOf(RULE, { message, help }, where));
      const flags = routes.flatMap((route) => (route.parts ? flagsForAllThatMoves(route, workspaces) : [])).join('');
      if (!container) {
        block(
          `bpg has a volume only as a container's mount_point, and container ${vmidIn(stored.attributes.container)} is not in this state.`,
          `Leave the disk on Telmate${flags && `, and move the rest with ${flags}`}.`,
        );
      } else if (only?.stays(container.address)) {
        block(
          "bpg has a volume only as a container's mount_point, and this one's container stays on Telmate.",
          'Name the container with --only, and its disks follow.',
        );
      } else if (declared?.presence === 'absent' || stored.deposed || stored.status) {
        block(
          'The next plan would detach this volume.',
          'Apply that first, or put the disk back into the HCL and untaint it.',
        );
      }
    }
    const disks = disksOf(request, found, objects, drafts);
    for (const disk of disks) {
      const blockers = whyNotToBpg(disk, drafts);
      remarks.blockers.push(...blockers);
      if (blockers.length > 0) continue;
      fold(disk, drafts);
      remarks.notes.push(...notesToBpg(disk).map(asWarning));
    }
    forget(found, objects, disks);
  },
};

/** Telmate reads a container's mount points only if they are numbered without a gap, and knows no mount options there. */
function areAllMounts(objects: StoredDisk[]): boolean {
  return byContainer(objects).every((own) => {
    const [{ workspace, container }] = own as [StoredDisk];
    const facts = workspace.cluster.get(vmidIn(container?.attributes.id));
    const mounts = facts ? mountsInOrder(facts) : [];
    return (
      String(mounts.map(mountNumber)) === String(own.map(slotOf)) &&
      mounts.every((drive, at) => mountNumber(drive) === at && !drive.options.mountoptions)
    );
  });
}

function isPlain(disk: Disk, drafts: Drafts): boolean {
  const { block, objects, mount, resource, owner } = disk;
  const isApplied = objects.every(
    ({ workspace, stored }) =>
      !stored.status && !stored.deposed && workspace.configuration?.find(stored.address)?.presence !== 'absent',
  );
  return (
    mount !== undefined &&
    isApplied &&
    objects.length > 0 &&
    resource.written.length === 1 &&
    blocksOf(block).length === 0 &&
    !attributeOf(block, 'depends_on') &&
    !lostUse(usesIn(disk, drafts), owner)
  );
}

function stopIgnoring(body: DraftBlock): void {
  translateIgnoreChanges(body, renamesOf({ [MOUNTS]: { ignore: null } }));
  const [lifecycle] = blocksOf(body, 'lifecycle');
  const list = lifecycle && attributeOf(lifecycle, 'ignore_changes');
  if (!lifecycle || !list || !/^\[\s*\]$/.test(list.text)) return;
  remove(lifecycle, list);
  if (lifecycle.items.length === 0) remove(body, lifecycle);
}

/**
 * A disk plans a change until it has a `mountoptions` block, and with one the provider crashes when it creates it.
 * As a block of its container it has neither fault. A disk that cannot become one is left to its own steps.
 */
export const disksInTelmate: Parts = {
  ownersIn,
  fold(request, found, drafts, remarks: Remarks) {
    // With only one half written, the next plan would detach the volume or make another.
    if (request.keeps !== 'both') return;
    const all = disksOf(request, found, found.roots.flatMap((root) => root.workspaces).flatMap(storedDisks), drafts);
    for (const [container, disks] of groupBy(all, ({ mount }) => mount?.container)) {
      const body = container && drafts.blockOf(container.resource.file, container.resource.block);
      const objects = disks.flatMap((disk) => disk.objects);
      const inOrder = disks.flatMap((disk) => disk.objects.toSorted((one, other) => slotOf(one) - slotOf(other)));
      const ignoresAll = container && ignoredPaths(container.resource.block).some(({ path }) => path.length === 0);
      if (!body || ignoresAll || blocksOf(body, MOUNTS).length > 0) continue;
      if (!disks.every((disk) => isPlain(disk, drafts)) || !areAllMounts(inOrder)) continue;
      stopIgnoring(body);
      for (const disk of disks) {
        fold(disk, drafts);
        const message = `No plan is empty with this ${DISK_TYPE}, so it is now a mountpoint block of its container. The volume is not touched.`;
        remarks.notes.push(about(disk, { message, help: 'Edit it there from now on.' }));
      }
      forget(found, objects, disks);
    }
  },
};
