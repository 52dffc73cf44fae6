import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadMigration } from '../../src/api/migrate/load.ts';
import { openRoot } from '../../src/api/migrate/root.ts';
import { loadConfiguration } from '../../src/hcl/configuration.ts';
import { migrate } from '../../src/migrate/engine/migrate.ts';
import { parseTarget } from '../../src/migrate/targets.ts';
import { estateCopy } from '../support/migrations.ts';

/** The paths that are called lost, when `fault` edits what the target is said to store. */
async function lostWith(estate: string, to: string, hasHcl: boolean, fault: (stored) => unknown) {
  const dir = estateCopy(estate);
  const options = { to, guestConfigs: join(dir, 'pve') };
  const root = await openRoot(dir, options);
  const { request } = await loadMigration(
    hasHcl ? 'both' : 'state',
    [hasHcl ? root : { ...root, load: undefined }],
    parseTarget(to),
    options,
  );
  const faulty = (way) => ({
    ...way,
    readBack(instance, context) {
      const stored = structuredClone(way.readBack(instance, context));
      fault(stored);
      return stored;
    },
  });
  const routes = request.routes.map((route) => ({
    ...route,
    resources: new Map([...route.resources].map(([type, way]) => [type, faulty(way)])),
  }));
  const { blockers } = await migrate({ ...request, routes }, (_, overlay) => loadConfiguration(dir, { overlay }));
  return [...new Set(blockers.filter(({ rule }) => rule === 'core/lost-value').map(({ path }) => path))];
}

test.each([
  ['telmate-single-vm', 'telmate', 'desc', (vm) => delete vm.description],
  ['telmate-single-vm', 'telmate', 'cores', (vm) => delete vm.cpu[0].cores],
  ['telmate-iso-install', 'telmate@3.0.2-rc09', 'onboot', (vm) => delete vm.start_at_node_boot],
  ['telmate-iso-install', 'bpg', 'network', (vm) => (vm.network_device = [])],
  ['telmate-iso-install', 'bpg', 'memory', (vm) => (vm.memory = [])],
])('%s to %s stops if %s does not arrive, with or without HCL', async (estate, to, path, fault) => {
  expect(await lostWith(estate, to, true, fault)).toContain(path);
  expect(await lostWith(estate, to, false, fault)).toContain(path);
  expect(await lostWith(estate, to, false, () => undefined)).toEqual([]);
});

test("a disk's option that does not arrive stops the migration", async () => {
  const fault = (vm) => vm.disks[0].scsi[0].scsi0[0].disk.forEach((disk) => delete disk.asyncio);
  expect(await lostWith('../generated-estates/cloud-init-drive-unused', 'telmate', false, fault)).toContain('disk.aio');
});
