import { InputError } from '../../util/errors.ts';
import type { Location } from '../../util/location.ts';
import { JsoncFile } from './jsonc.ts';

const FORMAT_VERSION = 1;
/** In the order in which entries are sorted and written. */
const FIELDS = ['plan', 'file', 'address', 'rule', 'path', 'values'] as const;

/** One accepted finding. It holds no value and no line number. `values` is a digest of its lines, after masking. */
export type BaselineEntry = Partial<Record<(typeof FIELDS)[number], string>> & { rule: string; address: string };

export interface Baseline {
  path: string;
  entries: (BaselineEntry & { location: Location })[];
}

/** An entry as its line of the file, which is also its identity. */
export const entryText = (entry: BaselineEntry): string => JSON.stringify(entry, [...FIELDS]);

export function formatBaseline(command: string, entries: readonly BaselineEntry[]): string {
  const lines = entries.map((entry) => `    ${entryText(entry)}`).sort();
  const list = lines.length > 0 ? `[\n${lines.join(',\n')}\n  ]` : '[]';
  return `{\n  "formatVersion": ${FORMAT_VERSION},\n  "command": "${command}",\n  "noise": ${list}\n}\n`;
}

export function parseBaseline(path: string, text: string, command: string): Baseline {
  const file = new JsoncFile(path, text, 'baseline');
  const members = file.open('formatVersion', FORMAT_VERSION, ['formatVersion', 'command', 'noise']);
  const writer = members.get('command');
  if (!writer || !members.has('noise')) throw new InputError(`${path} is no baseline: it lacks "command" or "noise".`);
  if (writer.value !== command)
    throw file.error(writer, `This baseline is not from ${command}. Give each command a file of its own.`);
  const entries = file.itemsOf(members.get('noise'), 'noise').map((node) => {
    const entry = file.entry(node, 'baseline entry', FIELDS);
    const fields = Object.fromEntries([...entry.members.keys()].map((key) => [key, entry.text(key)]));
    return { ...fields, rule: entry.text('rule'), address: entry.text('address'), location: file.at(node) };
  });
  return { path, entries };
}
