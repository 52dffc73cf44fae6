// Judges a migrated folder with the real provider that its configuration names.
import { cpSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inScratch, readJson } from './files.js';
import { alters, GUEST_TYPE, meaningOf, RESTART, TOLERATED, vmidIn } from './meaning.js';
import { run } from './processes.js';
import { withCluster } from './simulator/open.js';
import { bytes, parseProps } from './simulator/world.js';
import { assertStaysInLab, errorIn, TERRAFORM } from './terraform.js';

// The cluster is upgraded before the provider is, so a 2.x provider can no longer refresh anything.
const OLDEST_PVE = '8.3.2';

const HARM = /^(create|destroy|migrate|disk-.*|cloudinit-.*)$/;

/** The simulated agent makes an address up. A real one reports the guest's static address, so the two count as one. */
function withOneAddress({ data }, value) {
  const guests = Object.entries(data.guests).map(([vmid, { config }]) => ({
    madeUp: `192.0.2.${(vmid % 250) + 1}`,
    fixed: /\bip=([\d.]+)/.exec(config.ipconfig0)?.[1],
  }));
  const fixedFor = (address) =>
    (guests.find((g) => g.fixed === address) ?? guests.find((g) => g.fixed && g.madeUp === address))?.fixed ?? address;
  return JSON.stringify(value ?? null).replace(/(\d+\.){3}\d+/g, fixedFor);
}

/** bpg sends only what changed, so a forced update cannot show these. The next disk edit or replacement would. */
function bpgTraps(world, { id, disk, clone }) {
  const drives = Object.entries(world.guest(id).config).filter(
    ([key, value]) => /^(ide|sata|scsi|virtio)\d/.test(key) && !/media=cdrom/.test(value),
  );
  const declared = ([slot, value]) =>
    disk.some((d) => d.interface === slot && d.size === Math.floor(bytes(parseProps(value, 'file').size) / 2 ** 30));
  return [
    ...drives.filter((drive) => !declared(drive)).map(([slot]) => `${id} ${slot} is not declared at its size`),
    ...clone
      .filter((c) => world.data.guests[c.vm_id]?.config.template !== '1')
      .map((c) => `${id} clones ${c.vm_id}, which is no template`),
  ];
}

/** Makes a guest drift in ways that need no restart. The result undoes whatever Terraform did not. */
function drift({ type, config }) {
  const flipped = (key) => ({ [key]: config[key] === '1' ? '0' : '1' });
  const probes = {
    ...flipped('onboot'),
    ...(type === 'qemu' ? { name: `${config.name}-drift` } : flipped('protection')),
  };
  const original = { ...config };
  Object.assign(config, probes);
  return () => {
    const left = Object.keys(probes).filter((key) => config[key] === probes[key]);
    for (const key of left) {
      if (key in original) config[key] = original[key];
      else delete config[key];
    }
    return { updated: left.length < Object.keys(probes).length };
  };
}

const fail = (verdict, ...details) => ({ ok: false, verdict, details });

const resourcesOf = (module = {}) => [
  ...(module.resources ?? []),
  ...(module.child_modules ?? []).flatMap(resourcesOf),
];

/** Gives a failure, or the ids of the guests that the empty plan manages. */
async function judgePlan(tf, world) {
  const plan = await tf('plan', '-out=plan.tfplan');
  if (plan.code) return fail('the plan fails', plan.output);
  if (/Failed to decode/.test(plan.output)) return fail('the state does not decode', plan.output);
  const shown = JSON.parse((await tf('show', '-json', 'plan.tfplan')).stdout);
  const acts = ({ change, previous_address }) => change.actions[0] !== 'no-op' || change.importing || previous_address;
  if (shown.resource_changes?.some(acts)) return fail('the plan is not empty', plan.output);
  const differs = ({ before, after, after_unknown }) =>
    after_unknown === true || withOneAddress(world, before) !== withOneAddress(world, after);
  if (Object.values(shown.output_changes ?? {}).some(differs))
    return fail('no resource changes, but an output does', plan.output);

  // Forgetting a guest empties the plan too. Every guest of an estate but the templates was made by Terraform.
  const resources = resourcesOf(shown.planned_values.root_module).filter(({ mode }) => mode === 'managed');
  const managed = resources.filter(({ type }) => GUEST_TYPE.test(type)).map(({ values }) => vmidIn(values.id));
  const forgotten = Object.keys(world.data.guests).filter(
    (vmid) => !managed.includes(vmid) && world.guest(vmid).config.template !== '1',
  );
  if (forgotten.length) return fail('no changes, but a guest is no longer managed', ...forgotten);
  const traps = resources
    .filter(({ type }) => type === 'proxmox_virtual_environment_vm')
    .flatMap(({ values }) => bpgTraps(world, values));
  if (traps.length) return fail('no changes, but a later edit would harm a guest', ...traps);
  return { ok: true, managed };
}

function differences(before, after) {
  return Object.keys({ ...before, ...after })
    .filter((key) => before[key] !== after[key])
    .map((key) => `${key}: ${before[key] ?? '(unset)'} -> ${after[key] ?? '(unset)'}`);
}

/** Telmate 3.0.2 sends the options of `vga` in a random order, and PVE holds a new order as a pending change. */
export function pendingOnlyForVgaOrder(journal) {
  const pending = journal.filter(({ effect }) => effect === 'pending');
  const isReorder = (effect) =>
    effect.detail.startsWith('vga: ') && !effect.detail.includes('(unset)') && !alters(effect);
  const vmids = new Set(pending.map(({ vmid }) => vmid));
  return [...vmids].filter((vmid) => pending.filter((effect) => effect.vmid === vmid).every(isReorder));
}

/** An empty plan can hide harm: some providers send the whole guest on any update. Drift forces one. */
async function judgeUpdate(tf, world, managed) {
  const guests = managed.map((vmid) => ({ vmid, before: meaningOf(world.data, vmid), undo: drift(world.guest(vmid)) }));
  world.data.journal = [];
  const apply = await tf('apply', '-auto-approve');
  const { journal } = world.data;
  const untouched = guests.filter(({ undo }) => !undo().updated).map(({ vmid }) => vmid);
  const harm = journal
    .filter(({ effect, detail }) => HARM.test(effect) || detail === 'cipassword: changed')
    .map(({ vmid, effect, detail }) => [vmid, effect, detail].filter(Boolean).join(' '));
  const notes = [];
  for (const { vmid, before } of guests) {
    for (const change of differences(before, meaningOf(world.data, vmid))) {
      (TOLERATED.test(change) ? notes : harm).push(`${vmid} ${change}`);
    }
  }
  if (harm.length)
    return fail('no changes, but the next update harms a guest', ...harm, ...(apply.code ? [apply.output] : []));

  const reordered = pendingOnlyForVgaOrder(journal);
  const causes = journal
    .filter(({ effect }) => effect === 'pending')
    .map(({ vmid, detail }) => `${vmid} needs a restart for ${detail}`);
  if (apply.code) {
    const errors = apply.output.match(/^Error: .*/gm) ?? [];
    const byChance =
      errors.length > 0 && errors.length <= reordered.length && errors.every((error) => /reboot/i.test(error));
    const verdict = `no changes, but the next update fails${byChance ? ' on the order of vga' : ''}`;
    return { ...fail(verdict, ...causes, errorIn(apply.output) ?? apply.output), byChance };
  }
  if (untouched.length) return fail('no changes, but only because changes to a guest are ignored', ...untouched);
  const again = await tf('plan', '-detailed-exitcode');
  if (again.code) return fail('no changes, but the plan after the next update is not empty', again.output);

  const restarted = [...new Set(journal.filter(({ effect }) => RESTART.test(effect)).map(({ vmid }) => vmid))];
  return {
    ok: true,
    verdict: `no changes for ${managed.length} guests; the next update harms none and restarts ${restarted.length}`,
    details: [...notes, ...causes],
    restarts: restarted.length,
    restartsByChance: restarted.filter((vmid) => reordered.includes(vmid)).length,
  };
}

function installedIn(dir) {
  const lock = readFileSync(join(dir, '.terraform.lock.hcl'), { encoding: 'utf8', flag: 'a+' });
  return [...lock.matchAll(/([^/"]+)\/proxmox" \{\s+version\s+= "(.+)"/g)].map(
    ([, name, version]) => `${name}@${version}`,
  );
}

export function clusterToJudge(worldFile) {
  const data = readJson(worldFile);
  if (data.version.localeCompare(OLDEST_PVE, 'en', { numeric: true }) < 0) data.version = OLDEST_PVE;
  return data;
}

/**
 * Works on a copy. Gives `{ ok, verdict, details }`, and on a pass `restarts`.
 * With a `target` such as `bpg@0.111.1`, the folder must use that release and no other.
 */
export async function judge(dir, { worldFile = join(dir, 'world.json'), target } = {}) {
  assertStaysInLab(dir);
  return inScratch((cwd) =>
    withCluster(clusterToJudge(worldFile), async ({ world, env }) => {
      cpSync(dir, cwd, { recursive: true, filter: (path) => basename(path) !== '.terraform' });
      const tf = (...args) => run(TERRAFORM, [...args, '-no-color'], { cwd, env });
      const init = await tf('init', '-upgrade');
      if (init.code) return fail('init fails', init.output);
      const installed = installedIn(cwd).join(', ');
      if (target && installed !== target) return fail(`it uses ${installed || 'no Proxmox provider'}, not ${target}`);
      const plan = await judgePlan(tf, world);
      return plan.ok ? judgeUpdate(tf, world, plan.managed) : plan;
    }),
  );
}
