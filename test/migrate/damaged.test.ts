import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/util/errors.ts';
import { editAttributes, migrateRecorded, type Edits } from '../support/migrations.ts';

const RUNS = { seed: 9, numRuns: 25 };
const targets = fc.constantFrom('telmate', 'bpg');

/** An estate that is damaged is migrated, blocked or refused. Any other error is a crash. */
async function expectNoCrash(edits: Edits, to: string) {
  const outcome = await migrateRecorded('telmate-count-two-buses', edits, { to }).catch((error) => {
    if (!(error instanceof InputError)) throw error;
  });
  if (outcome?.blockers.length === 0) expect(outcome.attributes).toHaveLength(2);
}

test('a damaged guest config never crashes a migration', async () => {
  const junk = fc.constantFrom('', ',', '=', ':', '\n', '%', '"', '${', '-1', '1e999', 'size=', '\nscsi1: ', '\0');
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.nat(30), junk, targets, (position, length, inserted, to) => {
      const damage = (text: string) => {
        const at = position % text.length;
        return `${text.slice(0, at)}${inserted}${text.slice(at + length)}\n\n`;
      };
      return expectNoCrash({ 'pve/301.conf': damage }, to);
    }),
    RUNS,
  );
});

test('a value of the wrong type in state never crashes a migration', async () => {
  const junk = fc.constantFrom(null, '', 'x', -1, 0.5, true, [], [null], ['x'], [{}], {});
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.constantFrom('', 'disk', 'network'), junk, targets, (position, block, value, to) => {
      const damage = editAttributes((attributes) => {
        const holder = block ? attributes[block][0] : attributes;
        const names = Object.keys(holder);
        holder[names[position % names.length]] = value;
      });
      return expectNoCrash({ 'terraform.tfstate': (text) => `${damage(text)}\n` }, to);
    }),
    RUNS,
  );
});

test.each(['telmate', 'bpg'])('a setting that is no number is refused on the way to %s', async (to) => {
  const edits = { 'pve/301.conf': (text: string) => text.replace('cores: 4', 'cores: four') };
  await expect(migrateRecorded('telmate-count-two-buses', edits, { to })).rejects.toThrow('no plain number for cores');
});

test.each(['telmate', 'bpg'])('an option that is no number blocks the way to %s', async (to) => {
  const edits = { 'pve/301.conf': (text: string) => text.replace('mtu=9000', 'mtu=jumbo') };
  expect((await migrateRecorded('telmate-count-two-buses', edits, { to })).blocked).toContain(
    "The guest's value for mtu is not a number.",
  );
});
