import { attributeOf, blocksOf, gather, insert, remove, renameAttribute } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { quote } from '../../../hcl/edit/source-text.ts';
import { newestRelease } from '../../../providers/releases.ts';
import { CPU_FLAGS, VM_TYPE } from '../../../providers/telmate/device-fields.ts';
import { telmateFields } from '../../../providers/telmate/fields.ts';
import { has, TELMATE } from '../../../providers/telmate/releases.ts';
import { parseOptions } from '../../../pve/options.ts';
import type { Step } from '../../engine/route.ts';
import { convertAttribute, type Conversion } from '../../engine/values/convert.ts';

/** The attributes that moved into the block, with their names there. */
const IN_BLOCK = Object.fromEntries(
  telmateFields(VM_TYPE, newestRelease('telmate'))
    .all.filter(({ renamed }) => renamed?.hasCpuBlock)
    .map(({ names, renamed }) => [
      names.findLast((name) => !name.includes('.')),
      renamed?.hasCpuBlock?.slice('cpu.'.length),
    ]),
) as Record<string, string>;

/** The string could carry more of PVE's options, as in `host,flags=+aes`. */
export const TYPE_ALONE: Conversion = {
  value: (cpu) => (typeof cpu === 'string' ? (parseOptions(cpu, 'cputype').cputype ?? cpu) : cpu),
  expressions: (cpu) => [`split(",", ${cpu.argument})[0]`],
  onlyIfNeeded: true,
};

/** 3.0.1-rc5 renamed the `cpu` string, and 3.0.1-rc9 gave its name to a block. */
export const cpuType: Step = {
  id: 'telmate/cpu-type',
  breaking: true,
  converts: ['cpu'],
  migrate(vm) {
    if (blocksOf(vm.block, 'cpu').length > 0) return;
    if (attributeOf(vm.block, 'cpu')) remove(vm.block, attributeOf(vm.block, 'cpu_type'));
    renameAttribute(vm.block, 'cpu', 'cpu_type');
    if (!has(vm.target, 'hasCpuBlock')) convertAttribute(vm, vm.block, 'cpu_type', TYPE_ALONE);
    vm.renames.set('cpu', { read: '@.cpu_type' });
  },
};

function flagsIn(type: DraftAttribute | undefined): DraftAttribute[] {
  const written =
    type?.expression.kind === 'literal' ? parseOptions(String(type.expression.value)).flags?.split(';') : undefined;
  return Object.entries(CPU_FLAGS).flatMap(([name, flag]) => {
    const sign = written?.find((each) => each.slice(1) === flag)?.[0];
    return sign ? [new DraftAttribute(name, quote(sign === '+' ? 'on' : 'off'))] : [];
  });
}

/** With no block and no flat setting, a refresh invents a block that every plan then removes. So there always is one. */
export const cpuBlock: Step = {
  id: 'telmate/cpu-block',
  since: TELMATE.hasCpuBlock.from,
  converts: Object.keys(IN_BLOCK),
  migrate(vm) {
    if (blocksOf(vm.block, 'cpu').length > 0) return;
    const block = gather(vm.block, 'cpu', IN_BLOCK, attributeOf(vm.block, 'memory'));
    const flags = flagsIn(attributeOf(block, 'type'));
    convertAttribute(vm, block, 'type', TYPE_ALONE);
    if (flags.length > 0) insert(block, new DraftBlock('flags', flags));
    for (const [old, name] of Object.entries(IN_BLOCK)) vm.renames.set(old, { read: `@.cpu[0].${name}` });
    if (!has(vm.source, 'hasCpuBlock')) vm.renames.set('cpu', { read: '@.cpu[0].type' });
    else vm.renames.delete('cpu');
  },
};
