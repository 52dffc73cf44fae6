// Follows the advice on each recorded plan, plans again with the real provider, and lints again.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { EDITS } from './advice-edits.js';
import { foldersIn, inScratch, readJson } from './files.js';
import { mapInParallel, run } from './processes.js';
import { inUsersCopy, tfpx } from './score/tfpx.js';
import { write } from './score/writes.js';
import { writeDumps } from './simulator/dumps.js';
import { withCluster } from './simulator/open.js';
import { absentReleases, assertStaysInLab, errorIn, providerSource, TERRAFORM } from './terraform.js';

const PLANS = fileURLToPath(new URL('../test/recordings/plans', import.meta.url));
const LOCK = '.terraform.lock.hcl';

/** How advice begins that asks for no edit. Any other advice must be followed. */
const NO_EDIT = /^(Nothing|Apply (once|when)|Look at|This happens once|An import is safest|Back the disk up|See them)/;

export const plannedCases = () =>
  foldersIn(PLANS).filter((dir) => existsSync(join(dir, 'labels.json')) && existsSync(join(dir, 'plan.json')));

const asksForEdit = ({ help, fixCommand }) => Boolean(fixCommand) || !NO_EDIT.test(help);

/** The ways to follow a case's findings, each with the findings that it `ends`, and the `faults` of its data. */
export function trialsFor(name, findings) {
  const advised = findings.filter(asksForEdit);
  const byCommand = [...new Set(advised.flatMap(({ fixCommand }) => fixCommand ?? []))].map((command) => ({
    command,
    ends: advised.filter(({ fixCommand }) => fixCommand === command),
  }));
  const faults = [];
  const byEdit = (EDITS[name] ?? []).map((edit) => ({
    edit,
    ends: Object.entries(edit.follows).flatMap(([rule, words]) => {
      const said = advised.filter((finding) => finding.rule === rule && finding.help.includes(words));
      if (said.length === 0) faults.push(`${rule} does not say: ${words}`);
      return said;
    }),
  }));
  const trials = byEdit.filter(({ edit }) => !edit.beside);
  for (const { command, ends } of byCommand) {
    const other = byEdit.find(({ edit }) => edit.beside === command);
    trials.push({ command, edit: other?.edit, ends: [...ends, ...(other?.ends ?? [])] });
  }
  for (const finding of advised.filter((each) => !trials.some(({ ends }) => ends.includes(each))))
    faults.push(`nothing follows ${finding.rule}: ${finding.help}`);
  return { trials, faults: [...new Set(faults)] };
}

const loosely = (text) => new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+'));

/** The text of main.tf after a trial's edit. */
export function edited(text, { edit: { swap = [], add, pin }, ends }) {
  function replace(old, next) {
    if (!old.test(text)) throw new Error(`main.tf does not hold ${old.source}`);
    const hcl = ends.find((finding) => finding.hcl)?.hcl;
    if (next.includes('$HCL') && !hcl) throw new Error('the finding has no HCL to paste');
    text = text.replace(old, () => next.replace('$HCL', () => hcl));
  }
  for (let at = 0; at < swap.length; at += 2) replace(loosely(swap[at]), swap[at + 1]);
  if (add) replace(/\}\s*$/, `${add}\n}\n`);
  if (pin) replace(/version\s*= "\d[^"]*"/, `version = "${pin}"`);
  return text;
}

/** The findings on a folder's plan.json, without and with the guests' configurations. */
function findingsIn(dir, world) {
  return inScratch(async (pve) => {
    writeDumps(world, pve);
    const findings = [];
    for (const facts of [[], ['--guest-configs', pve]]) {
      const { report, error } = await tfpx(['lint-plan', 'plan.json', '--config-dir', '.', ...facts], dir);
      if (!report) throw new Error(error);
      findings.push(...report.findings);
    }
    return findings;
  });
}

async function followAndPlan(copy, cluster, trial) {
  async function terraform(...args) {
    const { code, output, stdout } = await run(TERRAFORM, args, { cwd: copy, env: cluster.env });
    if (code) throw new Error(`${args[0]} fails. ${errorIn(output) ?? output}`);
    return stdout;
  }
  if (trial.command) {
    const { ended } = await write([...trial.command.split(' ').slice(1), '--from-api'], copy, cluster);
    if (ended) throw new Error(ended.text);
  }
  if (trial.edit) writeFileSync(join(copy, 'main.tf'), edited(readFileSync(join(copy, 'main.tf'), 'utf8'), trial));
  if (trial.edit?.pin) rmSync(join(copy, LOCK));
  await terraform('init', '-no-color');
  for (const step of trial.edit?.steps ?? []) {
    cluster.world.perform(step);
    if (step.run) await terraform(...step.run);
  }
  await terraform('plan', '-no-color', '-out=next.tfplan');
  writeFileSync(join(copy, 'plan.json'), await terraform('show', '-json', 'next.tfplan'));
}

const isLike = (one) => (other) => ['rule', 'address', 'verdict'].every((field) => one[field] === other[field]);

/** What is wrong after one trial. */
function play(dir, before, trial) {
  assertStaysInLab(dir);
  return inUsersCopy(dir, (copy) =>
    withCluster(readJson(dir, 'world.json'), async (cluster) => {
      await followAndPlan(copy, cluster, trial);
      return (await findingsIn(copy, cluster.world.data)).flatMap((finding) => {
        if (trial.ends.some(isLike(finding))) return `${finding.rule} is still there: ${finding.message}`;
        const isNew = finding.verdict === 'hazard' && !before.some(isLike(finding));
        return isNew ? `${finding.rule} is a new hazard: ${finding.message}` : [];
      });
    }),
  ).catch((error) => [error.message]);
}

function releaseOf(dir, edit) {
  const { provider, version } = readJson(dir, 'labels.json');
  return `${provider.split('/')[0].toLowerCase()}@${edit?.pin ?? version}`;
}

/** Prints the result of each trial, then what was skipped. True if none failed. */
export async function followAdvice(only) {
  const dirs = plannedCases().filter((dir) => only.test(basename(dir)));
  console.log(`Following the advice on ${dirs.length} recorded plans, with providers from ${providerSource()}.`);
  const absent = await absentReleases(
    dirs.flatMap((dir) => [undefined, ...(EDITS[basename(dir)] ?? [])].map((edit) => releaseOf(dir, edit))),
  );
  const counts = { passed: 0, failed: 0, skipped: 0 };
  function tell(label, faults) {
    counts[faults.length > 0 ? 'failed' : 'passed'] += 1;
    console.log([`${faults.length > 0 ? 'FAIL' : 'ok  '} ${label}`, ...new Set(faults)].join('\n     '));
  }
  await mapInParallel(dirs, async (dir) => {
    const before = await findingsIn(dir, readJson(dir, 'world.json'));
    const { trials, faults } = trialsFor(basename(dir), before);
    if (faults.length > 0) tell(basename(dir), faults);
    for (const trial of trials) {
      const rules = [...new Set(trial.ends.map(({ rule }) => rule))].join(', ');
      const [label, release] = [
        `${basename(dir)}, by ${trial.command ?? 'an edit'}: ${rules}`,
        releaseOf(dir, trial.edit),
      ];
      if (!absent.has(release)) tell(label, await play(dir, before, trial));
      else {
        counts.skipped += 1;
        console.log(`SKIP ${label}, which needs ${release}`);
      }
    }
  });
  for (const [release, error] of absent) console.log(`\n${release} cannot be installed. ${error}`);
  console.log(`\n${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
  if (counts.passed + counts.failed === 0) throw new Error('No advice was followed.');
  return counts.failed === 0;
}
