import { attributeOf, blocksOf, contentOf, insert, remove, setAttribute } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { listText, operand, quote, sourceOf, templateText } from '../../../hcl/edit/source-text.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import { CPU_FLAGS, VM_TYPE } from '../../../providers/telmate/device-fields.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { parseOptions } from '../../../pve/options.ts';
import { renamesOf } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { TYPE_ALONE } from '../../telmate/steps/cpu.ts';
import type { Conversion } from '../../engine/values/convert.ts';
import { BLANK_TO_NULL, BOOT_TO_ORDER, numberToFlag, TAGS, ZERO_TO_NULL } from '../conversions.ts';
import { keepEachWhileSet } from '../guards.ts';
import {
  addRenames,
  blockAt,
  gone,
  moveAttributes,
  moveSettings,
  removeAll,
  renamesFor,
  withLaterNames,
  type Moves,
} from '../moves.ts';

const FIRST_NODE: Conversion = {
  value: (nodes) => (Array.isArray(nodes) ? (nodes[0] ?? null) : nodes),
  expressions({ argument: nodes }) {
    const list = parseExpression(nodes);
    const [first] = list.kind === 'tuple' ? list.elements : [];
    return [first ? sourceOf(nodes, first) : `tolist(${nodes})[0]`];
  },
};

const POWER = {
  to: 'started',
  convert: { value: (state) => state !== 'stopped', expressions: (state) => [`${state.operand} != "stopped"`] },
  read: (started) => `(${started} ? "running" : "stopped")`,
} satisfies Moves[string];

export const COMMON_SETTINGS: Moves = { vmid: 'vm_id', target_node: 'node_name', pool: 'pool_id', tags: TAGS };

const SETTINGS = withLaterNames(
  VM_TYPE,
  {
    target_nodes: { to: 'node_name', convert: FIRST_NODE, read: (node) => `toset([${node}])` },
    ...COMMON_SETTINGS,
    desc: 'description',
    onboot: 'on_boot',
    oncreate: 'started',
    vm_state: POWER,
    args: 'kvm_arguments',
    tablet: 'tablet_device',
    scsihw: { to: 'scsi_hardware', convert: BLANK_TO_NULL },
    boot: { to: 'boot_order', convert: BOOT_TO_ORDER, read: (order) => `"order=\${join(";", ${order})}"` },
    automatic_reboot: 'reboot_after_update',
    agent_timeout: {
      to: 'agent.timeout',
      convert: {
        value: (seconds) => (seconds === null ? null : `${Number(seconds)}s`),
        expressions: ({ argument: text }) => [templateText([{ expression: text }, 's']), `try("\${${text}}s", null)`],
      },
      read: (timeout) => `tonumber(trimsuffix(${timeout}, "s"))`,
    },
    agent: numberToFlag('agent.enabled'),
  },
  ['name', 'bios', 'machine', 'hotplug', 'protection'],
);

const HARDWARE = withLaterNames(VM_TYPE, {
  cores: 'cpu.cores',
  sockets: 'cpu.sockets',
  cpu: { to: 'cpu.type', convert: TYPE_ALONE },
  vcpus: 'cpu.hotplugged',
  numa: 'cpu.numa',
  memory: 'memory.dedicated',
  balloon: 'memory.floating',
  // A guest that has no OS type has no such block, and only an entry for the whole block covers that.
  qemu_os: { to: 'operating_system.type', ignore: '@.operating_system' },
});

const IN_CPU: Moves = { vcores: 'hotplugged', units: { to: 'units', convert: ZERO_TO_NULL } };

/** The flags of a `flags` block, or those behind a type such as `host,flags=+aes`, as a list. */
function flagsOf(cpu: DraftBlock, type: DraftAttribute | undefined): string | undefined {
  const written = type?.expression.kind === 'literal' ? parseOptions(String(type.expression.value)).flags : undefined;
  const [block] = blocksOf(cpu, 'flags');
  if (!block || block.type === 'dynamic') return written && listText(written.split(';').map(quote));
  const flags = Object.entries(CPU_FLAGS).flatMap(([name, flag]) => {
    const text = attributeOf(block, name)?.text ?? 'null';
    const fixed = { '"on"': [`"+${flag}"`], '"off"': [`"-${flag}"`], '""': [], null: [] }[text];
    return fixed ?? [`${operand(text)} == "on" ? "+${flag}" : ${operand(text)} == "off" ? "-${flag}" : ""`];
  });
  return flags.some((flag) => flag.endsWith('""')) ? `compact(${listText(flags)})` : listText(flags);
}

function convertHardware(vm: ResourceDraft): void {
  const { block } = vm;
  const hadBlock = blocksOf(block, 'cpu').length > 0;
  const type = attributeOf(block, 'cpu') ?? attributeOf(block, 'cpu_type');
  const asWritten = type && new DraftAttribute('cpu', type.text);
  // Telmate's default type is not bpg's, so there is always something to say.
  const anchor = block.items.find((item) => item.kind === 'attribute' && Object.hasOwn(HARDWARE, item.name));
  blockAt(block, ['cpu'], anchor ?? attributeOf(block, 'node_name'));
  moveSettings(vm, HARDWARE);
  for (const cpu of blocksOf(block, 'cpu').map(contentOf)) {
    const flags = flagsOf(cpu, asWritten);
    moveAttributes(vm, cpu, IN_CPU);
    for (const old of blocksOf(cpu, 'flags')) remove(cpu, old);
    if (flags && flags !== '[]') insert(cpu, new DraftAttribute('flags', flags));
  }
  if (hadBlock || has(vm.source, 'hasCpuBlock'))
    vm.renames.set('cpu', {
      elements: renamesOf({ ...renamesFor(IN_CPU), flags: { ...gone(['flags']).flags, ignore: '@.flags' } }),
    });
  keepEachWhileSet(vm, block, 'operating_system');
}

export const vmSettings: Step = {
  id: 'telmate-to-bpg/settings',
  converts: [...Object.keys({ ...SETTINGS, ...HARDWARE }), 'cpu.vcores', 'cpu.flags', 'current_node'],
  migrate(vm) {
    const { block } = vm;
    // `oncreate` acted once, and not at all beside a power state.
    if (has(vm.source, 'enforcesPower')) removeAll(block, ['oncreate']);
    if (attributeOf(block, 'target_nodes')) {
      const message = 'bpg takes one node, so target_nodes became the node that each guest is on.';
      vm.warn({
        message,
        help: 'If HA moves these guests, add node_name to ignore_changes, or the next apply moves them back.',
      });
    }
    const hasAgent = attributeOf(block, 'agent') !== undefined;
    if (!hasAgent) removeAll(block, ['agent_timeout']);
    moveSettings(vm, SETTINGS);
    // Telmate moves a VM whose node changes. Without this, bpg replaces it.
    setAttribute(block, 'migrate', 'true', attributeOf(block, 'node_name'));
    convertHardware(vm);
    addRenames(vm, {
      id: { read: '"${@.node_name}/qemu/${@.vm_id}"', ignore: null },
      current_node: { read: '@.node_name', ignore: null },
    });
  },
};
