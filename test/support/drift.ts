import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDumps } from '../../lab/simulator/dumps.js';
import { World } from '../../lab/simulator/world.js';
import { fixFolder } from './fixes.ts';
import { type Edits, estateCopy, migrateFolder } from './migrations.ts';

/** What an administrator does in Proxmox. `set` restarts the guest if it must, so that nothing stays pending. */
export type InProxmox = (cluster: { world; set: (vmid: number, keys: Record<string, string>) => void }) => void;

/** A recorded case, named as `upgrades/NAME`, with guest facts from after `act`. */
export function drifted(name: string, act: InProxmox = () => {}, edits: Edits = {}) {
  const [folder, own] = name.split('/');
  const dir = estateCopy(own, edits, folder);
  changeCluster(dir, act);
  return dir;
}

export function changeCluster(dir: string, act: InProxmox) {
  const world = new World(JSON.parse(readFileSync(join(dir, 'world.json'), 'utf8')));
  act({
    world,
    set(vmid, keys) {
      world.update(vmid, keys);
      for (const [key, value] of Object.entries(world.guest(vmid).pending)) world.commit(vmid, key, value);
    },
  });
  writeDumps(world.data, join(dir, 'pve'));
  const list = Object.entries<Record<string, string>>(world.data.guests).map(
    ([vmid, { type, node, pool, status }]) => ({ vmid: Number(vmid), type, node, pool, status }),
  );
  writeFileSync(join(dir, 'pve/resources.json'), JSON.stringify(list));
}

/** The same for an estate that was upgraded to Telmate's default target first. */
export async function driftedAfterUpgrade(name: string, act: InProxmox) {
  const dir = drifted(`upgrades/${name}`);
  (await migrateFolder(dir)).write();
  rmSync(join(dir, '.terraform.lock.hcl'), { force: true });
  changeCluster(dir, act);
  return dir;
}

/** Runs `fix --drift --write`. `taken` has each value as a line. */
export async function takeDrift(dir: string, options = {}) {
  const result = await fixFolder(dir, { drift: true, ...options });
  const taken = result.drift.map(
    ({ cause, path, before, after }) => `${cause} ${path}: ${JSON.stringify(before)} -> ${JSON.stringify(after)}`,
  );
  const stored = (name: string) =>
    JSON.parse(result.read('terraform.tfstate')).resources.find((resource) => resource.name === name).instances[0];
  return { ...result, taken, stored };
}
