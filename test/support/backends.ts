import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import glob from 'fast-glob';
import { afterAll, onTestFinished, vi } from 'vitest';
import { installed, PROGRAMS, setEnv } from './programs.ts';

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

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** SeaweedFS's S3 server with one bucket, on loopback. It reports to nobody, and with no users it takes any key. */
async function startS3() {
  const folder = mkdtempSync(join(tmpdir(), 'tfpx-test-s3-'));
  const listeners = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [`-${part}.port`, `-${part}.port.grpc`]);
  const ports = await freePorts(listeners.length);
  const flags = [
    ...['-dir=.', '-ip=127.0.0.1', '-ip.bind=127.0.0.1', '-s3', '-s3.port.iceberg=0', '-s3.iam=false'],
    ...['-master.telemetry=false', '-master.telemetry.url=', '-master.peers=none'],
    ...['-master.volumeSizeLimitMB=16', '-volume.max=32', '-volume.minFreeSpace=0'],
    ...['-filer.localSocket=filer.sock', '-s3.localSocket=s3.sock'],
    ...listeners.map((flag, at) => `${flag}=${ports[at]}`),
  ];
  const server = spawn(installed('weed'), ['server', ...flags], {
    cwd: folder,
    env: { HOME: folder },
    stdio: 'ignore',
  });
  const ended = once(server, 'close');
  async function stop() {
    server.kill('SIGKILL');
    await ended;
    rmSync(folder, { recursive: true });
    for (const port of ports)
      for (const socket of glob.sync(`/tmp/seaweedfs-*-${port}.sock`, { onlyFiles: false })) rmSync(socket);
  }
  const endpoint = `http://127.0.0.1:${ports[0]}`;
  async function isReady() {
    await fetch(`${endpoint}/states`, { method: 'PUT' });
    return (await fetch(`${endpoint}/states/ready`, { method: 'PUT', body: 'ready' })).ok;
  }
  try {
    await vi.waitUntil(() => isReady().catch(() => false), { timeout: 60_000, interval: 200 });
  } catch (error) {
    await stop();
    throw error;
  }
  return { endpoint, stop };
}

/** The `skip_` settings keep the backend from asking AWS, or the machine's metadata service, who it is. */
const s3Block = (endpoint: string, prefix: string) => `backend "s3" {
  endpoints                   = { s3 = "${endpoint}" }
  bucket                      = "states"
  key                         = "${prefix}.tfstate"
  workspace_key_prefix        = "${prefix}"
  region                      = "us-east-1"
  access_key                  = "loopback-access"
  secret_key                  = "loopback-secret"
  use_lockfile                = true
  use_path_style              = true
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_region_validation      = true
  skip_requesting_account_id  = true
}`;

/** Every pair of program and backend. `block()` gives the HCL of a fresh, empty backend. */
export function backendMatrix() {
  let postgres: ReturnType<typeof startPostgres> | undefined;
  afterAll(async () => (await postgres)?.stop());
  async function pgBackend() {
    const { folder } = await (postgres ??= startPostgres());
    const [connection, schema] = [`host=${folder} user=tfpx dbname=postgres`, `s${randomUUID().slice(0, 8)}`];
    return `backend "pg" {\n conn_str = "${connection} sslmode=disable"\n schema_name = "${schema}"\n}`;
  }
  let s3: ReturnType<typeof startS3> | undefined;
  afterAll(async () => (await s3)?.stop());
  async function s3Backend() {
    for (const name of Object.keys(process.env).filter((it) => it.startsWith('AWS_'))) setEnv(name, undefined);
    for (const name of ['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE']) setEnv(name, devNull);
    setEnv('AWS_EC2_METADATA_DISABLED', 'true');
    setEnv('CHECKPOINT_DISABLE', '1');
    return s3Block((await (s3 ??= startS3())).endpoint, randomUUID());
  }
  const blocks = { local: async () => '', http: httpBackend, pg: pgBackend, s3: s3Backend };
  const servers = { pg: 'postgres', s3: 'weed' };
  return PROGRAMS.flatMap((program) =>
    Object.entries(blocks).map(([backend, block]) => ({
      program,
      backend,
      block,
      workspaces: backend === 'http' ? ['default'] : ['default', 'staging'],
      missing: !installed(program) || (backend in servers && !installed(servers[backend])),
    })),
  );
}
