// The lab's commands. Exit 0: it passed. 1: it failed. 2: there is no verdict.
import { randomInt } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import yargs from 'yargs';
import { followAdvice } from './advice.js';
import { judgeExpected } from './expected.js';
import { foldersIn, jsonText, readJson } from './files.js';
import { generate, KINDS } from './generate.js';
import { judge } from './judge.js';
import { measure } from './measure.js';
import { run } from './processes.js';
import { recordAll } from './record.js';
import { scoreAdoptions } from './score/adoptions.js';
import { scoreDrift, scoreFixes } from './score/fixes.js';
import { effectScorer, INPUTS, lossScorer, scorePlans, verdictScorer } from './score/plans.js';
import { scoreUpgrades } from './score/upgrades.js';
import { withCluster } from './simulator/open.js';
import { absentReleases } from './terraform.js';

const number = (name, fallback, describe, pattern = /^\d+$/) => ({
  [name]: {
    describe,
    type: 'string',
    default: String(fallback),
    coerce(text) {
      if (!pattern.test(text)) throw new Error(`--${name} cannot be "${text}". ${describe}.`);
      return Number(text);
    },
  },
});
const SEED = number('seed', randomInt(1e6, 1e9), 'The whole number that gives the first case; random if left out');
const ONLY = {
  only: {
    describe: 'A pattern for the names to take',
    type: 'string',
    default: '',
    coerce: (text) => new RegExp(text),
  },
};
const SCORING = { ...ONLY, ...number('min', 1, 'The share that must be right, from 0 to 1', /^(0(\.\d+)?|1)$/) };

const exitWith = (work) => async (args) => {
  process.exitCode = (await work(args)) ? 0 : 1;
};

const scoring = (score) =>
  exitWith(async (args) => {
    const { count, passed, summary } = await score(
      foldersIn(args.dir).filter((dir) => args.only.test(basename(dir))),
      args,
    );
    if (count === 0) throw new Error(`${args.dir} holds no recorded case that this can score.`);
    console.log(summary);
    return passed;
  });

const scoringFor = (score) =>
  scoring(async (dirs, { target, min }) => {
    const error = (await absentReleases([target])).get(target);
    if (error) throw new Error(`${target} cannot be installed. ${error}`);
    return score(dirs, target, min);
  });

async function judgeFolder({ dir, world }) {
  const { ok, verdict, details } = await judge(dir, { worldFile: world });
  console.log([...details, verdict].join('\n'));
  return ok;
}

async function runProgram({ world: file, '--': [program, ...args] = [] }) {
  if (!program) throw new Error('Name a program after --.');
  await withCluster(readJson(file), async ({ world, env }) => {
    process.exitCode = (await run(program, args, { env, stdio: 'inherit', timeout: 0 })).code;
    writeFileSync(file, jsonText(world.data));
  });
}

try {
  await yargs(process.argv.slice(2))
    .scriptName('node lab/cli.js')
    .parserConfiguration({ 'populate--': true, 'parse-positional-numbers': false })
    .command(
      'judge-expected',
      'Judge the migrations that the tests expect',
      ONLY,
      exitWith(({ only }) => judgeExpected(only)),
    )
    .command(
      'advice',
      'Follow the advice on each recorded plan, and lint again',
      ONLY,
      exitWith(({ only }) => followAdvice(only)),
    )
    .command(
      'measure',
      'Generate, record and score fresh cases',
      {
        ...SEED,
        ...number('plans', 300, 'How many plans to generate'),
        ...number('estates', 60, 'How many estates to generate'),
        out: { describe: 'A new folder for the cases', type: 'string' },
      },
      exitWith(measure),
    )
    .command(
      'generate <kind> <dir>',
      'Write random cases',
      (command) =>
        command
          .positional('kind', { choices: Object.keys(KINDS) })
          .options({ ...SEED, ...number('count', 1, 'How many cases to write') }),
      ({ kind, dir, seed, count }) => generate(kind, dir, seed, count).forEach((written) => console.log(written.dir)),
    )
    .command(
      'record <dirs..>',
      'Play cases and write their recordings',
      {},
      exitWith(async ({ dirs }) => (await recordAll(dirs)).length === dirs.length),
    )
    .command('judge <dir> [world]', 'Judge one migrated folder', {}, exitWith(judgeFolder))
    .command(
      'score-plans <dir>',
      'Compare verdicts and impact with the recordings',
      { ...SCORING, input: { choices: INPUTS, default: 'json' } },
      scoring((dirs, { input, min }) => scorePlans(dirs, verdictScorer(input), min)),
    )
    .command(
      'score-effects <dir>',
      'Compare the predicted PVE keys with the recordings',
      SCORING,
      scoring((dirs, { min }) => scorePlans(dirs, effectScorer, min)),
    )
    .command(
      'score-losses <dir>',
      'Check that the plan alone warns of each loss',
      SCORING,
      scoring((dirs, { min }) => scorePlans(dirs, lossScorer, min)),
    )
    .command('score-upgrades <dir> <target>', 'Upgrade each estate, and judge it', SCORING, scoringFor(scoreUpgrades))
    .command(
      'score-fixes <dir>',
      'Fix each case, and plan again',
      SCORING,
      scoring((dirs, { min }) => scoreFixes(dirs, min)),
    )
    .command(
      'score-drift <dir>',
      'Edit each estate in PVE, take that into its HCL, and plan again',
      { ...SCORING, ...SEED },
      scoring((dirs, { seed, min }) => {
        console.log(`Seed ${seed}`);
        return scoreDrift(dirs, seed, min);
      }),
    )
    .command(
      'score-adopt <dir> <target>',
      "Adopt each estate's guests, and judge that",
      SCORING,
      scoringFor(scoreAdoptions),
    )
    .command('run <world>', 'Run the program after -- against the simulator', {}, runProgram)
    .demandCommand(1, 'Name a command. --help lists them.')
    .strict()
    .version(false)
    .fail(false)
    .parseAsync();
} catch (error) {
  console.error(error instanceof TypeError ? error : error.message);
  process.exitCode = 2;
}
