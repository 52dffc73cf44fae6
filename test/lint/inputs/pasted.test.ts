import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parsePlans } from '../../../src/lint/inputs/parse-plans.ts';
import { lintPlan } from '../../../src/lint/plan/lint-plan.ts';
import { InputError } from '../../../src/util/errors.ts';
import { casesIn, recording } from '../../support/folders.ts';
import { FAITHFUL_PASTES, LOSSY_PASTES } from '../../support/pastes.ts';
import { readJson } from '../../support/plans.ts';

const cases = ['core', 'plans', 'pulumi'].flatMap((group) =>
  casesIn(group).flatMap((name) => {
    const folder = recording(group, name);
    const stem = join(folder, group === 'pulumi' ? 'preview' : 'plan');
    if (!existsSync(`${stem}.json`) || name.startsWith('terragrunt')) return [];
    const text = readFileSync(`${stem}.txt`, 'utf8').replace(/\x1b\[[\d;]*m/g, ''); // eslint-disable-line no-control-regex
    const labels = existsSync(join(folder, 'labels.json')) ? readJson(folder, 'labels.json') : undefined;
    const named = labels ? [{ source: labels.provider, version: labels.version }] : [];
    return text.includes('Planning failed') ? [] : { name, text, named, json: readFileSync(`${stem}.json`, 'utf8') };
  }),
);

const read = (text) => parsePlans(Buffer.from(text), 'pasted');
const lint = async (text, named) => (await read(text)).map((plan) => lintPlan(plan, { named }));

/** The reports for a text, or none if it is refused. Any other error is a crash. */
const lintOrRefuse = (text, named) =>
  lint(text, named).catch((error) => (error instanceof InputError ? [] : Promise.reject(error)));

async function falseNoise({ json, named }, text) {
  const [exact] = await lint(json, named);
  const isMore = (address) => exact.resources.some((other) => other.address === address && other.verdict !== 'noise');
  return (await lintOrRefuse(text, named))
    .flatMap(({ resources }) => resources.filter(({ verdict, address }) => verdict === 'noise' && isMore(address)))
    .map(({ address }) => address);
}

describe.each(Object.entries(FAITHFUL_PASTES))('with %s', (_, paste) => {
  it('every recorded plan reads as it does clean', async () => {
    for (const { name, text } of cases) {
      const plain = async (source) => JSON.stringify(await read(source));
      expect(await plain(paste(text)), name).toBe(await plain(text));
    }
  });
});

describe.each(Object.entries({ 'no damage': (text) => text, ...LOSSY_PASTES }))('with %s', (_, paste) => {
  it('text is never noise where its JSON is not', async () => {
    for (const recorded of cases) expect(await falseNoise(recorded, paste(recorded.text)), recorded.name).toEqual([]);
  });
});

describe('a damaged paste', () => {
  const recorded = fc.constantFrom(...cases);
  const faithful = fc.constantFrom(...Object.values(FAITHFUL_PASTES));
  const lossy = fc.constantFrom((text) => text, ...Object.values(LOSSY_PASTES));

  it('is still read when its indentation is lost', async () => {
    for (const { name, text } of cases.filter(({ name }) => /^(bpg|telmate|seed)-/.test(name))) {
      const actions = async (source) => (await read(source)).map((plan) => [plan.incomplete, plan.changes.length]);
      expect(await actions(LOSSY_PASTES['lost indentation'](text)), name).toEqual(await actions(text));
    }
  });

  it('is never noise where its JSON is not, with dots in place of some lines', async () => {
    const property = fc.asyncProperty(recorded, fc.nat(), fc.nat(6), lossy, faithful, (one, at, count, lose, paste) => {
      const lines = one.text.split('\n');
      lines.splice(at % lines.length, count, '        ...');
      return falseNoise(one, paste(lose(lines.join('\n')))).then((found) => found.length === 0);
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it('is incomplete or refused if it is cut off before its summary', async () => {
    const withChanges = recorded.filter(({ text }) => /^(Plan|Resources):/m.test(text));
    const property = fc.asyncProperty(withChanges, fc.nat(), async ({ text, named }, at) => {
      const reports = await lintOrRefuse(text.slice(0, at % text.search(/^(Plan|Resources):/m)), named);
      for (const { findings } of reports) expect(findings.map(({ rule }) => rule)).toContain('core/incomplete-plan');
    });
    await fc.assert(property, { seed: 2, numRuns: 400 });
  });

  it('gives a report or a refusal, whatever happened to it', async () => {
    const scrap = fc.oneof(
      fc.string(),
      fc.constantFrom('\n', '{', '}', '[', ']', '"', ' -> ', '<<-EOT\n', '\nEOT', '(', '__proto__'),
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(60), scrap), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(recorded, fc.boolean(), edits, async ({ text, json, named }, asJson, changes) => {
      const damaged = changes.reduce(
        (sofar, [at, length, added]) =>
          sofar.slice(0, at % sofar.length) + added + sofar.slice((at % sofar.length) + length),
        asJson ? json : text,
      );
      for (const report of await lintOrRefuse(damaged, named)) expect(report.formatVersion).toBe(1);
    });
    await fc.assert(property, { seed: 3, numRuns: 600 });
  });
});
