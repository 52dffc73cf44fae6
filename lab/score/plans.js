// Compares the linters' reports with the labels and with what the recorded apply did.
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readJson } from '../files.js';
import { alters, changedKeys, GUEST_TYPE, vmidIn } from '../meaning.js';
import { mapInParallel } from '../processes.js';
import { writeDumps } from '../simulator/dumps.js';
import { withCluster } from '../simulator/open.js';
import { inUsersCopy, tfpx } from './tfpx.js';

export const INPUTS = ['json', 'facts', 'api', 'text', 'config'];
const NAMES_A_LOSS = /detach|destroy|delet|remov|\blos[est]/i;
const VERDICTS = ['noise', 'real', 'hazard'];
const IMPACTS = ['none', 'change', 'restart', 'fail', 'loss'];
const worst = (scale, values) => scale[Math.max(-1, ...values.map((v) => scale.indexOf(v)))];
const within = (inner, outer) => inner === outer || inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);

/** Unsafe: a real change called noise, or a hazard not called one. */
function compare(subject, wanted, got) {
  if (got === wanted) return [];
  return [
    {
      unsafe: wanted === 'hazard' || (wanted === 'real' && got === 'noise'),
      text: `${subject}: ${got ?? 'not reported'}, should be ${wanted}`,
    },
  ];
}

/** A verdict is of no use without its advice and the exit code that stops CI. */
function contractFaults({ findings, resources = [] }, code) {
  const hazards = [...resources, ...findings].filter((item) => item.verdict === 'hazard');
  const unexplained = resources.filter(
    (r) => r.verdict !== 'real' && !findings.some((f) => f.address === r.address && f.message && f.help),
  );
  return [
    ...unexplained.map((r) => ({ text: `${r.address}: no finding with a message and help` })),
    ...(code === (hazards.length ? 1 : 0)
      ? []
      : [{ unsafe: code === 0, text: `exit ${code} with ${hazards.length} hazards` }]),
  ];
}

/** A generated case has one guest and no verdicts, so the recorded outcome is all there is to go by. */
export function outcomeFaults({ resources }, { impact: wanted, effects }) {
  const impact = worst(
    IMPACTS,
    resources.map((r) => r.impact),
  );
  const altered = resources.every((r) => r.verdict === 'noise') && effects.find(alters);
  const missed = ['fail', 'loss'].includes(wanted) && IMPACTS.indexOf(impact) < IMPACTS.indexOf(wanted);
  const onlyRespelled =
    wanted === 'change' && impact === 'none' && !effects.some((e) => e.effect === 'start' || alters(e));
  return [
    ...(impact === wanted || onlyRespelled
      ? []
      : [{ unsafe: missed, text: `impact: ${impact}, but the apply gave ${wanted}` }]),
    ...(altered ? [{ unsafe: true, text: `noise, but the apply gave ${altered.effect} ${altered.detail ?? ''}` }] : []),
  ];
}

function planFaults(report, labels, outcome, input) {
  if (!labels.resources) return outcomeFaults(report, outcome);
  const foreseeable = ['facts', 'api'].includes(input) || labels.foreseeable !== false;
  const faults = Object.entries(labels.resources).flatMap(([address, { verdict, changes = {} }]) => {
    const resource = report.resources.find((r) => r.address === address);
    // Plan text loses block indexes, so only whole resources are compared there.
    const lines = Object.entries(input === 'text' ? {} : changes).flatMap(([path, wanted]) => {
      const reported = resource?.changes?.filter((c) => within(c.path, path) || within(path, c.path)) ?? [];
      return compare(
        `${address} ${path}`,
        wanted,
        worst(
          VERDICTS,
          reported.map((c) => c.verdict),
        ),
      );
    });
    return [...(foreseeable ? compare(address, verdict, resource?.verdict) : []), ...lines];
  });
  const impact = worst(
    IMPACTS,
    report.resources.map((r) => r.impact),
  );
  if (input !== 'text' && foreseeable && outcome.impact && impact !== outcome.impact) {
    faults.push({ unsafe: outcome.impact === 'loss', text: `impact: ${impact}, but the apply gave ${outcome.impact}` });
  }
  return faults;
}

function configFaults(report, labels) {
  const got =
    worst(
      VERDICTS,
      report.findings.map((f) => f.verdict),
    ) ?? 'clean';
  return compare('configuration', labels.config, got);
}

function lintCommand(copy, { provider, version }, input) {
  if (input === 'config') return ['lint-config', '.'];
  const extension = input === 'text' ? 'txt' : 'json';
  const plan = existsSync(join(copy, 'preview.txt'))
    ? [`preview.${extension}`, '--provider', `${provider}@${version}`]
    : [`plan.${extension}`, '--config-dir', '.'];
  const hasDumps = input === 'facts' && existsSync(join(copy, 'pve'));
  return [
    'lint-plan',
    ...plan,
    ...(input === 'api' ? ['--from-api'] : []),
    ...(hasDumps ? ['--guest-configs', 'pve'] : []),
  ];
}

/** Lints a case, and gives the faults that `check` finds in the report. */
async function lintAndCheck(dir, input, check) {
  const { report, code, error } = await inUsersCopy(dir, (copy) => {
    if (input === 'text' || input === 'config') {
      for (const name of ['plan.json', 'preview.json']) rmSync(join(copy, name), { force: true });
    }
    if (input === 'facts' && existsSync(join(dir, 'world.json')))
      writeDumps(readJson(dir, 'world.json'), join(copy, 'pve'));
    const lint = ({ env } = {}) => tfpx(lintCommand(copy, readJson(dir, 'labels.json'), input), copy, env);
    return input === 'api' ? withCluster(readJson(dir, 'world.json'), lint) : lint();
  });
  return report ? check(report, code) : [{ text: `no report (exit ${code}): ${error}` }];
}

const outcomeOf = (dir) => (existsSync(join(dir, 'outcome.json')) ? readJson(dir, 'outcome.json') : {});

/** A scorer `fits` the cases that it can tell right from wrong in, and gives the `faults` of one. */
export const verdictScorer = (input) => ({
  fits(dir) {
    if (!existsSync(join(dir, 'labels.json')) || (input === 'api' && !existsSync(join(dir, 'world.json'))))
      return false;
    const labels = readJson(dir, 'labels.json');
    if (!labels.resources) return ['json', 'facts', 'api'].includes(input) && outcomeOf(dir).impact;
    return input === 'config' ? labels.config : labels[input] !== false && Object.keys(labels.resources).length > 0;
  },
  faults: (dir) =>
    lintAndCheck(dir, input, (report, code) => {
      const labels = readJson(dir, 'labels.json');
      const faults =
        input === 'config' ? configFaults(report, labels) : planFaults(report, labels, outcomeOf(dir), input);
      return [...contractFaults(report, code), ...faults];
    }),
});

/** With no guest facts, a loss must be foreseen or named in a caveat. */
export const lossScorer = {
  fits: (dir) => outcomeOf(dir).impact === 'loss' && existsSync(join(dir, 'labels.json')),
  faults: (dir) =>
    lintAndCheck(dir, 'json', ({ resources }) => {
      const warns = ({ impact, caveats }) => impact === 'loss' || caveats.some((text) => NAMES_A_LOSS.test(text));
      return resources.some(warns)
        ? []
        : [{ unsafe: true, text: 'the loss is neither foreseen nor named in a caveat' }];
    }),
};

const updatesIn = (dir) =>
  readJson(dir, 'plan.json').resource_changes.filter(
    ({ type, change }) => GUEST_TYPE.test(type) && change.actions.join() === 'update',
  );

export function effectFaults({ resources }, dir) {
  const changed = changedKeys(readJson(dir, 'world.json'), outcomeOf(dir));
  return updatesIn(dir).flatMap(({ address, change }) => {
    const wanted = changed.get(vmidIn(change.before.id));
    const effects = resources.find((resource) => resource.address === address)?.effects;
    const got = effects
      ?.map(({ key }) => key)
      .filter((key) => !/^unused\d+$/.test(key))
      .sort();
    if (!wanted || got?.join() === wanted.join()) return [];
    return [{ text: `${address}: predicts ${got ? `[${got}]` : 'nothing'}, but the apply changed [${wanted}]` }];
  });
}

/** The PVE keys that `lint-plan` predicts, given guest facts. How far a failed apply got is not asked. */
export const effectScorer = {
  fits: (dir) =>
    outcomeOf(dir).apply === 'ok' &&
    ['plan.json', 'labels.json'].every((name) => existsSync(join(dir, name))) &&
    updatesIn(dir).length > 0,
  faults: (dir) => lintAndCheck(dir, 'facts', (report) => effectFaults(report, dir)),
};

/** Prints every fault. It `passed` if nothing is unsafe and at least the share `min` of the cases is right. */
export async function scorePlans(dirs, { fits, faults: faultsOf }, min = 1) {
  const results = await mapInParallel(dirs.filter(fits), async (dir) => {
    const faults = await faultsOf(dir);
    for (const { unsafe, text } of faults) console.log(`${unsafe ? 'UNSAFE' : 'wrong '} ${basename(dir)}: ${text}`);
    return faults;
  });
  const right = results.filter((faults) => faults.length === 0).length;
  const unsafe = results.filter((faults) => faults.some((fault) => fault.unsafe)).length;
  const share = results.length > 0 ? ` (${((100 * right) / results.length).toFixed(1)}%)` : '';
  return {
    count: results.length,
    passed: unsafe === 0 && right >= results.length * min,
    summary: `${right} of ${results.length} right${share}, ${unsafe} unsafe`,
  };
}
