import { join } from 'node:path';
import type { ResourceAddress } from './address.ts';
import { InputError } from '../util/errors.ts';
import { type Declaration, mergeBlocks, type Placed } from './declaration.ts';
import { isConfigurationFile, isOverride } from './file-names.ts';
import type { BlockLookup } from './json/language.ts';
import { locate } from './locate.ts';
import { parseSource, type Sources } from './sources.ts';
import type { Attribute, Block, SourceFile, Span } from './syntax.ts';
import { attributesOf, blocksOf } from './walk.ts';

type ResourceName = Pick<ResourceAddress, 'mode' | 'type' | 'name'>;

export interface Resource extends Declaration, ResourceName {}

/** The HCL of one folder. */
export interface Module {
  dir: string;
  /** Its `.tf` and `.tofu` files in either syntax, with override files last. */
  files: SourceFile[];
  /** The paths of `.tf` files that a `.tofu` file of the same name hides. */
  hiddenFiles: string[];
  variables: Map<string, Declaration>;
  outputs: Map<string, Declaration>;
  calls: Map<string, Declaration>;
  locals: Map<string, { file: SourceFile; attribute: Attribute }>;
  /** By `resourceKey`. */
  resources: Map<string, Resource>;
}

const MODES = new Map<string, ResourceAddress['mode']>([
  ['resource', 'managed'],
  ['data', 'data'],
  ['ephemeral', 'ephemeral'],
]);

export function resourceKey({ mode, type, name }: ResourceName): string {
  return `${mode}.${type}.${name}`;
}

function duplicate(name: string, file: SourceFile, { start }: Span): InputError {
  const { line } = locate(file, start);
  return new InputError(`${file.path}:${line}: ${name} is declared twice in this folder. Remove or rename one.`);
}

function declare<Extra>(all: Map<string, Declaration & Extra>, key: string, placed: Placed, extra: Extra): void {
  const { file, block } = placed;
  const base = all.get(key);
  if (!base) all.set(key, { ...placed, written: [placed], ...extra });
  else if (!isOverride(file.path)) throw duplicate([block.type, ...block.labels].join(' '), file, block);
  else all.set(key, { ...base, block: mergeBlocks(base.block, block), written: [...base.written, placed] });
}

function addBlock(module: Module, file: SourceFile, block: Block): void {
  const [first = '', second = ''] = block.labels;
  const mode = MODES.get(block.type);
  if (mode) {
    const name = { mode, type: first, name: second };
    declare(module.resources, resourceKey(name), { file, block }, name);
  } else if (block.type === 'variable') declare(module.variables, first, { file, block }, {});
  else if (block.type === 'output') declare(module.outputs, first, { file, block }, {});
  else if (block.type === 'module') declare(module.calls, first, { file, block }, {});
  else if (block.type === 'locals') {
    for (const attribute of attributesOf(block)) {
      const { name } = attribute;
      if (module.locals.has(name) && !isOverride(file.path)) throw duplicate(`local.${name}`, file, attribute);
      module.locals.set(name, { file, attribute });
    }
  }
}

/** The same module with other contents, such as the drafts of its files. */
function withFiles(original: Module, files: SourceFile[]): Module {
  const module: Module = {
    ...original,
    files,
    variables: new Map(),
    outputs: new Map(),
    calls: new Map(),
    locals: new Map(),
    resources: new Map(),
  };
  for (const file of files) for (const block of blocksOf(file.body)) addBlock(module, file, block);
  return module;
}

/** All that `addBlock` reads of some files, in one list. Nothing if one is an override, which is merged into a copy. */
function declarationsIn(files: SourceFile[]): unknown[] | undefined {
  if (files.some(({ path }) => isOverride(path))) return undefined;
  const read: unknown[] = [];
  for (const file of files) {
    for (const block of blocksOf(file.body)) {
      read.push(file, block, block.type, block.labels[0], block.labels[1]);
      if (block.type === 'locals') for (const attribute of attributesOf(block)) read.push(attribute, attribute.name);
    }
  }
  return read;
}

/** `withFiles` for files that go on being edited. They are indexed anew only when they declare other things. */
export function followingFiles(original: Module, files: SourceFile[]): () => Module {
  let last: { module: Module; declarations?: unknown[] } | undefined;
  return () => {
    const [declarations, known] = [declarationsIn(files), last?.declarations];
    const isSame = known && known.length === declarations?.length && known.every((it, at) => it === declarations[at]);
    if (!last || !isSame) last = { module: withFiles(original, files), declarations };
    // What is remembered for a module may come from inside its blocks, which can have changed.
    return { ...last.module };
  };
}

export async function readModule(dir: string, sources: Sources, blocks?: BlockLookup): Promise<Module> {
  const module: Module = {
    dir,
    files: [],
    hiddenFiles: [],
    variables: new Map(),
    outputs: new Map(),
    calls: new Map(),
    locals: new Map(),
    resources: new Map(),
  };
  const names = new Set(sources.list(dir).filter(isConfigurationFile));
  for (const name of [...names].sort((a, b) => Number(isOverride(a)) - Number(isOverride(b)))) {
    const path = sources.nameOf(join(dir, name));
    const text = sources.read(path);
    if (text === undefined) continue;
    const twin = name.replace(/\.tf(\.json)?$/, '.tofu$1');
    if (twin !== name && names.has(twin)) module.hiddenFiles.push(path);
    else module.files.push(await parseSource(path, text, blocks));
  }
  for (const file of module.files) for (const block of blocksOf(file.body)) addBlock(module, file, block);
  return module;
}

/** The top-level blocks of one type, such as `moved` or `provider`, as they are written. */
export function blocksIn(module: Module, type: string): Placed[] {
  return module.files.flatMap((file) => blocksOf(file.body, type).map((block) => ({ file, block })));
}
