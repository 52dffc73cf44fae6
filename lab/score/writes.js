// What the scorers of commands that write have in common.
import { basename } from 'node:path';
import { textsIn } from '../files.js';
import { mapInParallel, run } from '../processes.js';
import { TERRAFORM } from '../terraform.js';
import { tfpx } from './tfpx.js';

const contentOf = (dir) => textsIn(dir, /\.(tf|tofu|tfvars|tfstate)$/).join();

export const ignoredIn = (dir) =>
  textsIn(dir, /\.(tf|tofu)$/)
    .flatMap((text) => [
      ...text.replace(/(#|\/\/).*/g, '').matchAll(/ignore_changes\s*=\s*\[((?:[^[\]]|\[[^\]]*\])*)\]/g),
    ])
    .flatMap(([, entries]) => entries.split(',').filter((entry) => entry.trim())).length;

export const wrong = (text, ...details) => ({ result: 'wrong', text, details });

/**
 * Runs a command with `--write`, in a served `cluster` if it needs one. Gives its `report`, and `ended` unless it is done.
 * There is no verification plan: the lab is the independent judge.
 */
export async function write(command, dir, cluster) {
  const [content, guests] = [contentOf(dir), JSON.stringify(cluster?.world.data.guests)];
  const { code, error, report } = await tfpx([...command, '--write', '--no-verify'], dir, cluster?.env);
  if (JSON.stringify(cluster?.world.data.guests) !== guests) return { ended: wrong('it changed the cluster') };
  if (!code) return { report };
  const [blocker] = report?.blockers ?? [];
  // Only adopt may write a part of its work.
  if (contentOf(dir) !== content && command[0] !== 'adopt')
    return { ended: wrong(`exit ${code}, but it changed files`) };
  if (!blocker) return { ended: wrong(`exit ${code} with no blocker: ${error}`) };
  return { ended: { result: 'stopped', text: blocker.message, rules: report.blockers.map(({ rule }) => rule) } };
}

/** Plans a folder with the release that it locks. The `code` is 0 for an empty plan, 1 for an error and 2 for changes. */
export async function planIn(cwd, { env }) {
  const init = await run(TERRAFORM, ['init', '-no-color'], { cwd, env });
  return init.code ? init : run(TERRAFORM, ['plan', '-no-color', '-detailed-exitcode'], { cwd, env });
}

/**
 * Prints each case's `result`: `right`, `stopped`, `wrong`, or one of `alsoRight`, which has the summary's words for it.
 * It `passed` if none is wrong and at least the share `min` needs no manual edit.
 */
export async function scoreWrites(dirs, play, { min = 1, suffix = '', alsoRight = {} }) {
  const results = await mapInParallel(dirs, async (dir) => {
    const { result, text, details = [], rules = [] } = await play(dir);
    console.log([`${result === 'wrong' ? 'WRONG' : result} ${basename(dir)}${suffix}: ${text}`, ...details].join('\n'));
    return { result, rules };
  });
  const count = (wanted) => results.filter(({ result }) => result === wanted).length;
  const stops = [...new Set(results.flatMap(({ rules }) => rules))]
    .sort()
    .map((rule) => `${rule}: ${results.filter(({ rules }) => rules.includes(rule)).length}`);
  return {
    count: results.length,
    passed: count('wrong') === 0 && results.length - count('stopped') >= results.length * min,
    summary: [
      `${count('right')} of ${results.length} right`,
      `${count('wrong')} wrong`,
      ...Object.entries(alsoRight).map(([result, words]) => `${count(result)} ${words}`),
      `${count('stopped')} stopped${stops.length > 0 ? ` (${stops.join(', ')})` : ''}`,
    ].join(', '),
  };
}
