// Measures tfpx on cases that nobody has seen.
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { generate } from './generate.js';
import { newestOf } from './generator/releases.js';
import { recordAll } from './record.js';
import { scoreAdoptions } from './score/adoptions.js';
import { scoreDrift, scoreFixes } from './score/fixes.js';
import { effectScorer, lossScorer, scorePlans, verdictScorer } from './score/plans.js';
import { scoreUpgrades } from './score/upgrades.js';
import { absentReleases, providerSource } from './terraform.js';

const PLAN_GOALS = [
  { title: 'Impact, with --from-api', goal: '99%, none unsafe', scorer: verdictScorer('api'), min: 0.99 },
  { title: 'Effects, with --guest-configs', goal: '95%', scorer: effectScorer, min: 0.95 },
  { title: 'Losses foreseen or in a caveat, from the plan alone', goal: 'all', scorer: lossScorer, min: 1 },
];
const TARGETS = [newestOf('telmate'), newestOf('bpg')];

async function recordFresh(kind, cases, absent) {
  const playable = cases.filter(({ needs }) => !needs.some((release) => absent.has(release))).map(({ dir }) => dir);
  const dirs = await recordAll(playable);
  const left = `${cases.length - playable.length} skipped for an absent release, ${playable.length - dirs.length} failed to record`;
  return { dirs, summary: `${dirs.length} of ${cases.length} ${kind} recorded; ${left}` };
}

function figureLine({ title, goal, count, passed, summary }) {
  if (count === 0) return `no case ${title}`;
  return `${passed ? 'met    ' : 'MISSED '} ${title}: ${summary}. Goal: ${goal}`;
}

/** True if every goal that had a case was met. The cases stay in `out`, so that a fault can be looked into. */
export async function measure({ seed, plans, estates, out = mkdtempSync(join(tmpdir(), 'tfpx-measure-')) }) {
  mkdirSync(out, { recursive: true });
  if (readdirSync(out).length > 0) throw new Error(`${out} is not empty. Name a new folder.`);
  const heading = `Seed ${seed}, providers from ${providerSource()}, cases in ${out}`;
  console.log(heading);
  const planCases = generate('plans', join(out, 'plans'), seed, plans);
  const estateCases = generate('estates', join(out, 'estates'), seed, estates);
  const targets = estates > 0 ? TARGETS : [];
  const absent = await absentReleases([...[...planCases, ...estateCases].flatMap(({ needs }) => needs), ...targets]);
  const recordedPlans = await recordFresh('plans', planCases, absent);
  const recordedEstates = await recordFresh('estates', estateCases, absent);

  const figures = [];
  for (const { title, goal, scorer, min } of PLAN_GOALS) {
    figures.push({ title, goal, ...(await scorePlans(recordedPlans.dirs, scorer, min)) });
  }
  figures.push(
    { title: 'Fixes', goal: '95%, none wrong', ...(await scoreFixes(recordedPlans.dirs, 0.95)) },
    { title: 'Drift', goal: 'none wrong', ...(await scoreDrift(recordedEstates.dirs, seed, 0)) },
  );
  for (const target of targets.filter((target) => !absent.has(target))) {
    // Nothing leads from bpg to Telmate.
    const dirs = recordedEstates.dirs.filter((dir) => target.startsWith('bpg') || basename(dir).startsWith('telmate'));
    figures.push({ title: `Upgrades to ${target}`, goal: 'none wrong', ...(await scoreUpgrades(dirs, target, 0)) });
    // Telmate cannot hold every guest.
    const [goal, min] = target.startsWith('bpg') ? ['90%, none wrong', 0.9] : ['none wrong', 0];
    figures.push({
      title: `Adoptions to ${target}`,
      goal,
      ...(await scoreAdoptions(recordedEstates.dirs, target, min)),
    });
  }

  const skipped = [...absent].map(([release, error]) => `SKIPPED ${release}, which cannot be installed. ${error}`);
  console.log(
    ['', heading, ...skipped, recordedPlans.summary, recordedEstates.summary, ...figures.map(figureLine)].join('\n'),
  );
  if (figures.every(({ count }) => count === 0)) throw new Error('Nothing was measured.');
  return figures.every(({ passed }) => passed);
}
