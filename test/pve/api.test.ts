import { once } from 'node:events';
import { createServer } from 'node:https';
import { generate } from 'selfsigned';
import { describe, expect, it, onTestFinished } from 'vitest';
import { resolveApiSettings } from '../../src/pve/api-settings.ts';
import { readCluster } from '../../src/pve/api.ts';
import { InputError } from '../../src/util/errors.ts';

const SECRET = 'never-print-me';
const REPLIES = {
  '/cluster/resources?type=vm': [
    { vmid: 100, type: 'qemu', node: 'pve2', pool: 'prod', status: 'running' },
    { vmid: 101, type: 'qemu', node: 'pve1', name: 'golden', status: 'stopped' },
    { vmid: 102, type: 'qemu', node: 'pve1', status: 'running' },
    { vmid: 200, type: 'lxc', node: 'pve1', status: 'stopped' },
    { vmid: 9000, type: 'qemu', node: 'pve1', status: 'stopped', template: 1 },
    { vmid: 9001, type: 'qemu', node: 'down', status: 'unknown', template: 1 },
  ],
  '/version': { version: '7.4.19' },
  '/nodes/pve2/qemu/100/config': { cores: 2, ide2: 'local-lvm:vm-100-cloudinit,media=cdrom' },
  '/nodes/pve2/qemu/100/config?current=1': { cores: 1, ide2: 'local-lvm:vm-100-cloudinit,media=cdrom' },
  '/nodes/pve1/qemu/101/config': { name: 'golden' },
  '/nodes/pve1/lxc/200/config': {
    lxc: [
      ['lxc.cap.drop', 'a'],
      ['lxc.cap.drop', 'b'],
    ],
  },
  '/nodes/pve1/qemu/9000/config': { name: 'ubuntu', template: 1 },
};
const pems = await generate([{ name: 'commonName', value: 'localhost' }], { keyType: 'ec', algorithm: 'sha256' });

/** A PVE on loopback with a self-signed certificate. `answer` stands in for its replies. */
async function servePve(answer?: (response) => void) {
  const requests: string[] = [];
  const server = createServer({ key: pems.private, cert: pems.cert }, async (request, response) => {
    const path = request.url.replace('/api2/json', '');
    const form = new URLSearchParams(Buffer.concat(await request.toArray()).toString());
    const { authorization, cookie } = request.headers;
    requests.push(`${request.method} ${path}`);
    if (answer) return answer(response);
    // PVE takes no chunked body.
    if (form.get('password') === SECRET && request.headers['content-length']) {
      return response.end('{"data":{"ticket":"PVE:t"}}');
    }
    if (authorization !== `PVEAPIToken=a@pve!t=${SECRET}` && cookie !== 'PVEAuthCookie=PVE:t') {
      return response.writeHead(401).end();
    }
    response.writeHead(path in REPLIES ? 200 : 595).end(JSON.stringify({ data: REPLIES[path] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { origin: `https://127.0.0.1:${server.address().port}`, requests, server };
}

const telmateToken = (origin: string) => ({
  PM_API_URL: `${origin}/api2/json/`,
  PM_API_TOKEN_ID: 'a@pve!t',
  PM_API_TOKEN_SECRET: SECRET,
  PM_TLS_INSECURE: 'true',
});
const read = async (env, vmids = [100], blocks = []) => readCluster(resolveApiSettings(blocks, env), { vmids });

async function expectFailure(attempt: Promise<unknown>, message: RegExp) {
  const error = await attempt.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain(SECRET);
}

describe('readCluster', () => {
  it('reads the wanted guests and the templates with GET alone', async () => {
    const { origin, requests } = await servePve();
    const settings = resolveApiSettings([], telmateToken(origin));
    const guests = await readCluster(settings, { vmids: [100, 200, 555], names: ['golden'] });
    expect([...guests.keys()]).toEqual([100, 101, 200, 9000]);
    expect(guests.get(100)).toMatchObject({
      node: 'pve2',
      pool: 'prod',
      running: true,
      pveMajor: 7,
      entries: { cores: '2' },
    });
    expect(guests.get(100).drives.get('ide2').kind).toBe('cloudinit');
    expect(guests.get(200)).toMatchObject({ kind: 'container', running: false, entries: { 'lxc.cap.drop': 'a\nb' } });
    expect(requests.filter((line) => !line.startsWith('GET '))).toEqual([]);
  });

  it("logs in with a password, from bpg's block and variables together", async () => {
    const { origin, requests } = await servePve();
    const block = { endpoint: `${origin}/`, insecure: true, username: 'root@pam', password: undefined };
    expect((await read({ PROXMOX_VE_PASSWORD: SECRET }, [100], [block])).has(100)).toBe(true);
    expect(requests.filter((line) => !line.startsWith('GET '))).toEqual(['POST /access/ticket']);
  });

  it('sends nothing to a self-signed certificate unless the provider is insecure', async () => {
    const { origin, requests } = await servePve();
    await expectFailure(read(telmateToken(origin), [100], [{ pm_tls_insecure: false }]), /not trusted/);
    expect(requests).toEqual([]);
  });

  it.each([
    ['401', (response) => response.writeHead(401, SECRET).end(SECRET), /refused the credentials \(401\)/],
    ['403', (response) => response.writeHead(403, SECRET).end(), /\(403\).*VM\.Audit/],
    ['596', (response) => response.writeHead(596).end(), /answers, but cannot reach the node/],
    ['a redirect', (response) => response.writeHead(302, { location: '/elsewhere' }).end(), /follows none/],
    ['a web page', (response) => response.end(`<html>${SECRET}`), /must end in \/api2\/json/],
    ['an empty list', (response) => response.end('{"data":[]}'), /lists no guest/],
    ['silence', () => {}, /did not answer within 1 s/],
    ['half a reply', (response) => response.write('{'), /did not answer within 1 s/],
  ])('explains %s after one request', async (_, answer, message) => {
    const { origin, requests } = await servePve(answer);
    await expectFailure(read({ ...telmateToken(origin), PM_TIMEOUT: '1' }), message);
    expect(requests).toHaveLength(1);
  });

  it('stops at a second factor, a node that is down, a broken token and a closed port', async () => {
    const { origin, server } = await servePve();
    const env = telmateToken(origin);
    await expectFailure(read(env, [9001]), /node is up/);
    await expectFailure(read({ ...env, PM_API_TOKEN_SECRET: `${SECRET}\n` }), /line break/);
    const twoFactors = await servePve((response) => response.end('{"data":{"ticket":"half","NeedTFA":1}}'));
    const password = { ...telmateToken(twoFactors.origin), PM_API_TOKEN_ID: '', PM_USER: 'a@pam', PM_PASS: SECRET };
    await expectFailure(read(password), /second factor/);
    server.close().closeAllConnections();
    await expectFailure(read(env), /cannot be reached/);
  });
});

describe('resolveApiSettings', () => {
  const env = { ...telmateToken('https://a.invalid'), PROXMOX_VE_ENDPOINT: 'https://b.invalid' };

  it("takes the variables of the block's provider, and the block before them", () => {
    const settings = resolveApiSettings(
      [{ pm_api_url: 'https://c.invalid/api2/json', pm_http_headers: 'A,1,B,2' }],
      env,
    );
    expect(settings).toMatchObject({ credentials: { token: `a@pve!t=${SECRET}` }, headers: { A: '1', B: '2' } });
    expect(settings.url.host).toBe('c.invalid');
  });

  it.each([
    [[], {}, /no address/],
    [[], env, /one cluster/],
    [[{ pm_api_url: 'https://c.invalid' }, { pm_user: 'a' }], env, /one cluster/],
    [[{ insecure: true }], env, /no credentials/],
    [[{ endpoint: 'pve:8006' }], {}, /not a URL/],
  ])('refuses %j', (blocks, variables, message) => {
    expect(() => resolveApiSettings(blocks, variables)).toThrow(message);
  });
});
