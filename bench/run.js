// Prints the table in docs/benchmarks.md. Usage: npm run bench [-- WORD], to run only the jobs that hold WORD.
// `npm run bench -- every-recording` lints 2,000 VMs of each recorded plan.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { growPlan, growPlanText, growState, plansOfVms, recording, writeModules, writeRoot } from './inputs.js';
import { measure } from './measure.js';

const ENTRY = fileURLToPath(new URL('../bin/tfpx.js', import.meta.url));
const GUESTS = 2000;
const MODULES = 100;
const BLOCKS = 600;
const HCL2JSON = createRequire(import.meta.url).resolve('@cdktf/hcl2json');
const ORDINARY_UPDATES = ['telmate-memory-raised', 'bpg-tags-case'];
const SLOWEST = ['telmate-disk-list-order', 'telmate-template-renamed', 'telmate-clone-inherits'];
const POLICY = `package main
deny contains message if {
  some change in input.resource_changes
  "delete" in change.change.actions
  message := change.address
}
`;

const work = mkdtempSync(join(tmpdir(), 'tfpx-bench-'));
const node = (...args) => ({ command: [process.execPath, ...args], cwd: work });
const tfpx = (...args) => ({ ...node(ENTRY, ...args), codes: [0, 1] });
const parseOnly = (file) => node('-e', `JSON.parse(require('fs').readFileSync('${file}', 'utf8'))`);

function save(name, text) {
  writeFileSync(join(work, name), text);
  return name;
}

const sizeOf = (name) => `${Math.round(statSync(join(work, name)).size / 1e6)} MB`;

function compare(job, ours, against, theirs, rounds) {
  const [program] = theirs.command;
  if (!which.sync(program, { nothrow: true })) return console.log(`| ${job} | | ${program} is not on PATH | | |`);
  const [own, other] = measure([ours, theirs], rounds);
  const cell = ({ milliseconds, mebibytes }) =>
    `${Math.round(milliseconds)} ms${mebibytes ? `, ${Math.round(mebibytes)} MiB` : ''}`;
  const ratio = own.milliseconds / other.milliseconds;
  const time = ratio < 0.5 ? `${(1 / ratio).toFixed(1)}× as fast` : `${ratio.toFixed(2)}×`;
  const memory = other.mebibytes ? `${(own.mebibytes / other.mebibytes).toFixed(2)}×` : '';
  console.log(`| ${job} | ${cell(own)} | ${against}: ${cell(other)} | ${time} | ${memory} |`);
}

/** With `areEqual`, the guests differ only in their address. */
function largePlan(name, { format = 'text', areEqual = false, rounds } = {}) {
  const plan = save('plan.json', growPlan(name, GUESTS, areEqual));
  const lint = tfpx('lint-plan', plan, '--format', format);
  const job = `\`lint-plan\`, 2,000 ${areEqual ? 'equal ' : ''}VMs of \`${name}\` (${sizeOf(plan)}), ${format} report`;
  compare(job, lint, '`JSON.parse`', parseOnly(plan), rounds);
  return lint;
}

function scalingOf(name) {
  const lint = largePlan(name);
  mkdirSync(join(work, 'policy'), { recursive: true });
  save('policy/main.rego', POLICY);
  compare('The same', lint, 'conftest', { command: ['conftest', 'test', 'plan.json'], cwd: work }, 3);
  const large = save('large.json', growPlan(name, 10 * GUESTS));
  compare('The same, 20,000 VMs', tfpx('lint-plan', large), '2,000', lint, 3);
}

/** A preview of a command in a new root module. Each is a repository of its own, or tfpx would search the others. */
function inRoot(layout, count, ...args) {
  const cwd = mkdtempSync(join(work, layout));
  mkdirSync(join(cwd, '.git'));
  writeRoot(cwd, layout, count);
  return { ...tfpx(...args, '--guest-configs', 'pve', '--no-verify'), cwd, codes: [0] };
}

function againstHcl2json(job, ours, file = 'main.tf') {
  const parse = `require(${JSON.stringify(HCL2JSON)}).parse('main.tf', require('fs').readFileSync('${file}', 'utf8'))`;
  compare(job, ours, 'hcl2json', { ...node('-e', parse), cwd: ours.cwd }, 3);
}

function upgrade(to) {
  const inLayout = (layout, count) => inRoot(layout, count, 'upgrade', '--to', to);
  const blocks = inLayout('blocks', BLOCKS);
  againstHcl2json(`\`upgrade --to ${to} --no-verify\`, 600 resource blocks`, blocks);
  compare('The same', blocks, '60', inLayout('blocks', BLOCKS / 10), 3);
  for (const [layout, what] of Object.entries({ for_each: '`for_each` instances', modules: 'module calls' }))
    compare(`The same, 600 ${what}`, inLayout(layout, BLOCKS), '60', inLayout(layout, BLOCKS / 10), 3);
}

/** It previews into an empty folder. One real run beforehand leaves its HCL in `adopted.tf.txt`, for hcl2json. */
function adopt(count) {
  const preview = inRoot('blocks', count, 'adopt', '--all', '--to', 'bpg');
  const {
    command: [program, ...args],
    cwd,
  } = preview;
  const remove = (...names) => names.forEach((name) => rmSync(join(cwd, name), { recursive: true }));
  remove('main.tf', 'terraform.tfstate', '.terraform.lock.hcl');
  execFileSync(program, [...args, '--write'], { cwd, stdio: 'ignore' });
  renameSync(join(cwd, 'adopted.tf'), join(cwd, 'adopted.tf.txt'));
  remove('providers.tf', 'terraform.tfstate', '.tfpx');
  return preview;
}

const JOBS = {
  'lint-plan updates'() {
    for (const name of ORDINARY_UPDATES) for (const format of ['text', 'json']) largePlan(name, { format });
  },
  'lint-plan slowest'() {
    for (const name of SLOWEST) for (const areEqual of [true, false]) largePlan(name, { areEqual });
  },
  'lint-plan scaling'() {
    scalingOf('bpg-phantom-cdrom-and-speed');
  },
  'lint-plan one'() {
    const plan = recording('plans', 'telmate-tags-case', 'plan.json');
    compare('`lint-plan`, one VM with its HCL', tfpx('lint-plan', plan), '`node -e 0`', node('-e', '0'), 31);
  },
  'lint-plan text'() {
    const lint = (count) =>
      tfpx(
        'lint-plan',
        save(`${count}.txt`, growPlanText('bpg-phantom-cdrom-and-speed', count)),
        '--provider',
        'bpg/proxmox@0.46.6',
      );
    compare('`lint-plan`, text of 20,000 VMs', lint(10 * GUESTS), '2,000', lint(GUESTS), 3);
  },
  'lint-config'() {
    const [few, many] = [MODULES, 10 * MODULES].map((count) => {
      const cwd = join(work, `${count}-modules`);
      writeModules(cwd, count);
      return { ...tfpx('lint-config', '.'), cwd };
    });
    const tflint = { command: ['tflint', '--recursive'], cwd: few.cwd, codes: [0, 2] };
    compare('`lint-config`, 100 modules', few, '`tflint --recursive`', tflint, 5);
    compare('The same, 1,000 modules', many, '100', few, 3);
  },
  'migrate-state'() {
    const migrate = (file) => ({
      ...tfpx('migrate-state', file, '--to', 'telmate', '--out', `${file}.out`),
      codes: [0],
    });
    const state = save('state.json', growState('telmate-single-vm', GUESTS));
    compare(`\`migrate-state --out\`, 2,000 VMs (${sizeOf(state)})`, migrate(state), '`JSON.parse`', parseOnly(state));
    compare(
      'The same, 20,000 VMs',
      migrate(save('large.json', growState('telmate-single-vm', 10 * GUESTS))),
      '2,000',
      migrate(state),
      3,
    );
  },
  'upgrade telmate': () => upgrade('telmate'),
  'upgrade bpg': () => upgrade('bpg'),
  fix() {
    const [many, few] = [BLOCKS, BLOCKS / 10].map((count) => inRoot('blocks', count, 'fix'));
    againstHcl2json('`fix --no-verify`, 600 resource blocks', many);
    compare('The same', many, '60', few, 3);
  },
  adopt() {
    const [many, few] = [BLOCKS, BLOCKS / 10].map(adopt);
    againstHcl2json('`adopt --all --to bpg --no-verify`, 600 VMs', many, 'adopted.tf.txt');
    compare('The same', many, '60', few, 3);
  },
};

/** It takes half an hour, so it runs only if it is named. */
function everyRecording() {
  for (const name of plansOfVms()) for (const areEqual of [true, false]) largePlan(name, { areEqual, rounds: 3 });
}

try {
  console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}\n`);
  console.log('| Job | tfpx | Against | Time | Memory |\n| --- | --- | --- | --- | --- |');
  if (process.argv[2] === 'every-recording') everyRecording();
  for (const [name, job] of Object.entries(JOBS)) if (name.includes(process.argv[2] ?? '')) job();
} finally {
  rmSync(work, { recursive: true, force: true });
}
