// Upgrades a copy of each estate with tfpx, then has the real provider judge it.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readJson, textsIn } from '../files.js';
import { judge } from '../judge.js';
import { mapInParallel } from '../processes.js';
import { inUsersCopy, tfpx } from './tfpx.js';

const contentOf = (dir) => textsIn(dir, /\.(tf|tofu|tfvars|tfstate)$/).join();

const ignoredIn = (dir) =>
  textsIn(dir, /\.(tf|tofu)$/)
    .flatMap((text) => [
      ...text.replace(/(#|\/\/).*/g, '').matchAll(/ignore_changes\s*=\s*\[((?:[^[\]]|\[[^\]]*\])*)\]/g),
    ])
    .flatMap(([, entries]) => entries.split(',').filter((entry) => entry.trim())).length;

/** The `result` is `right`, `stopped`, `wrong`, or `chance` where only the order of `vga` is to blame. */
async function upgrade(dir, copy, target) {
  const [ignored, content] = [ignoredIn(copy), contentOf(copy)];
  // No rehearsal: the judge is the independent one.
  const command = ['upgrade', '.', '--to', target, '--guest-configs', 'pve', '--write', '--no-verify'];
  const { code, error, report } = await tfpx(command, copy);
  const spec = readJson(dir, 'case.json');
  const [blocker] = report?.blockers ?? [];
  if (code && contentOf(copy) !== content) return { result: 'wrong', text: `exit ${code}, but it changed files` };
  if (code && !blocker) return { result: 'wrong', text: `exit ${code} with no blocker: ${error}` };
  if (code && spec.unreachable?.[target]) return { result: 'right', text: `it stops, as it must: ${blocker.message}` };
  if (code) return { result: 'stopped', text: blocker.message, rules: report.blockers.map(({ rule }) => rule) };

  const judged = await judge(copy, { worldFile: join(dir, 'world.json'), target });
  const { ok, verdict, details, byChance, restarts, restartsByChance } = judged;
  if (!ok) return { result: byChance ? 'chance' : 'wrong', text: verdict, details };
  if (ignoredIn(copy) > ignored) return { result: 'wrong', text: 'no changes, but with new ignore_changes entries' };
  // A generated estate has no reference migration, so it may restart as many guests as the report foretold.
  const foretold = report.resources.filter((resource) => resource.firstUpdateRestarts).length;
  const allowed = 'seed' in spec ? foretold : (spec.unavoidableRestarts?.[target] ?? 0);
  if (restarts <= allowed) return { result: 'right', text: verdict };
  const result = restarts - restartsByChance <= allowed ? 'chance' : 'wrong';
  return { result, text: `${verdict}, where ${allowed} may`, details };
}

/** Prints each estate's result. It `passed` if none is wrong and at least the share `min` needs no manual edit. */
export async function scoreUpgrades(dirs, target, min = 1) {
  const estates = dirs.filter((dir) => existsSync(join(dir, 'world.json')));
  const results = await mapInParallel(estates, async (dir) => {
    const { result, text, details = [], rules = [] } = await inUsersCopy(dir, (copy) => upgrade(dir, copy, target));
    const label = result === 'wrong' ? 'WRONG' : result;
    console.log([`${label} ${basename(dir)} to ${target}: ${text}`, ...details].join('\n'));
    return { result, rules };
  });
  const count = (wanted) => results.filter(({ result }) => result === wanted).length;
  const stops = [...new Set(results.flatMap(({ rules }) => rules))]
    .sort()
    .map((rule) => `${rule}: ${results.filter(({ rules }) => rules.includes(rule)).length}`);
  return {
    count: results.length,
    passed: count('wrong') === 0 && count('right') + count('chance') >= results.length * min,
    summary: [
      `${count('right')} of ${results.length} right`,
      `${count('wrong')} wrong`,
      `${count('chance')} hit by the order of vga`,
      `${count('stopped')} stopped${stops.length > 0 ? ` (${stops.join(', ')})` : ''}`,
    ].join(', '),
  };
}
