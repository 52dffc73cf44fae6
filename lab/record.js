// Records what real Terraform and a real provider do with a case folder.
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { copyWithout, inScratch, jsonText, readJson } from './files.js';
import { RESTART } from './meaning.js';
import { mapInParallel, run } from './processes.js';
import { writeDumps } from './simulator/dumps.js';
import { withCluster } from './simulator/open.js';
import { assertStaysInLab, errorIn, TERRAFORM } from './terraform.js';

const CLUSTER = JSON.parse(readFileSync(new URL('simulator/cluster.json', import.meta.url), 'utf8'));
const [STATE, LOCK] = ['terraform.tfstate', '.terraform.lock.hcl'];
const RECORDED = ['plan.txt', 'plan.json', 'outcome.json', 'world.json', STATE, LOCK, 'pve'];
const NOT_CONFIG = [...RECORDED, 'case.json', 'before', 'labels.json', 'reference'];

const isLoss = ({ effect }) => /^(destroy|disk-detached|disk-destroyed|cloudinit-destroyed)$/.test(effect);

/** Losses that PVE holds as pending changes: they happen when the guest next restarts. */
function pendingLosses(world) {
  world.data.journal = [];
  for (const [vmid, guest] of Object.entries(world.data.guests)) {
    for (const [key, value] of Object.entries(guest.pending)) world.commit(vmid, key, value);
  }
  return world.data.journal.filter(isLoss).map((effect) => ({ ...effect, atNextRestart: true }));
}

/** The pending changes that an apply took back. The guest runs on as it did, so the journal has no entry for them. */
function cancelledChanges(before, after) {
  return Object.entries(before).flatMap(([vmid, { config, pending }]) =>
    Object.keys(pending)
      .filter((key) => after[vmid] && !(key in after[vmid].pending) && after[vmid].config[key] === config[key])
      .map((key) => ({ vmid: Number(vmid), key })),
  );
}

/** The worst thing that an apply did, in the words of a lint report's `impact`. */
function impactOf(effects, failed) {
  const created = new Set(effects.filter((e) => e.effect === 'create').map((e) => e.vmid));
  if (effects.some(isLoss)) return 'loss';
  if (failed) return 'fail';
  if (effects.some((e) => RESTART.test(e.effect) && !created.has(e.vmid))) return 'restart';
  return effects.length ? 'change' : 'none';
}

const changedLines = (plan) =>
  plan
    .split('\n')
    .filter((line) => /^\s+[-+~] /.test(line) && !/^ {2}\S/.test(line))
    .map((line) => line.trim().replace(/ +/g, ' '))
    .slice(0, 40);

/** Terraform in one working folder. */
function terraformIn(cwd, program, env) {
  const tf = (...args) => run(program, args, { cwd, env });
  async function must(...args) {
    const result = await tf(...args);
    if (result.code) throw new Error(`${args[0]} failed:\n${result.output.slice(-2000)}`);
    return result;
  }
  /** Swaps the configuration, and keeps the state. */
  async function use(from) {
    for (const name of readdirSync(cwd).filter((name) => name !== STATE)) rmSync(join(cwd, name), { recursive: true });
    copyWithout(NOT_CONFIG, from, cwd);
    await must('init', '-no-color');
  }
  async function hasChanges(file) {
    const { resource_changes: changes = [] } = JSON.parse((await must('show', '-json', file)).stdout);
    return changes.some(({ change }) => change.actions[0] !== 'no-op');
  }
  return { cwd, tf, must, use, hasChanges };
}

async function perform(steps = [], world, { must }) {
  for (const step of steps) {
    world.perform(step);
    if (step.run) await must(...step.run);
  }
}

/** Brings the cluster and the state to where they are before the plan, and saves them. */
async function prepare(dir, spec, world, terraform) {
  const { cwd, tf, use } = terraform;
  await perform(spec.prepare, world, terraform);
  const first = existsSync(join(dir, 'before')) ? join(dir, 'before') : spec.applied && dir;
  if (first) {
    await use(first);
    const { code, output } = await tf('apply', '-auto-approve', '-no-color');
    if (Boolean(code) !== Boolean(spec.firstApplyFails))
      throw new Error(`first apply: ${errorIn(output) ?? output.slice(-600)}`);
  }
  await perform(spec.between, world, terraform);
  await use(dir);

  for (const name of RECORDED) rmSync(join(dir, name), { recursive: true, force: true });
  world.data.journal = [];
  writeFileSync(join(dir, 'world.json'), jsonText(world.data));
  if (existsSync(join(cwd, STATE))) cpSync(join(cwd, STATE), join(dir, STATE));
  // Hashes belong to one build of a provider, so they are left out.
  writeFileSync(join(dir, LOCK), readFileSync(join(cwd, LOCK), 'utf8').replace(/ {2}hashes = \[[^\]]*\]\n/g, ''));
  if (spec.dumps) writeDumps(world.data, join(dir, 'pve'));
}

/** Saves the plan, applies it, and gives the outcome. */
async function planAndApply(dir, world, { cwd, tf, hasChanges }) {
  const plan = await tf('plan', '-no-color', '-out=plan.tfplan');
  writeFileSync(join(dir, 'plan.txt'), plan.output);
  const shown = existsSync(join(cwd, 'plan.tfplan')) && (await tf('show', '-json', 'plan.tfplan'));
  if (shown?.code === 0) writeFileSync(join(dir, 'plan.json'), shown.stdout);
  if (plan.code) return { plan: 'failed', error: errorIn(plan.output) };
  if (!(await hasChanges('plan.tfplan'))) return { plan: 'empty' };

  const before = structuredClone(world.data.guests);
  const applied = await tf('apply', '-no-color', 'plan.tfplan');
  const cancelled = cancelledChanges(before, world.data.guests);
  const effects = [...world.data.journal];
  const again = await tf('plan', '-no-color', '-out=again.tfplan');
  const comesBack = !again.code && (await hasChanges('again.tfplan'));
  effects.push(...pendingLosses(world));
  return {
    plan: 'changes',
    impact: impactOf(effects, applied.code),
    apply: applied.code ? 'failed' : 'ok',
    error: errorIn(applied.output),
    effects,
    cancelled: cancelled.length > 0 ? cancelled : undefined,
    nextPlan: again.code ? 'failed' : comesBack ? 'changes' : 'empty',
    nextPlanLines: comesBack ? changedLines(again.output) : undefined,
  };
}

async function record(dir) {
  assertStaysInLab(dir);
  const spec = readJson(dir, 'case.json');
  const outcome = await inScratch((cwd) =>
    withCluster(CLUSTER, async ({ world, env }) => {
      const terraform = terraformIn(cwd, spec.program ?? TERRAFORM, env);
      await prepare(dir, spec, world, terraform);
      return planAndApply(dir, world, terraform);
    }),
  );
  writeFileSync(join(dir, 'outcome.json'), jsonText(outcome));
  return outcome;
}

/** Prints a line for each case, and gives those that were recorded. */
export async function recordAll(dirs) {
  const recorded = await mapInParallel(dirs, async (dir) => {
    try {
      const { plan, impact, nextPlan } = await record(dir);
      console.log(`${basename(dir)}: plan ${plan}${impact ? `, impact ${impact}, next plan ${nextPlan}` : ''}`);
      return [dir];
    } catch (error) {
      console.log(`${basename(dir)}: NOT RECORDED: ${error.message}`);
      return [];
    }
  });
  return recorded.flat();
}
