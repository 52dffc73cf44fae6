import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recording, scratchFolder } from '../support/folders.ts';
import { migrateFolder } from '../support/migrations.ts';

const STATE = 'terraform.tfstate';
const COPIES = 14;

const pathsIn = (value, path = []) =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...pathsIn(inner, [...path, key])])
    : [];

function otherThan(value) {
  if (Array.isArray(value)) return value.slice(1);
  if (typeof value === 'string') return value.replace(/\d+(?=\D*$)|$/, (digits) => `${Number(digits) + 1}`);
  if (typeof value === 'number') return value + 1;
  return typeof value === 'boolean' ? !value : value;
}

/** A copy with one value changed for each pick. Every other pick is inside a block, since those are shared. */
function nearTwin(instance, picks: number[]) {
  const copy = structuredClone(instance);
  for (const pick of picks) {
    const all = pathsIn(copy.attributes).filter(([name]) => name !== 'id');
    const paths = pick % 2 ? all : all.filter(({ length }) => length > 1);
    const path = paths[(pick >> 1) % paths.length];
    const holder = path.slice(0, -1).reduce((outer, key) => outer[key], copy.attributes);
    holder[path.at(-1)] = otherThan(holder[path.at(-1)]);
  }
  return copy;
}

test.each([
  ['telmate-single-vm', 'telmate'],
  ['telmate-two-templates', 'telmate'],
  ['telmate-rc6-list', 'telmate'],
  ['telmate-count-two-buses', 'bpg'],
  ['telmate-containers', 'bpg'],
  ['bpg-installer-and-clone', 'bpg'],
])('near-twins of the guests of %s come out for %s as each does alone', async (estate, to) => {
  const dir = scratchFolder();
  const state = JSON.parse(readFileSync(recording('upgrades', estate, STATE), 'utf8'));
  const guests = state.resources.filter(({ type }) => /_(vm_qemu|vm|lxc)$/.test(type));
  const edits = fc.sample(fc.array(fc.nat(100_000), { maxLength: 3 }), { seed: 7, numRuns: COPIES, unbiased: true });
  const resources = edits.map((picks, at) => {
    const guest = guests[(at >> 2) % guests.length];
    return { ...guest, name: `copy_${at}`, instances: [nearTwin(guest.instances[0], picks)] };
  });

  async function migrate(chosen) {
    writeFileSync(join(dir, STATE), JSON.stringify({ ...state, outputs: {}, resources: chosen }, null, 2));
    const result = await migrateFolder(dir, { keeps: 'state', hcl: false, to });
    return result.instances.map(({ instance: { address }, attributes, sensitivePaths }, at) => ({
      attributes,
      sensitivePaths,
      resource: result.resources[at],
      remarks: [...result.blockers, ...result.notes].filter((remark) => remark.address === address),
      written: result.states.length > 0 ? result.state.resources[at] : undefined,
    }));
  }

  const alone = [];
  for (const resource of resources) alone.push(...(await migrate([resource])));
  const unwritten = (results) => results.map((result) => ({ ...result, written: undefined }));
  expect(unwritten(await migrate(resources))).toEqual(unwritten(alone));

  // One blocker keeps the whole state from being written.
  const passing = resources.filter((_, at) => alone[at].written);
  expect(passing.length).toBeGreaterThan(COPIES / 3);
  expect(await migrate(passing)).toEqual(alone.filter(({ written }) => written));
});
