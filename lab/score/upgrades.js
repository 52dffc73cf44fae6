// Upgrades a copy of each estate with tfpx, then has the real provider judge it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '../files.js';
import { judge } from '../judge.js';
import { inUsersCopy } from './tfpx.js';
import { ignoredIn, scoreWrites, write, wrong } from './writes.js';

export const BY_CHANCE = { chance: 'hit by the order of vga' };

export const estatesIn = (dirs) => dirs.filter((dir) => existsSync(join(dir, 'world.json')));

/** The `result` is `right`, `stopped`, `wrong`, or `chance` where only the order of `vga` is to blame. */
async function upgrade(dir, copy, target) {
  const ignored = ignoredIn(copy);
  const { report, ended } = await write(['upgrade', '.', '--to', target, '--guest-configs', 'pve'], copy);
  const spec = readJson(dir, 'case.json');
  if (ended?.result === 'stopped' && spec.unreachable?.[target])
    return { result: 'right', text: `it stops, as it must: ${ended.text}` };
  if (ended) return ended;

  const judged = await judge(copy, { worldFile: join(dir, 'world.json'), target });
  const { ok, verdict, details, byChance, restarts, restartsByChance } = judged;
  if (!ok) return { result: byChance ? 'chance' : 'wrong', text: verdict, details };
  if (ignoredIn(copy) > ignored) return wrong('no changes, but with new ignore_changes entries');
  // A generated estate has no reference migration, so it may restart as many guests as the report foretold.
  const foretold = report.resources.filter((resource) => resource.firstUpdateRestarts).length;
  const allowed = 'seed' in spec ? foretold : (spec.unavoidableRestarts?.[target] ?? 0);
  if (restarts <= allowed) return { result: 'right', text: verdict };
  const result = restarts - restartsByChance <= allowed ? 'chance' : 'wrong';
  return { result, text: `${verdict}, where ${allowed} may`, details };
}

export const scoreUpgrades = (dirs, target, min) =>
  scoreWrites(estatesIn(dirs), (dir) => inUsersCopy(dir, (copy) => upgrade(dir, copy, target)), {
    min,
    suffix: ` to ${target}`,
    alsoRight: BY_CHANCE,
  });
