import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { JOURNAL_FOLDER, realPathOf } from '../../files/journal.ts';
import { isFolder } from '../../files/read.ts';
import type { Scratch } from '../../files/scratch.ts';
import type { Configuration } from '../../hcl/configuration.ts';
import { quote } from '../../hcl/edit/source-text.ts';
import { isConfigurationFile } from '../../hcl/file-names.ts';
import { Sources, storedText } from '../../hcl/sources.ts';
import type { Expression, SourceFile } from '../../hcl/syntax.ts';
import { argumentsWithin, childrenOf } from '../../hcl/walk.ts';
import { compareStrings } from '../../util/go-string.ts';
import { splice } from '../../util/span.ts';
import { dataDirOf } from '../backend/settings.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';

const NEVER_COPIED = new Set(['.git', '.terraform', '.terragrunt-cache', 'node_modules', JOURNAL_FOLDER]);
const STATE_FILE = /\.tfstate(\.|$)/;
/** A `provider` block of the lock file, in Terraform's fixed layout, with the last part of its source. */
const LOCKED = /^provider "[^"]*\/([^"/]*)" \{[^}]*\}/gm;
const LOCAL_BACKEND = `terraform {
  backend "local" {
    path          = ".terraform/default.tfstate"
    workspace_dir = ".terraform/workspaces"
  }
}
`;

export const isLeftOut = (name: string): boolean => NEVER_COPIED.has(name) || STATE_FILE.test(name);

function abspathCalls(expression: Expression): Expression[] {
  const inner = childrenOf(expression).flatMap(abspathCalls);
  return expression.kind === 'call' && expression.name === 'abspath' ? [expression, ...inner] : inner;
}

/** `abspath` would name the scratch folder, and plan a change wherever its result is stored. */
function withRealPaths({ text, body }: SourceFile, tree: string): string {
  const closing = `, ${quote(tree.replaceAll('\\', '/'))})`;
  const insertions = argumentsWithin(body)
    .flatMap(abspathCalls)
    .flatMap(({ start, end }) => [
      { start, end: start, text: 'trimprefix(' },
      { start: end, end, text: closing },
    ]);
  return splice(text, insertions);
}

/** Only the providers called `renewed` are chosen anew. The others stay pinned, and are not downloaded again. */
function copyInstalled(scratch: Scratch, workingDir: string, root: string, renewed: string): void {
  const lockFile = new Sources().read(join(root, LOCK_FILE));
  const kept = lockFile?.replace(LOCKED, (block, name: string) => (name.toLowerCase() === renewed ? '' : block));
  if (kept !== undefined) scratch.write(join(root, LOCK_FILE), kept);
  const [realData, data] = [dataDirOf(workingDir), join(root, '.terraform')];
  scratch.copy(join(realData, 'modules'), join(data, 'modules'), (path) => basename(path) !== '.git');
  scratch.copy(join(realData, 'providers'), join(data, 'providers'), (path) => basename(path) !== renewed);
}

/** The last override wins, and a `.tofu` file hides a `.tf` file. A name that extends the last one escapes both. */
function overrideBackend(scratch: Scratch, root: string): void {
  const names = readdirSync(root).filter(isConfigurationFile);
  const last = names.sort(compareStrings).at(-1);
  scratch.write(join(root, `${last ?? 'tfpx'}_override.tf`), LOCAL_BACKEND);
}

/**
 * Makes a stand-in for the root module, with `edits` (by path) made and a local backend, and returns its folder.
 * `configuration` is the edited one.
 */
export function copyForVerification(
  scratch: Scratch,
  configuration: Configuration,
  edits: Map<string, string>,
  renewed: string,
  unit?: { workingDir: string; addFiles(root: string): void },
): string {
  const { dir } = configuration.root;
  const modules = configuration.modules.filter(({ remote }) => !remote);
  const root = scratch.enter(realPathOf(dir));
  // Terraform follows a link to a module, and would go on from the real folder.
  const folders = modules.map((module) => module.dir).filter(isFolder);
  for (const folder of folders) scratch.enter(folder);
  scratch.copyNearby(folders, isLeftOut);
  for (const name of readdirSync(root)) {
    const isState = name.startsWith('terraform.tfstate') || name === '.terraform';
    if (isState) scratch.remove(join(root, name));
  }

  const write = (path: string, text: string): void =>
    scratch.write(join(scratch.enter(dirname(path)), basename(path)), text);
  for (const [path, text] of edits) write(path, text);
  for (const file of modules.flatMap((module) => module.files))
    write(file.path, storedText(file, withRealPaths(file, scratch.tree)));
  unit?.addFiles(root);
  copyInstalled(scratch, unit?.workingDir ?? dir, root, renewed);
  overrideBackend(scratch, root);
  return root;
}
