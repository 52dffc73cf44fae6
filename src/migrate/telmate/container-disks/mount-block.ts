// The HCL of a `proxmox_lxc_disk`, as a `mountpoint` block of its container.
import { attributeOf, attributesOf, dynamicBlock } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { withLoopVariables } from '../../../hcl/edit/dynamic.ts';
import { argument, operand, piecesOf, templateText } from '../../../hcl/edit/source-text.ts';
import { CONTAINER_TYPE } from '../../../providers/telmate/device-fields.ts';

const TYPE = 'mountpoint';
const COUNT_INDEX = /(?<![\w.])count\.index\b/g;
export const FLAGS = ['acl', 'backup', 'quota', 'replicate', 'shared'];
export const ARGUMENTS = ['slot', 'storage', 'mp', 'size'];

const NAME = String.raw`${CONTAINER_TYPE}\.([\w-]+)`;
const ALL_IDS = String.raw`${NAME}(?:\.\*|\[\*\])\.id`;
const ID_SPELLINGS = [
  String.raw`${ALL_IDS}\[(.+)\]`,
  String.raw`element\(${ALL_IDS}, *(.+)\)`,
  String.raw`${NAME}(?:\[(.+)\])?\.id`,
].map((pattern) => new RegExp(`^${pattern}$`));

/** The container in the disk's own module that its `container` names, and the expression that picks the instance. */
export interface Owner {
  name: string;
  index?: string;
}

const textOf = (block: DraftBlock, name: string): string | undefined => attributeOf(block, name)?.text;

export function ownerOf(disk: DraftBlock): Owner | undefined {
  const id = templateText(piecesOf(textOf(disk, 'container') ?? 'null'));
  const spelled = id === 'each.value.id' ? `${textOf(disk, 'for_each')}[each.key].id` : id;
  const [, name, index] = ID_SPELLINGS.map((pattern) => pattern.exec(spelled)).find(Boolean) ?? [];
  return name === undefined ? undefined : { name, index };
}

/** Spells `each` or `count` as the variables of a loop over the disk's instances. */
export const inLoop = (text: string, key: string, value: string): string =>
  withLoopVariables(text, 'each', key, value).replace(COUNT_INDEX, value);

/** What a loop over the disk's instances goes through, if it has several. */
export function instancesOf(disk: DraftBlock): string | undefined {
  const count = textOf(disk, 'count');
  return textOf(disk, 'for_each') ?? (count && `range(${argument(count)})`);
}

function ownKeyOf(container: DraftBlock): string | undefined {
  if (textOf(container, 'for_each')) return 'each.key';
  return textOf(container, 'count') && 'count.index';
}

/** Whether each container has one such disk, which sees the same `each` or `count`. */
function isAligned(disk: DraftBlock, container: DraftBlock, { name, index }: Owner, settings: string): boolean {
  const [forEach, count, all] = [textOf(disk, 'for_each'), textOf(disk, 'count'), `${CONTAINER_TYPE}.${name}`];
  if (index === undefined) return !forEach && !count;
  if (forEach === all) return index === 'each.key' && !settings.includes('each.value');
  if (forEach) return index === 'each.key' && forEach === textOf(container, 'for_each');
  if (!count || (count !== textOf(container, 'count') && count !== `length(${all})`)) return false;
  return index === 'count.index' || (index === '0' && /\? *1 *: *0$/.test(count));
}

/** The `for_each` of the dynamic block, and how its content spells an expression of the disk's. */
function repeated(
  disk: DraftBlock,
  container: DraftBlock,
  { index }: Owner,
  sorts: boolean,
): [string, (text: string) => string] {
  const [instances, ownKey] = [instancesOf(disk), ownKeyOf(container)];
  const test = index && `${operand(inLoop(index, 'key', 'value'))} == ${ownKey}`;
  if (!instances) return [`${test} ? [1] : []`, (text) => text];
  const [loop, filter] = [`for key, value in ${argument(instances)}`, test ? ` if ${test}` : ''];
  if (sorts) {
    const slot = inLoop(textOf(disk, 'slot') ?? '0', 'key', 'value');
    const bySlot = `{ ${loop} : format("%03d", ${slot}) => { key = key, value = value }${filter} }`;
    return [bySlot, (text) => inLoop(text, `${TYPE}.value.key`, `${TYPE}.value.value`)];
  }
  const kept = textOf(disk, 'count') ? `[${loop} : value${filter}]` : `{ ${loop} : key => value${filter} }`;
  return [test ? kept : instances, (text) => inLoop(text, `${TYPE}.key`, `${TYPE}.value`)];
}

/**
 * Nothing if the container would come to depend on itself. The disk's draft is left as it is.
 * `sorts`: the disk's instances are not in the order of their slots, which is the order that both providers read.
 */
export function mountBlock(
  disk: DraftBlock,
  container: DraftBlock,
  owner: Owner,
  sorts: boolean,
): DraftBlock | undefined {
  const settings = attributesOf(disk).filter(({ name }) => [...ARGUMENTS, ...FLAGS].includes(name));
  const written = settings.map(({ text }) => text).join('\n');
  const [forEach, spell] = isAligned(disk, container, owner, written)
    ? [undefined, (text: string) => text]
    : repeated(disk, container, owner, sorts);
  if (new RegExp(String.raw`\b${CONTAINER_TYPE}\.${owner.name}(?![\w-])`).test(`${forEach} ${written}`))
    return undefined;

  const content = settings.map(({ name, text, above, after }) =>
    Object.assign(new DraftAttribute(name, spell(text)), { above: above.filter((line) => line.text.trim()), after }),
  );
  const slot = spell(textOf(disk, 'slot') ?? '0');
  content.unshift(new DraftAttribute('key', /^\d+$/.test(slot) ? `"${slot}"` : slot));
  return forEach ? dynamicBlock(TYPE, forEach, content) : new DraftBlock(TYPE, content);
}
