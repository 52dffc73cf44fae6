import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ENTRY = fileURLToPath(new URL('../../bin/tfpx.js', import.meta.url));

/** Whether a step is slow enough to be named depends on the machine. */
export const withoutProgress = (stderr: string) => stderr.replace(/^tfpx: .* \(\d+ s so far\)\n/gm, '');

/** Runs the built command as a user would. */
export function tfpx(args: string[], options: { cwd?: string; input?: string | Buffer; env?: NodeJS.ProcessEnv } = {}) {
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined, NODE_EXTRA_CA_CERTS: undefined, ...options.env };
  const result = spawnSync(process.execPath, [ENTRY, ...args], {
    ...options,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { code: result.status, stdout: result.stdout, stderr: withoutProgress(result.stderr) };
}
