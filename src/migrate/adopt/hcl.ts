import { annotate, commentAbove } from '../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock, type DraftItem } from '../../hcl/edit/draft.ts';
import { printItems } from '../../hcl/edit/print.ts';
import { literalText, quote } from '../../hcl/edit/source-text.ts';
import { formatPath } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import type { Json } from '../../util/json.ts';
import type { Field } from '../engine/values/fields.ts';
import type { Ignored } from './adopter.ts';
import type { Argument } from './arguments.ts';
import type { AdoptedGuest } from './guest.ts';
import { firstFree } from './names.ts';

/** What the root module around the guests asks of their blocks. */
export interface Surroundings {
  /** The value of `provider`, where the default one will not do. */
  provider?: string;
  /** The one workspace that has the guests, if there are others. */
  workspace?: string;
  locals: ReadonlySet<string>;
}

const HEADING = [
  '# Guests that were made outside Terraform. No template stands behind them, so a replacement',
  '# would start with empty disks. prevent_destroy makes a plan fail that would destroy one.',
];
const SSH_KEYS = /^(ssh)?keys$/;

/** Whether a heredoc gives back exactly these lines, whatever an editor or git does to white space at their ends. */
const suitsHeredoc = (lines: string[]): boolean =>
  lines.some((line) => /^\S/.test(line)) && !lines.some((line) => /[^\S ]|\p{C}| $/u.test(line));

function heredoc(lines: string[]): string {
  const marker = firstFree('EOT', (name) => lines.some((line) => line.trim() === name));
  const body = lines.map((line) => line && `  ${line.replace(/[$%]\{/g, (found) => found[0] + found)}`);
  return [`<<-${marker}`, ...body, marker].join('\n');
}

/** A text gains or loses its last line end only where the provider takes the two for the same. */
function valueText(value: Json, { same }: Field): string {
  if (typeof value !== 'string' || !value.includes('\n')) return literalText(value);
  const bare = value.replace(/\n$/, '');
  const fits = (text: string): boolean => text === value || same?.(text, value) === true;
  const lines = bare.split('\n');
  if (lines.length === 1) return quote(fits(bare) ? bare : value);
  return suitsHeredoc(lines) && fits(`${bare}\n`) ? heredoc(lines) : quote(value);
}

/** Blank lines set blocks and long values apart, but for a block that only leads to others. */
function spaced(items: DraftItem[], isTop: boolean): DraftItem[] {
  const isTall = (item: DraftItem | undefined): boolean => item?.kind === 'block' || item?.text.includes('\n') === true;
  const isTree = !isTop && items.every(({ kind }) => kind === 'block');
  for (const [at, item] of items.entries())
    if (at > 0 && !isTree && (isTall(item) || isTall(items[at - 1]))) item.above.unshift({ text: '' });
  return items;
}

function itemOf(argument: Argument, locals: ReadonlyMap<string, string>): DraftItem {
  const { name, field } = argument;
  if ('block' in argument) {
    const items = argument.block.map((inner) => itemOf(inner, locals));
    const block = new DraftBlock(name, spaced(items, false));
    if (items.length === 0 && field.remark) block.after = ` # ${field.remark}`;
    return block;
  }
  const text = valueText(argument.value, field);
  const local = SSH_KEYS.test(name) ? locals.get(text) : undefined;
  const attribute = new DraftAttribute(name, local ? `local.${local}` : text);
  if (field.remark && !field.like) annotate(attribute, field.remark);
  return attribute;
}

function lifecycleOf(ignored: readonly Ignored[]): DraftBlock {
  const items: DraftItem[] = [new DraftAttribute('prevent_destroy', 'true')];
  const lines = [...groupBy(ignored, ({ why }) => why)].flatMap(([why, entries]) => [
    `  # ${why.replace(/\s+/g, ' ')}`,
    ...entries.map(({ path }) => `  ${formatPath(path)},`),
  ]);
  if (lines.length > 0) items.push(new DraftAttribute('ignore_changes', ['[', ...new Set(lines), ']'].join('\n')));
  return new DraftBlock('lifecycle', items);
}

function resourceOf(adopted: AdoptedGuest, around: Surroundings, locals: ReadonlyMap<string, string>): DraftBlock {
  const meta = around.provider ? [new DraftAttribute('provider', around.provider)] : [];
  if (around.workspace !== undefined) {
    const count = new DraftAttribute('count', `terraform.workspace == ${quote(around.workspace)} ? 1 : 0`);
    annotate(count, 'other workspaces would make it again');
    meta.push(count);
  }
  const items = spaced([...adopted.arguments.map((it) => itemOf(it, locals)), lifecycleOf(adopted.ignored)], true);
  if (meta.length > 0) items[0]?.above.unshift({ text: '' });
  return new DraftBlock('resource', [...meta, ...items], [adopted.address.type, adopted.address.name]);
}

/** The text of each value of the arguments whose name matches, at any depth. */
function textsIn(found: readonly Argument[], names: RegExp): string[] {
  return found.flatMap((each) => {
    if ('block' in each) return textsIn(each.block, names);
    return names.test(each.name) ? [valueText(each.value, each.field)] : [];
  });
}

/** The values that needed an escape or a heredoc, as a file of their own. */
export function escapedValues(guests: readonly AdoptedGuest[]): string {
  const texts = new Set(guests.flatMap((guest) => textsIn(guest.arguments, /./)));
  return [...texts].flatMap((text, at) => (/^<<|[\\{]/.test(text) ? `value_${at} = ${text}\n` : [])).join('');
}

/** The name of a local value for each set of SSH keys that several guests have, the most common first. */
function sharedKeys(guests: readonly AdoptedGuest[], taken: ReadonlySet<string>): Map<string, string> {
  const uses = groupBy(
    guests.flatMap((guest) => textsIn(guest.arguments, SSH_KEYS)),
    (text) => text,
  );
  const names = new Set(taken);
  const shared = [...uses].filter(([, all]) => all.length > 1).sort(([, one], [, other]) => other.length - one.length);
  return new Map(
    shared.map(([text]) => {
      const name = firstFree('ssh_keys', (wish) => names.has(wish));
      names.add(name);
      return [text, name];
    }),
  );
}

/** The top-level blocks of the guests' file, each as text. */
export function guestBlocks(guests: readonly AdoptedGuest[], around: Surroundings): string[] {
  const locals = sharedKeys(guests, around.locals);
  const values = [...locals].map(([text, name]) => new DraftAttribute(name, text));
  return [
    HEADING.join('\n'),
    ...(values.length > 0 ? [printItems([new DraftBlock('locals', spaced(values, true))])] : []),
    ...guests.map((guest) => printItems([resourceOf(guest, around, locals)])),
  ];
}

export function providerBlock(name: string, login: readonly string[]): string {
  const block = new DraftBlock('provider', [], [name]);
  for (const line of login) commentAbove(block, line);
  return printItems([block]);
}
