import { visit } from 'jsonc-parser';
import { ID_PROPERTY, renameUrn, type Renaming } from '../../providers/pulumi/tokens.ts';
import { DEPENDENCY_KEYS, type Stack } from '../../pulumi/stack.ts';
import { isResourceReference, MAX_DEPTH } from '../../pulumi/values.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { InputError } from '../../util/errors.ts';
import { stringIn, type Json } from '../../util/json.ts';

const URN_KEYS = new Set<unknown>([...DEPENDENCY_KEYS, 'urn', 'provider', 'viewOf', 'aliases']);
/** Objects of a resource that are keyed by property, and lists of property names. The bridge's own record is among them. */
const KEYED_BY_PROPERTY =
  /^(?:inputs|outputs|propertyDependencies|outputs\.__pulumi_raw_state_delta\.obj\.(?:ps|renamed))$/;
const LISTS_PROPERTIES = /^(?:ignoreChanges|replaceOnChanges|additionalSecretOutputs|hideDiff|inputs\.__defaults)$/;

/** Splits a path in the export into the resource and the way on from there. */
function locate({ document }: Stack, path: AttributePath): { resource?: Json; rest: AttributePath } {
  const [root, list] = path;
  const length = list === 'resources' ? 3 : list === 'pending_operations' && path[3] === 'resource' ? 4 : 0;
  if (root !== 'deployment' || length === 0) return { rest: [] };
  return { resource: valueAt(document, path.slice(0, length)), rest: path.slice(length) };
}

/** Replaces each token, URN and id property where it stands, so that every other byte of `text` stays. */
export function renameInStack(text: string, stack: Stack, renamings: ReadonlyMap<string, Renaming>): string {
  const idProperties = new Set([...renamings.values()].map(({ id }) => id));
  const pieces: string[] = [];
  let copied = 0;
  let depth = 0;

  function replace(old: string, value: string | undefined, offset: number, length: number): void {
    if (value === undefined || value === old) return;
    pieces.push(text.slice(copied, offset), JSON.stringify(value));
    copied = offset + length;
  }

  const idOf = (resource: Json | undefined): string | undefined =>
    renamings.get(stringIn(valueAt(resource, ['type'])) ?? '')?.id;

  function newValue(value: string, path: AttributePath): string | undefined {
    const { resource, rest } = locate(stack, path);
    const parent = rest.slice(0, -1);
    if (rest.length === 1 && rest[0] === 'type') return renamings.get(value)?.token;
    if (value === idOf(resource) && LISTS_PROPERTIES.test(parent.join('.'))) return ID_PROPERTY;
    const holdsUrn = URN_KEYS.has(rest[0]) || (rest.at(-1) === 'urn' && isResourceReference(valueAt(resource, parent)));
    return holdsUrn ? renameUrn(value, renamings) : undefined;
  }

  function newKey(key: string, path: AttributePath): string | undefined {
    const { resource, rest } = locate(stack, path);
    const isTaken = valueAt(resource, [...rest, ID_PROPERTY]) !== undefined;
    return key === idOf(resource) && KEYED_BY_PROPERTY.test(rest.join('.')) && !isTaken ? ID_PROPERTY : undefined;
  }

  function descend(): void {
    if (++depth > MAX_DEPTH) throw new InputError(`The stack is nested deeper than the limit of ${MAX_DEPTH} levels.`);
  }

  visit(text, {
    onObjectBegin: descend,
    onArrayBegin: descend,
    onObjectEnd: () => void depth--,
    onArrayEnd: () => void depth--,
    onObjectProperty(key, offset, length, _line, _column, path) {
      if (idProperties.has(key)) replace(key, newKey(key, path()), offset, length);
    },
    onLiteralValue(value: unknown, offset, length, _line, _column, path) {
      if (typeof value !== 'string' || !(value.includes('proxmoxve:') || idProperties.has(value))) return;
      replace(value, newValue(value, path()), offset, length);
    },
  });
  return pieces.join('') + text.slice(copied);
}
