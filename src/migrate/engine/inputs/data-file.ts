import type { Node } from 'yaml';
import { withLineEndsOf } from '../../../hcl/edit/print.ts';
import { libraries } from '../../../hcl/functions/libraries.ts';
import type { AttributePath } from '../../../util/attribute-path.ts';
import type { Json } from '../../../util/json.ts';
import { splice } from '../../../util/span.ts';

/** Text that no version of YAML reads as a number, a date, a bool or null. */
const isPlain = (text: string): boolean =>
  /^(?=.*[g-wyzG-WYZ]|\d+(\.\d+){3})\w[\w./-]*$/.test(text) &&
  !/^(y|n|yes|no|on|off|true|false|null|0o.*)$/i.test(text);

/** The deepest node on the way to a value, and the steps that are left. JSON is read as the YAML that it also is. */
export function nodeAt(text: string, path: AttributePath): { node?: Node; rest: AttributePath } {
  const yaml = libraries.yaml();
  let node = yaml.parseDocument(text, { schema: 'failsafe' }).contents ?? undefined;
  for (const [at, step] of path.entries()) {
    const inner: unknown = yaml.isCollection(node) ? node.get(String(step), true) : undefined;
    if (!yaml.isNode(inner)) return { node, rest: path.slice(at) };
    node = inner as typeof node;
  }
  return { node, rest: [] };
}

/** A YAML or JSON text with one value changed or added, and all other bytes kept. Nothing if that is not simple. */
export function withDataValue(text: string, isJson: boolean, path: AttributePath, value: Json): string | undefined {
  const yaml = libraries.yaml();
  const { node, rest } = nodeAt(text, path);
  const spelled = (data: Json): string => {
    if (Array.isArray(data)) return `[${data.map(spelled).join(', ')}]`;
    return !isJson && typeof data === 'string' && isPlain(data) ? data : JSON.stringify(data);
  };
  const put = (start: number, end: number, added: string): string =>
    withLineEndsOf(text, splice(text, [{ start, end, text: added }]));
  if (!node?.range) return undefined;
  if (rest.length === 0) {
    const isInline = yaml.isScalar(node) ? !node.type?.startsWith('BLOCK') : yaml.isCollection(node) && node.flow;
    const [start, end] = node.range;
    const isQuoted = typeof value === 'string' && /["']/.test(text.charAt(start));
    return isInline && end > start ? put(start, end, isQuoted ? JSON.stringify(value) : spelled(value)) : undefined;
  }
  const last = yaml.isMap(node) && rest.length === 1 ? node.items.at(-1) : undefined;
  if (!yaml.isMap(node) || !yaml.isNode(last?.key) || !yaml.isNode(last.value)) return undefined;
  const [keyStart, valueEnd] = [last.key.range?.[0] ?? 0, last.value.range?.[1] ?? 0];
  const lead = text.slice(text.lastIndexOf('\n', keyStart) + 1, keyStart);
  const entry = `${spelled(String(rest[0]))}: ${spelled(value)}`;
  if (node.flow) return put(valueEnd, valueEnd, lead.trim() ? `, ${entry}` : `,\n${lead}${entry}`);
  const lineEnd = valueEnd - 1 + text.slice(valueEnd - 1).search(/(?<!\r)\n|\r\n|(?<=\r)\n|$/);
  const at = text[lineEnd - 1] === '\r' ? lineEnd - 1 : lineEnd;
  return put(at, at, `\n${' '.repeat(lead.length)}${entry}`);
}
