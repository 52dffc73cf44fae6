import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { adopt } from '../../src/api/index.ts';
import type { AdoptOptions } from '../../src/api/options.ts';
import { scratchFolder } from './folders.ts';
import { setEnv } from './programs.ts';

/** Guests as people make them in the Proxmox interface. */
export const handMade = () => JSON.parse(readFileSync('test/fixtures/adopt/world.json', 'utf8'));

/** The same cluster with only these guests. */
export function handMadeOnly(...vmids: number[]) {
  const world = handMade();
  return { ...world, guests: Object.fromEntries(vmids.map((vmid) => [vmid, world.guests[vmid]])) };
}

function replyTo(url: URL, { guests, ha }) {
  if (url.pathname.endsWith('/version')) return { version: '8.3.2' };
  if (url.pathname.endsWith('/ha/resources')) return Object.values(ha);
  const guest = guests[/(\d+)\/config$/.exec(url.pathname)?.[1]];
  if (guest) {
    const merged = Object.entries({ ...guest.config, ...(url.search === '' && guest.pending) });
    return Object.fromEntries(merged.filter(([, value]) => value !== null));
  }
  return Object.entries(guests).map(([vmid, { type, node, status, pool, config }]) => ({
    ...{ vmid: Number(vmid), type, node, status, pool, tags: config.tags },
    ...{ template: Number(config.template ?? 0), hastate: ha[vmid]?.state },
  }));
}

/** Serves a lab's world on loopback until the test ends, and points `--from-api` at it. Returns the requests. */
export async function serveWorld(world) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    response.end(JSON.stringify({ data: replyTo(new URL(request.url, 'http://127.0.0.1'), world) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  for (const name of Object.keys(process.env).filter((it) => /^(PM_|PROXMOX_)/.test(it))) setEnv(name, undefined);
  setEnv('PROXMOX_VE_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
  setEnv('PROXMOX_VE_API_TOKEN', 'tests@pve!t=loopback-only');
  return requests;
}

export const requiring = (source: string, version: string, more = '') =>
  `terraform {\n  required_providers {\n    proxmox = {\n      source  = "${source}"\n      version = "${version}"\n    }\n  }\n${more}}\n`;

/** Adopts from the API with no verification plan, and writes. By default into an empty folder. */
export async function adoptFrom(world, options: AdoptOptions = {}, dir = scratchFolder()) {
  const requests = await serveWorld(world);
  const selects = options.vmids ?? options.pool ?? options.node ?? options.tag;
  const report = await adopt({ all: !selects, dir, fromApi: true, verify: false, write: true, ...options });
  const read = (name: string) => (readdirSync(dir).includes(name) ? readFileSync(join(dir, name), 'utf8') : '');
  const state = JSON.parse(read('terraform.tfstate') || '{"resources":[]}');
  return {
    ...{ report, dir, read, state, requests, hcl: read('adopted.tf') },
    names: report.resources.map(({ address }) => address.replace(/^\w+\./, '')),
    blocked: report.blockers.map(({ message }) => message),
    said: (rule: string) => report.notes.filter((note) => note.rule === rule).map(({ message }) => message),
  };
}
