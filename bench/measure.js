import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 7);
const PEAK_MEMORY = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));
// Loading extra certificates triples the time that Node takes to start.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

function run({ command: [program, ...args], cwd, codes = [0] }, preload = []) {
  const start = performance.now();
  const result = spawnSync(program, [...preload, ...args], { cwd, env, stdio: ['ignore', 'ignore', 'pipe', 'pipe'] });
  const milliseconds = performance.now() - start;
  if (!codes.includes(result.status))
    throw new Error(`${program} ${args.join(' ')} failed: ${result.error ?? result.stderr}`);
  return { milliseconds, mebibytes: Number(result.output[3]) / 1024 };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The median wall time of each job. They take turns, so that a busy moment hits them alike. */
export function measure(jobs, rounds = ROUNDS) {
  const samples = Array.from({ length: rounds }, () => jobs.map((job) => run(job).milliseconds));
  return jobs.map((job, at) => ({
    milliseconds: median(samples.map((round) => round[at])),
    mebibytes: job.command[0] === process.execPath ? run(job, ['--require', PEAK_MEMORY]).mebibytes : undefined,
  }));
}
