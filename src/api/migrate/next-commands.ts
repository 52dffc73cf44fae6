import { resolve } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import type { MigrationReport } from '../../migrate/engine/report.ts';
import type { Request } from '../../migrate/engine/survey.ts';
import { targetName } from '../../migrate/targets.ts';
import { shellWord } from '../../util/shell.ts';
import type { AnyMigration } from './load.ts';
import { cloneOf, printableAssignment, releaseCommands } from './modules/commands.ts';
import type { AnyMigrationOptions } from '../options.ts';
import type { Root } from './root.ts';

const COMMANDS = { state: 'migrate-state', config: 'migrate-config', both: 'upgrade' };

export const shellWords = (words: string[]): string => words.map(shellWord).join(' ');

/** A path that starts with a dash would be taken for a flag. */
export const pathArgument = (path: string): string => (path.startsWith('-') ? `./${path}` : path);

/** A value given with `--var` may be a secret. */
const withoutValue = (assignment: string): string => `${assignment.split('=')[0]}=VALUE`;

/** The flags that say where guest facts and inputs come from, and then `--write`. */
export function flagsToWrite(options: AnyMigrationOptions): string[] {
  return [
    ...(options.guestConfigs ? ['--guest-configs', options.guestConfigs] : []),
    ...(options.fromApi ? ['--from-api'] : []),
    ...(options.varFile ?? []).flatMap((path) => ['--var-file', path]),
    ...(options.var ?? []).flatMap((assignment) => ['--var', withoutValue(assignment)]),
    ...(options.verify === false ? ['--no-verify'] : []),
    '--write',
  ];
}

export function tfpxCommand(
  keeps: Request['keeps'],
  paths: readonly string[],
  target: string,
  options: AnyMigrationOptions,
): string {
  const repeated = (flag: string, values: (string | undefined)[] = []): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [flag, value]));
  return shellWords([
    ...['tfpx', COMMANDS[keeps], ...paths.map(pathArgument)],
    ...(options.recipe === undefined ? ['--to', target] : ['--recipe', options.recipe.replace(/^-/, './-')]),
    ...repeated('--config-dir', keeps === 'state' ? [options.configDir] : []),
    ...repeated('--guest-configs', [options.guestConfigs]),
    ...(options.fromApi ? ['--from-api'] : []),
    ...repeated('--module', options.module?.map(printableAssignment)),
    ...repeated('--only', options.only),
    ...repeated('--template', options.template),
    ...(options.shortNames ? ['--short-names'] : []),
    ...repeated('--var-file', options.varFile),
    ...repeated('--var', options.var?.map(withoutValue)),
    ...(keeps === 'both' && options.verify === false ? ['--no-verify'] : []),
    '--write',
  ]);
}

/** How to have downloaded modules edited, if that is what blocks the migration. */
export function commandsForModules(
  { modules }: AnyMigration,
  paths: readonly string[],
  target: string,
  options: AnyMigrationOptions,
): string[] {
  const clones = [
    ...new Map(modules?.patches.flatMap(({ call }) => cloneOf(call) ?? []).map((it) => [it.assignment, it])).values(),
  ];
  if (clones.length === 0 && !modules?.needsEdits) return [];
  const module = [...(options.module ?? []), ...clones.map(({ assignment }) => assignment)];
  return [
    ...clones.flatMap(({ commands }) => commands.map(shellWords)),
    tfpxCommand('config', paths, target, { ...options, module }),
  ];
}

function commandsIn(root: Root, initFlags: string[], { out, configDir = root.dir }: AnyMigrationOptions): string[] {
  return [
    ['init', '-upgrade', ...initFlags],
    ...(out ? [['state', 'push', configDir === '.' ? out : resolve(out)]] : []),
    [root.states.length > 0 ? 'plan' : 'validate'],
  ].map((args) => shellWords(root.command(args)));
}

/** Even for `init`, Terragrunt reads a unit's dependencies, which fails until they have had theirs. */
function dependenciesFirst(roots: Root[]): Root[] {
  const seen = new Set<Root>();
  function withDependencies(root: Root): Root[] {
    if (seen.has(root)) return [];
    seen.add(root);
    return [...roots.filter(({ dir }) => root.dependsOn?.includes(resolve(dir))).flatMap(withDependencies), root];
  }
  return roots.flatMap(withDependencies);
}

/** The commands that finish the job, in order. `initFlags` has the roots that the migration touches. */
export function nextCommands(
  { request, migration, modules }: AnyMigration,
  status: MigrationReport['status'],
  paths: readonly string[],
  options: AnyMigrationOptions,
  initFlags: ReadonlyMap<Root, string[]>,
): string[] {
  const { keeps, workspaces } = request;
  const target = targetName(request.target);
  if (keeps === 'config' && modules?.checkouts.length) {
    const unreleased = modules.checkouts.filter(
      ({ dir, changed }) => changed.length > 0 || migration.files.some(({ path }) => isInside(path, dir)),
    );
    return [
      ...(status === 'ready' ? [tfpxCommand('config', paths, target, options)] : []),
      ...unreleased.flatMap((checkout) => releaseCommands(checkout, target).map(shellWords)),
      tfpxCommand('both', paths, target, options),
    ];
  }
  const hasState = workspaces.some(({ state }) => state);
  const roots = dependenciesFirst([...initFlags.keys()]);
  const dirs = keeps === 'state' ? roots.map(({ dir }) => options.configDir ?? dir) : paths;
  const isWhole = keeps === 'both' || (migration.changesProvider && hasState && !options.out);
  const hclRemains =
    keeps === 'state' &&
    !isWhole &&
    (migration.files.length > 0 || (!workspaces[0]?.configuration && status !== 'unchanged'));
  const stateRemains = keeps === 'config' && !isWhole && migration.states.length > 0;
  return [
    ...(status === 'ready'
      ? [isWhole ? tfpxCommand('both', dirs, target, options) : tfpxCommand(keeps, paths, target, options)]
      : []),
    ...(hclRemains ? [tfpxCommand('config', dirs, target, options)] : []),
    ...[...new Set(stateRemains ? migration.states.map(({ root }) => root) : [])].map((dir) =>
      tfpxCommand('state', [dir], target, options),
    ),
    ...roots.flatMap((root) => commandsIn(root, initFlags.get(root) ?? [], options)),
  ];
}
