import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import { isFolder, readText } from '../../files/read.ts';
import { namedAmongRoots } from '../../files/store.ts';
import { isConfigurationFile, isOverride } from '../../hcl/file-names.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';
import { type LeftOut, leftOut, notInitialised } from '../../migrate/engine/checks/roots.ts';
import type { Remarks } from '../../migrate/engine/report.ts';
import type { Request } from '../../migrate/engine/survey.ts';
import { findRoots, type FoundRoot } from '../../terraform/readers/find-roots.ts';
import { recover } from '../../terraform/restore.ts';
import { InputError, unlessRefused } from '../../util/errors.ts';
import type { AnyMigrationOptions } from '../options.ts';
import { mayHaveState, openRoot, type Root } from './root.ts';

export interface OpenedRoots extends Remarks {
  roots: Root[];
  /** Also those that could not be opened. */
  dirs: string[];
}

/** A provider, and what the files of a root that uses it hold. */
export interface Sought {
  name: string;
  pattern: RegExp;
}

const PROXMOX: Sought = { name: 'Proxmox', pattern: /proxmox/i };

const realName = (path: string): string => (existsSync(path) ? relative('', realpathSync.native(path)) || '.' : path);

/** One path for what several roots reach by their own ways, so that it is edited once. A file's name has a meaning too. */
function sharedName(path: string): string {
  const real = realName(path);
  return isFolder(path) || (extname(real) === extname(path) && isOverride(real) === isOverride(path)) ? real : path;
}

/** `{root}` is a root's folder, and `{name}` the last part of that. */
export const withRoot = (path: string, dir: string): string =>
  path.replaceAll('{root}', () => dir).replaceAll('{name}', () => basename(resolve(dir)));

/** A file of values in one root's folder is that root's alone. */
function optionsFor(dir: string, all: readonly string[], options: AnyMigrationOptions): AnyMigrationOptions {
  const ownerOf = (path: string): string | undefined =>
    all
      .filter((root) => isInside(resolve(realName(dirname(path))), resolve(root)))
      .sort((left, right) => resolve(right).length - resolve(left).length)[0];
  const own = options.varFile?.filter((path) => withRoot(path, dir) !== path || (ownerOf(path) ?? dir) === dir);
  return { ...options, varFile: own?.map((path) => withRoot(path, dir)) };
}

/** Decided before its backend is asked: a root for another cloud may need credentials that are not at hand. */
async function usesProvider({ dir, kind, unit }: FoundRoot, { pattern }: Sought): Promise<boolean | 'unknown'> {
  // Only Terragrunt can fetch what such a unit runs.
  if (kind === 'unit' && !unit) return true;
  const own = readdirSync(dir).filter((name) => isConfigurationFile(name) || name === LOCK_FILE);
  const paths = [...own.map((name) => join(dir, name)), ...(unit?.files ?? [])];
  if (paths.some((path) => pattern.test(unlessRefused(() => readText(path)) ?? ''))) return true;
  const { loadConfiguration } = await import('../../hcl/configuration.ts');
  const configuration = await loadConfiguration(unit?.source ?? dir).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
  });
  const files = configuration?.modules.flatMap(({ files }) => files);
  if (files?.some(({ text }) => pattern.test(text))) return true;
  if (configuration?.unresolvedCalls.length === 0) return false;
  return kind === 'unit' || 'unknown';
}

/** The roots that a folder stands for. HCL with no sign of a state is no root for `upgrade`, if real ones lie beneath it. */
async function rootsFor(
  keeps: Request['keeps'],
  path: string,
  left: LeftOut[],
  { onWarning }: AnyMigrationOptions,
  sought: Sought,
): Promise<string[]> {
  if (!isFolder(path)) throw new InputError(`${path} is not a folder. Name a root module.`);
  const { own, beneath, closed } = await findRoots(path);
  const roots = beneath.filter(({ kind }) => kind !== 'library');
  const isItself = own && (own.hasState || keeps === 'config' || !roots.some(({ hasState }) => hasState));
  const leave = (dirs: string[], why: LeftOut['why']): number => left.push(...dirs.map((dir) => ({ dir, why })));
  if (beneath.length === 0) return [path];

  // Half-written HCL would not show what a root uses.
  for (const { dir } of isItself ? [] : beneath) await recover(dir, onWarning);
  const uses = new Map<FoundRoot, boolean | 'unknown'>();
  for (const root of beneath) uses.set(root, await usesProvider(root, sought));
  const dirsOf = (found: FoundRoot[], use: true | 'unknown' = true): string[] =>
    found.filter((root) => uses.get(root) === use).map(({ dir }) => dir);
  if (isItself) {
    leave(dirsOf(roots), 'nested');
    return [path];
  }
  const chosen = dirsOf(roots).length > 0 ? roots : beneath;
  if (dirsOf(chosen).length === 0)
    throw new InputError(`No root module beneath ${path} is seen to use ${sought.name}. Name one, after its init.`);
  leave(dirsOf(beneath.filter((root) => !chosen.includes(root))), 'library');
  leave(dirsOf(chosen, 'unknown'), 'unread');
  leave(closed, 'closed');
  return dirsOf(chosen);
}

async function openEach(dirs: string[], options: AnyMigrationOptions): Promise<Root[]> {
  const [roots, failures]: [Root[], string[]] = [[], []];
  for (const dir of dirs) {
    try {
      const root = await openRoot(dir, optionsFor(dir, dirs, options));
      const load = root.load?.bind(root);
      const states = root.states.map((state) => ({ ...state, store: namedAmongRoots(state.store, dir) }));
      roots.push({
        ...root,
        states,
        forgottenVarFile: root.forgottenVarFile && join(dir, root.forgottenVarFile),
        load: load && ((workspace, more) => load(workspace, { ...more, nameOf: sharedName })),
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.push(`${dir}: ${error.message}`);
    }
  }
  if (failures.length > 0) throw new InputError(failures.join('\n'));
  return roots;
}

async function openOne(
  keeps: Request['keeps'],
  path: string,
  options: AnyMigrationOptions,
  beginsState: boolean,
): Promise<Root> {
  const root = await openRoot(path, optionsFor(path, [], options));
  if (keeps !== 'config' && root.unread) throw root.unread;
  if (keeps !== 'config' && root.states.length === 0 && !(beginsState && root.begin)) {
    throw new InputError(`The module in ${path} has no state, or an empty one. Use tfpx migrate-config for it.`);
  }
  if (options.out !== undefined && root.states.length > 1) {
    throw new InputError(
      `${path} has several workspaces, and --out takes one state. Name that state's file, or use --write.`,
    );
  }
  return root;
}

/** Opens every root that `paths` stand for, each once, after undoing any write there that was killed. */
export async function openRoots(
  keeps: Request['keeps'],
  paths: readonly string[],
  options: AnyMigrationOptions,
  sought: Sought = PROXMOX,
  beginsState = false,
): Promise<OpenedRoots> {
  const [found, left]: [string[], LeftOut[]] = [[], []];
  for (const path of paths)
    found.push(...(keeps === 'state' ? [path] : await rootsFor(keeps, path, left, options, sought)));
  const dirs = [...new Set(found.map(realName))];
  const notes = left.filter(({ dir }) => !dirs.includes(realName(dir))).map(leftOut);
  for (const path of found) await recover(isFolder(path) ? path : dirname(path), options.onWarning);
  if (dirs.length === 1) {
    const root = await openOne(keeps, found[0] ?? '.', options, beginsState);
    return { blockers: [], notes, roots: [root], dirs: [root.dir] };
  }

  const opened = await openEach(dirs, options);
  if (keeps === 'config') return { blockers: [], notes, roots: opened, dirs };
  if (!opened.some(mayHaveState)) {
    throw new InputError(`None of ${dirs.join(', ')} has a state. Use tfpx migrate-config for them.`);
  }
  const unread = opened.filter((root) => root.unread);
  const roots = opened.filter((root) => !root.unread);
  if (roots.length === 0) throw new InputError(unread.map((root) => root.unread?.message).join('\n'));
  return {
    roots,
    dirs,
    blockers: unread.map((root) => notInitialised(root.dir, root.command(['init']))),
    notes,
  };
}
