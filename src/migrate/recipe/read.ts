import type { Node } from 'jsonc-parser';
import { JsoncFile } from '../../lint/policy/jsonc.ts';
import { BUILT_IN, isSame, parseSource, type ProviderSource } from './provider-source.ts';
import { readStep } from './read-step.ts';
import type { Recipe, TypeRecipe } from './recipe.ts';

const FORMAT_VERSION = 1;
const SOURCE = /^(?:[a-z\d.-]+(?::\d+)?\/)?[a-z\d][\w-]*\/[a-z\d][a-z\d-]*$/i;
const VERSION = /^\d+\.\d+\.\d+(?:-[a-z\d.-]+)?$/i;
const TYPE = /^[A-Za-z_][\w-]*$/;

function readTarget(file: JsoncFile, node: Node): Pick<Recipe, 'to' | 'version'> {
  const [source = '', version, ...rest] = file.textOf(node, '"provider"').split('@');
  const to = parseSource(source);
  const isValid = isSame(to, BUILT_IN) ? version === undefined : SOURCE.test(source) && VERSION.test(version ?? '');
  if (isValid && rest.length === 0) return { to, version };
  throw file.error(node, `"provider" must be NAMESPACE/NAME@VERSION with an exact version, or "${BUILT_IN.written}".`);
}

function readOrigin(file: JsoncFile, node: Node): ProviderSource {
  const text = file.textOf(node, '"from"');
  if (!SOURCE.test(text))
    throw file.error(node, '"from" must be the source of a provider without a version, such as "hashicorp/null".');
  return parseSource(text);
}

function readType(file: JsoncFile, old: string, node: Node): TypeRecipe {
  if (!TYPE.test(old))
    throw file.error(node.parent ?? node, `${JSON.stringify(old)} is not a type of resource, such as "random_string".`);
  const { members, text } = file.entry(node, 'resource type', ['type', 'schemaVersion', 'private', 'steps']);
  const [typeNode, versionNode, privateNode] = ['type', 'schemaVersion', 'private'].map((key) => members.get(key));
  const type = typeNode ? text('type') : old;
  if (typeNode && !TYPE.test(type))
    throw file.error(typeNode, '"type" must be a type of resource, such as "terraform_data".');
  const schemaVersion = versionNode?.value as number | undefined;
  if (versionNode && !(Number.isSafeInteger(schemaVersion) && Number(schemaVersion) >= 0))
    throw file.error(versionNode, '"schemaVersion" must be a whole number, from 0 up.');
  if (type !== old && !versionNode)
    throw file.error(
      node,
      `A new "type" needs "schemaVersion": the version of ${type} in \`terraform providers schema -json\`.`,
    );
  if (privateNode && !['keep', 'drop'].includes(text('private')))
    throw file.error(privateNode, '"private" must be "keep" or "drop".');
  return {
    type,
    schemaVersion,
    dropsPrivate: privateNode ? text('private') === 'drop' : type !== old,
    steps: file.itemsOf(members.get('steps'), 'steps', 'steps').map((step) => readStep(file, step)),
    location: file.at(node),
  };
}

/** Reads a recipe, once the HCL parser has started. `recipes/recipe.schema.json` describes the same format to editors. */
export function parseRecipe(path: string, text: string): Recipe {
  const file = new JsoncFile(path, text, 'recipe');
  const members = file.open('formatVersion', FORMAT_VERSION, [
    '$schema',
    'formatVersion',
    'provider',
    'from',
    'resources',
  ]);
  const required = (key: string): Node => {
    const node = members.get(key);
    if (!node) throw file.error(members.get('formatVersion')?.parent?.parent as Node, `The recipe needs "${key}".`);
    return node;
  };
  const target = readTarget(file, required('provider'));
  const from = members.has('from') ? readOrigin(file, required('from')) : target.to;
  const entries = [...file.membersOf(required('resources'), '"resources"')];
  const resources = new Map(entries.map(([type, node]) => [type, readType(file, type, node)]));
  if (resources.size === 0 && from.name !== target.to.name)
    throw file.error(required('resources'), '"resources" must name the types that move.');
  for (const [old, node] of entries) {
    const { type } = resources.get(old) as TypeRecipe;
    if (type !== old && (resources.get(type)?.type ?? type) !== type)
      throw file.error(node, `${old} becomes ${type}, which a second run would move on. Name the last type here.`);
  }
  return { path, text, from, ...target, resources };
}
