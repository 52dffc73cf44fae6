import { resolve } from 'node:path';
import type { MigrationReport } from '../../migrate/engine/report.ts';
import type { Request } from '../../migrate/engine/survey.ts';
import { formatRelease } from '../../providers/releases.ts';
import type { Reader } from '../../terraform/readers/find-readers.ts';
import { shellWord } from '../../util/shell.ts';
import type { LoadedMigration } from './load.ts';
import type { AnyMigrationOptions } from '../options.ts';
import type { Root } from './root.ts';

const COMMANDS = { state: 'migrate-state', config: 'migrate-config', both: 'upgrade' };

const shellWords = (words: string[]): string => words.map(shellWord).join(' ');

/** A value given with `--var` may be a secret. */
const withoutValue = (assignment: string): string => `${assignment.split('=')[0]}=VALUE`;

function tfpxCommand(keeps: Request['keeps'], path: string, target: string, options: AnyMigrationOptions): string {
  const repeated = (flag: string, values: (string | undefined)[] = []): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [flag, value]));
  return shellWords([
    ...['tfpx', COMMANDS[keeps], path, '--to', target],
    ...repeated('--config-dir', keeps === 'state' ? [options.configDir] : []),
    ...repeated('--guest-configs', [options.guestConfigs]),
    ...(options.fromApi ? ['--from-api'] : []),
    ...repeated('--template', options.template),
    ...(options.shortNames ? ['--short-names'] : []),
    ...repeated('--var-file', options.varFile),
    ...repeated('--var', options.var?.map(withoutValue)),
    ...(keeps === 'both' && options.verify === false ? ['--no-verify'] : []),
    '--write',
  ]);
}

/** How each root module starts its own migration, once it shares no file. `named` is left out if it is no root. */
export function commandsForEach(
  others: readonly Reader[],
  named: string | undefined,
  target: string,
  options: AnyMigrationOptions,
): string[] {
  const theirs = others.map(({ dir, kind }) =>
    kind === 'unit'
      ? `(cd ${shellWord(dir)} && terragrunt state pull > pulled.tfstate)`
      : tfpxCommand('both', dir, target, { ...options, var: undefined, varFile: undefined }),
  );
  return named === undefined || others.length === 0 ? theirs : [tfpxCommand('both', named, target, options), ...theirs];
}

/** The commands that finish the job, in order. */
export function nextCommands(
  { request, migration }: LoadedMigration,
  status: MigrationReport['status'],
  path: string,
  root: Root,
  options: AnyMigrationOptions,
  initFlags: readonly string[],
): string[] {
  const { keeps, workspaces } = request;
  const target = formatRelease(request.target);
  const hasState = workspaces.some(({ state }) => state);
  const dir = options.configDir ?? root.dir;
  const isWhole = keeps === 'both' || (migration.changesProvider && hasState && !options.out);
  const hclRemains =
    keeps === 'state' &&
    !isWhole &&
    (migration.files.length > 0 || (!workspaces[0]?.configuration && status !== 'unchanged'));
  const stateRemains = keeps === 'config' && !isWhole && migration.states.length > 0;
  return [
    ...(status === 'ready'
      ? [isWhole ? tfpxCommand('both', dir, target, options) : tfpxCommand(keeps, path, target, options)]
      : []),
    ...(hclRemains ? [tfpxCommand('config', dir, target, options)] : []),
    ...(stateRemains ? [tfpxCommand('state', dir, target, options)] : []),
    shellWords(root.command(['init', '-upgrade', ...initFlags])),
    ...(options.out
      ? [shellWords(root.command(['state', 'push', dir === '.' ? options.out : resolve(options.out)]))]
      : []),
    shellWords(root.command([hasState ? 'plan' : 'validate'])),
  ];
}
