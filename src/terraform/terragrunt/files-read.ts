// The files that a unit reads, from its syntax alone: a unit that the user did not name is never run.
import { dirname, join, relative, resolve } from 'node:path';
import { folderHolding } from '../../files/find-up.ts';
import { Sources } from '../../hcl/sources.ts';
import type { Expression, SourceFile } from '../../hcl/syntax.ts';
import { argumentsWithin, attributeOf, blocksOf } from '../../hcl/walk.ts';
import { ANY, type PathFunctions, spell } from '../readers/source-pattern.ts';
import { nodesIn, parsedFile } from './written.ts';

/** Paths are absolute, and may hold `ANY`. */
export interface FilesRead {
  /** The unit's own file, its includes, and what any of them gives to `read_terragrunt_config`. */
  configs: string[];
  /** Those of them that the unit includes. */
  includes: string[];
  /** What `templatefile` is given. */
  templates: string[];
  /** Variable files, and what `file` is given. */
  others: string[];
}

/** Terragrunt's own, as they answer in `file` for the unit in `dir`. */
export function terragruntFunctions(dir: string, file: string): PathFunctions {
  const repository = folderHolding('.git', dir);
  const isIncluded = dirname(file) !== dir;
  return {
    dirname: (path = '') => dirname(path),
    find_in_parent_folders: (name = 'terragrunt.hcl', fallback) => {
      const folder = folderHolding(name, dirname(dir));
      return folder ? join(folder, name) : fallback;
    },
    get_terragrunt_dir: () => dir,
    get_repo_root: () => repository,
    get_path_to_repo_root: () => repository && (relative(dir, repository) || '.'),
    ...(isIncluded && {
      get_parent_terragrunt_dir: () => dirname(file),
      path_relative_to_include: () => relative(dirname(file), dir),
      path_relative_from_include: () => relative(dir, dirname(file)),
    }),
  };
}

function varFilesIn({ body }: SourceFile): Expression[] {
  return blocksOf(body, 'terraform')
    .flatMap((block) => blocksOf(block, 'extra_arguments'))
    .flatMap(argumentsWithin)
    .flatMap((list) => (list.kind === 'tuple' ? list.elements : []));
}

/** Needs `initParser`. */
export function filesRead(unitFile: string): FilesRead {
  const sources = new Sources();
  const read: FilesRead = { configs: [], includes: [], templates: [], others: [] };
  /** Each file, and the folder that it is evaluated for. */
  const queue = new Map([[resolve(unitFile), dirname(resolve(unitFile))]]);
  for (const [path, dir] of queue) {
    read.configs.push(path);
    const file = path.includes(ANY) ? undefined : parsedFile(path, sources);
    if (!file) continue;
    const spelt = (expression: Expression): string => spell(expression, [file.body], terragruntFunctions(dir, path));
    const pathsFor = (written: string): string[] =>
      written.startsWith(ANY) ? [written] : [...new Set([resolve(dir, written), resolve(dirname(path), written)])];
    const nodes = argumentsWithin(file.body).flatMap(nodesIn);
    const givenTo = (name: string): string[] =>
      nodes
        .flatMap((node) => (node.kind === 'call' && node.name === name ? node.arguments.slice(0, 1) : []))
        .map(spelt)
        .flatMap(pathsFor);

    const includes = blocksOf(file.body, 'include').flatMap((block) => attributeOf(block, 'path')?.expression ?? []);
    const included = includes.map(spelt).flatMap(pathsFor);
    if (read.configs.length === 1) read.includes = included;
    for (const config of included) if (!queue.has(config)) queue.set(config, dir);
    for (const config of givenTo('read_terragrunt_config')) if (!queue.has(config)) queue.set(config, dirname(config));
    const varFiles = varFilesIn(file)
      .map((word) => spelt(word).replace(/^--?var-file=/, ''))
      .filter((word) => /\.tfvars(\.json)?$/.test(word));
    read.templates.push(...givenTo('templatefile'));
    read.others.push(...givenTo('file'), ...varFiles.flatMap(pathsFor));
  }
  return read;
}
