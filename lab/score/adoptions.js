// Has tfpx adopt each estate's cluster into an empty folder, then has the real provider judge that.
import { join } from 'node:path';
import { inScratch } from '../files.js';
import { clusterToJudge, judge } from '../judge.js';
import { withCluster } from '../simulator/open.js';
import { BY_CHANCE, estatesIn } from './upgrades.js';
import { scoreWrites, write } from './writes.js';

async function adopt(worldFile, folder, target) {
  const { ended } = await withCluster(clusterToJudge(worldFile), (cluster) =>
    write(['adopt', '--all', '--to', target, '--from-api'], folder, cluster),
  );
  if (ended) return ended;
  const { ok, verdict, details, byChance } = await judge(folder, { worldFile, target });
  return ok ? { result: 'right', text: verdict } : { result: byChance ? 'chance' : 'wrong', text: verdict, details };
}

export const scoreAdoptions = (dirs, target, min) =>
  scoreWrites(estatesIn(dirs), (dir) => inScratch((folder) => adopt(join(dir, 'world.json'), folder, target)), {
    min,
    suffix: ` to ${target}`,
    alsoRight: BY_CHANCE,
  });
