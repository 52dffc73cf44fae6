import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { installed, PROGRAMS } from './programs.ts';

/** A state server on loopback. Like GitLab's, it refuses a write that does not name the lock. */
async function httpBackend() {
  let [state, lock] = ['', ''];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const id = new URL(request.url, 'http://127.0.0.1').searchParams.get('ID');
    if (request.method === 'GET') return response.writeHead(state ? 200 : 404).end(state);
    if (lock && (request.method === 'LOCK' || (request.method === 'POST' && id !== JSON.parse(lock).ID))) {
      return response.writeHead(409).end(lock);
    }
    if (request.method === 'POST') state = body;
    else lock = request.method === 'LOCK' ? body : '';
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const address = `"http://127.0.0.1:${server.address().port}/state"`;
  return `backend "http" {\n address = ${address}\n lock_address = ${address}\n unlock_address = ${address}\n}`;
}

/** A server of the tests' own, reached through a socket in its folder. It refuses to run as root. */
async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'tfpx-test-pg-'));
  const idOfNobody = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  const user = process.getuid() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  execFileSync(installed('initdb'), ['-D', 'data', '-U', 'tfpx', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const server = spawn(installed('postgres'), ['-D', 'data', '-k', folder, '-h', '', '-F'], options);
  const ended = once(server, 'close');
  await new Promise((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (chunk) => (log += chunk).includes('ready to accept') && resolve(undefined));
    void ended.then(() => reject(new Error(log)));
  });
  async function stop() {
    server.kill('SIGINT');
    await ended;
    rmSync(folder, { recursive: true });
  }
  return { folder, stop };
}

/** Every pair of program and backend. `block()` gives the HCL of a fresh, empty backend. */
export function backendMatrix() {
  let postgres: ReturnType<typeof startPostgres> | undefined;
  afterAll(async () => (await postgres)?.stop());
  async function pgBackend() {
    const { folder } = await (postgres ??= startPostgres());
    const [connection, schema] = [`host=${folder} user=tfpx dbname=postgres`, `s${randomUUID().slice(0, 8)}`];
    return `backend "pg" {\n conn_str = "${connection} sslmode=disable"\n schema_name = "${schema}"\n}`;
  }
  const blocks = { local: async () => '', http: httpBackend, pg: pgBackend };
  return PROGRAMS.flatMap((program) =>
    Object.entries(blocks).map(([backend, block]) => ({
      program,
      backend,
      block,
      workspaces: backend === 'http' ? ['default'] : ['default', 'staging'],
      missing: !installed(program) || (backend === 'pg' && !installed('postgres')),
    })),
  );
}
