// Runs `tfpx fix` on a copy of each case, and plans again with the release that the case locks.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '../files.js';
import { drawEditsInPve } from '../generator/drift.js';
import { seeded } from '../generator/random.js';
import { alters } from '../meaning.js';
import { withCluster } from '../simulator/open.js';
import { assertStaysInLab } from '../terraform.js';
import { inUsersCopy } from './tfpx.js';
import { estatesIn } from './upgrades.js';
import { ignoredIn, planIn, scoreWrites, write, wrong } from './writes.js';

/** `noise` if the recorded apply did nothing, `real` if it altered a guest in place. Other cases have no right answer. */
export function verdictOf(dir) {
  if (!['outcome.json', 'labels.json', 'world.json'].every((name) => existsSync(join(dir, name)))) return undefined;
  const { apply, impact, effects } = readJson(dir, 'outcome.json');
  if (apply !== 'ok' || impact === 'loss' || effects.some(({ effect }) => effect === 'create')) return undefined;
  const labels = Object.values(readJson(dir, 'labels.json').resources ?? {}).map(({ verdict }) => verdict);
  if (labels.includes('hazard')) return undefined;
  if (labels.length > 0) return labels.includes('real') ? 'real' : 'noise';
  return effects.some(alters) ? 'real' : effects.length === 0 ? 'noise' : undefined;
}

function inServedCopy(dir, work) {
  assertStaysInLab(dir);
  return inUsersCopy(dir, (copy) => withCluster(readJson(dir, 'world.json'), (cluster) => work(copy, cluster)));
}

const fix = (dir) =>
  inServedCopy(dir, async (copy, cluster) => {
    const ignored = ignoredIn(copy);
    const { ended } = await write(['fix', '--from-api'], copy, cluster);
    if (ended) return ended;
    const { code, output } = await planIn(copy, cluster);
    if (code !== 0 && code !== 2) return wrong('the plan fails', output);
    if (verdictOf(dir) === 'real')
      return code ? { result: 'right', text: 'the real change stays' } : wrong('a real change is gone from the plan');
    if (code) return wrong('the plan is not empty', output);
    return { result: ignoredIn(copy) > ignored ? 'ignored' : 'right', text: 'no changes' };
  });

export const scoreFixes = (dirs, min) =>
  scoreWrites(dirs.filter(verdictOf), fix, { min, alsoRight: { ignored: 'ended by ignore_changes' } });

const takeDrift = (dir, seed) =>
  inServedCopy(dir, async (copy, cluster) => {
    const edits = drawEditsInPve(seeded(seed + (readJson(dir, 'case.json').seed ?? 0)), cluster.world).join(', ');
    const { report, ended } = await write(['fix', '--drift', '--from-api'], copy, cluster);
    if (ended) return { ...ended, text: `${edits}: ${ended.text}` };
    const { code, output } = await planIn(copy, cluster);
    if (code) return wrong(`${edits}: the plan ${code === 2 ? 'is not empty' : 'fails'}`, output);
    return { result: 'right', text: `${edits}: no changes after ${report.drift?.length ?? 0} values were taken` };
  });

export const scoreDrift = (dirs, seed, min) => scoreWrites(estatesIn(dirs), (dir) => takeDrift(dir, seed), { min });
