// What JSON syntax leaves to the reader: which properties are blocks, and what a string stands for.
// https://developer.hashicorp.com/terraform/language/syntax/json

/** A block's type and labels. */
export interface Header {
  type: string;
  labels: string[];
}

/**
 * What a provider's schema makes of a name in a resource or `provider` block. `list` is a list of objects, which native
 * syntax may write as blocks.
 */
export type BlockLookup = (owner: Header, path: string[]) => 'block' | 'list' | undefined;

/** A string is a template, plain text, or the source of an expression such as a type or a reference. */
export type StringMode = 'template' | 'literal' | 'source';

export const COMMENT_KEY = '//';

const CONDITIONS = { precondition: 0, postcondition: 0 };
const RESOURCE = { lifecycle: 0, provisioner: 1, connection: 0 };

/** The language's own blocks with their number of labels, by the types of the blocks around them. */
const BLOCKS: Record<string, Record<string, number>> = {
  '': {
    ...{ resource: 2, data: 2, ephemeral: 2, action: 2 },
    ...{ variable: 1, output: 1, module: 1, provider: 1, check: 1 },
    ...{ terraform: 0, locals: 0, moved: 0, import: 0, removed: 0, language: 0 },
  },
  terraform: { required_providers: 0, backend: 1, cloud: 0, provider_meta: 1, encryption: 0 },
  'terraform.cloud': { workspaces: 0 },
  variable: { validation: 0 },
  output: CONDITIONS,
  check: { data: 2, assert: 0 },
  removed: RESOURCE,
  resource: RESOURCE,
  'resource.lifecycle': CONDITIONS,
  'resource.provisioner': { connection: 0 },
  data: { lifecycle: 0 },
  'data.lifecycle': CONDITIONS,
};

const SOURCE_ARGUMENTS = [
  /^variable\.type$/,
  /^(resource|data|ephemeral|module|output|check\.data)\.depends_on$/,
  /^(resource|data|ephemeral|import|check\.data)\.provider$/,
  /^module\.providers$/,
  /^resource\.lifecycle\.(ignore_changes|replace_triggered_by)$/,
  /^(moved|removed|import)\.(from|to)$/,
  /^(resource|removed)\.provisioner\.(when|on_failure)$/,
  /\.dynamic\.iterator$/,
  /^terraform\.experiments$/,
];
const LITERAL_ARGUMENTS = /^(variable\.(default|description)|output\.description|terraform\.required_\w+(\..*)?)$/;

const pathOf = (around: readonly Header[]): string => around.map(({ type }) => type).join('.');
const own = <Value>(table: Record<string, Value> | undefined, key: string): Value | undefined =>
  table && Object.hasOwn(table, key) ? table[key] : undefined;

/** How many labels the language's own block of this type has, or nothing if there is no such block here. */
export function labelCountOf(around: readonly Header[], type: string): number | undefined {
  if (around.at(-1)?.type === 'dynamic') return type === 'content' ? 0 : undefined;
  if (type === 'dynamic' && /^(resource|data|ephemeral|provider)$/.test(around[0]?.type ?? '')) return 1;
  return own(own(BLOCKS, pathOf(around)), type);
}

/** The way to a name in a provider's schema: `dynamic "disk"` and its `content` are one step. */
export function schemaPathOf([, ...nested]: readonly Header[], name: string): string[] {
  const steps = nested.flatMap(({ type, labels }) => (type === 'dynamic' ? labels : type === 'content' ? [] : [type]));
  return [...steps, name];
}

export function modeOf(around: readonly Header[], name: string): StringMode {
  const path = `${pathOf(around)}.${name}`;
  if (SOURCE_ARGUMENTS.some((pattern) => pattern.test(path))) return 'source';
  return LITERAL_ARGUMENTS.test(path) ? 'literal' : 'template';
}

/** Terraform takes a backend's strings as they are. OpenTofu evaluates variables and locals there. */
export const isPlainBackendSetting = (around: readonly Header[], text: string): boolean =>
  /^terraform\.(backend|cloud)/.test(pathOf(around)) && !/\$\{.*\b(var|local)\./.test(text);
