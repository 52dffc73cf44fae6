import { spawn } from 'node:child_process';
import { once } from 'node:events';

const TIMED_OUT = 124;

/** `output` is stdout and stderr together. */
export async function run(program, args, { cwd, env, stdio = ['ignore', 'pipe', 'pipe'], timeout = 240_000 } = {}) {
  const child = spawn(program, args, { cwd, env, stdio, timeout });
  const result = { stdout: '', stderr: '', output: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream]?.setEncoding('utf8').on('data', (text) => {
      result[stream] += text;
      result.output += text;
    });
  }
  const [code] = await once(child, 'close').catch((error) => {
    throw error.code === 'ENOENT' ? new Error(`${program} is not on PATH.`) : error;
  });
  return { code: code ?? TIMED_OUT, ...result };
}

/** Maps `LAB_JOBS` items at a time. Old providers spend most of their time in fixed sleeps. */
export async function mapInParallel(items, work) {
  const jobs = process.env.LAB_JOBS ?? '2';
  if (!/^[1-9]\d*$/.test(jobs)) throw new Error(`LAB_JOBS is "${jobs}". Set it to a whole number above 0.`);
  const results = [];
  const queue = items.entries();
  async function worker() {
    for (const [index, item] of queue) results[index] = await work(item);
  }
  await Promise.all(Array.from({ length: Number(jobs) }, worker));
  return results;
}
