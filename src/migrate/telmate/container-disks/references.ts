// A disk that has become a block has no address. What referred to it reads a local value that stands in its place.
import { attributeOf, blocksOf, remove } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock, type DraftBody, type DraftFile } from '../../../hcl/edit/draft.ts';
import { argument, listText, objectText, operand, sourceOf } from '../../../hcl/edit/source-text.ts';
import { indentRest } from '../../../hcl/edit/indentation.ts';
import type { Expression } from '../../../hcl/syntax.ts';
import { childrenOf } from '../../../hcl/walk.ts';
import { CONTAINER_TYPE } from '../../../providers/telmate/device-fields.ts';
import { splice } from '../../../util/span.ts';
import { ARGUMENTS, FLAGS, inLoop, instancesOf, type Owner } from './mount-block.ts';

const VOLUME = ['id', 'volume'];
const READABLE = [...VOLUME, 'container', ...ARGUMENTS, ...FLAGS];

/** An argument that refers to the disk. */
export interface Use {
  file: DraftFile;
  /** The top-level block that it is in. */
  top: DraftBlock;
  body: DraftBody;
  attribute: DraftAttribute;
  /** Where `TYPE.NAME` stands in its text. */
  spans: { start: number; end: number }[];
}

function spansIn(expression: Expression, [type, name]: string[]): Use['spans'] {
  const inner = childrenOf(expression).flatMap((child) => spansIn(child, [type ?? '', name ?? '']));
  if (expression.kind !== 'traversal') return inner;
  const { source, steps } = expression;
  const [first] = steps;
  const isDisk =
    source.kind === 'variable' && source.name === type && first?.kind === 'attribute' && first.name === name;
  return isDisk ? [{ start: source.start, end: first.end }, ...inner] : inner;
}

export function usesOf(disk: DraftBlock, files: DraftFile[]): Use[] {
  const within = (file: DraftFile, top: DraftBlock, body: DraftBlock): Use[] =>
    body.items.flatMap((item) => {
      if (item.kind === 'block') return within(file, top, item);
      const spans = item.text.includes(disk.labels.join('.')) ? spansIn(item.expression, disk.labels) : [];
      return spans.length > 0 ? [{ file, top, body, attribute: item, spans }] : [];
    });
  return files.flatMap((file) => blocksOf(file).flatMap((top) => (top === disk ? [] : within(file, top, top))));
}

const isAddress = ({ top }: Use): boolean => /^(moved|import|removed)$/.test(top.type);
const isValue = (use: Use): boolean => !isAddress(use) && use.attribute.name !== 'depends_on';

/** The attributes that are read. Where the disk is passed on whole, that may be any. */
function namesReadBy(uses: Use[]): string[] {
  const read = uses.filter(isValue).flatMap(({ attribute: { text } }) => {
    const named = READABLE.filter((name) => new RegExp(String.raw`\.${name}\b`).test(text));
    return named.length > 0 ? named : READABLE;
  });
  return READABLE.filter((name) => read.includes(name));
}

/** A use that nothing can stand in for, and what to do about it. */
export function lostUse(uses: Use[], owner: Owner | undefined): [Use, help: string] | undefined {
  const trigger = uses.find(({ attribute }) => attribute.name === 'replace_triggered_by');
  if (trigger) return [trigger, 'Name its container there instead.'];
  const volume = uses.find((use) => !owner && namesReadBy([use]).some((name) => VOLUME.includes(name)));
  return volume && [volume, "Read the volume from the container's mountpoint instead, or write it out."];
}

function valueText(disk: DraftBlock, owner: Owner | undefined, names: string[]): string {
  const textOf = (name: string): string => attributeOf(disk, name)?.text ?? 'false';
  const container = `${CONTAINER_TYPE}.${owner?.name}${owner?.index ? `[${owner.index}]` : ''}`;
  const volume = `one([for mount in ${container}.mountpoint : mount.volume if mount.mp == ${operand(textOf('mp'))}])`;
  const object = objectText(names.map((name) => [name, VOLUME.includes(name) ? volume : textOf(name)]));
  const instances = instancesOf(disk);
  if (!instances) return object;
  const each = indentRest(inLoop(object, 'key', 'value'), '  ');
  return attributeOf(disk, 'count')
    ? `[\n  for value in ${instances} : ${each}\n]`
    : `{\n  for key, value in ${argument(instances)} : key => ${each}\n}`;
}

function dependOnContainer({ body, top, attribute, spans }: Use, owner: Owner | undefined): void {
  const { expression, text } = attribute;
  const container =
    owner && top.labels.join() !== `${CONTAINER_TYPE},${owner.name}` && `${CONTAINER_TYPE}.${owner.name}`;
  const entries = (expression.kind === 'tuple' ? expression.elements : []).flatMap((entry) =>
    spans.some(({ start }) => start === entry.start) ? container || [] : sourceOf(text, entry),
  );
  if (entries.length > 0) attribute.text = listText([...new Set(entries)]);
  else remove(body, attribute);
}

/** Rewrites the uses. Returns the `locals` block that they now need, if any. */
export function redirect(
  uses: Use[],
  disk: DraftBlock,
  owner: Owner | undefined,
  freeName: () => string,
): DraftBlock | undefined {
  const names = namesReadBy(uses);
  const local = names.length > 0 ? freeName() : undefined;
  for (const use of uses) {
    const { file, top, attribute, spans } = use;
    // The state has the disk under its present address, so such a block has done its work.
    if (isAddress(use)) remove(file, top);
    else if (!isValue(use)) dependOnContainer(use, owner);
    else
      attribute.text = splice(
        attribute.text,
        spans.map((span) => ({ ...span, text: `local.${local}` })),
      );
  }
  return local ? new DraftBlock('locals', [new DraftAttribute(local, valueText(disk, owner, names))]) : undefined;
}
