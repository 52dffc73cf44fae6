import { describe, expect, test } from 'vitest';
import { textsIn } from '../../lab/files.js';
import { generate } from '../../lab/generate.js';
import { casesIn, recording, scratchFolder } from '../support/folders.ts';
import { readJson } from '../support/plans.ts';

const hclOf = ({ dir }) => textsIn(dir, /\.(tf|tfvars)$/).join('');
const draw = (kind: string, seed: number, count: number) => generate(kind, scratchFolder(), seed, count).map(hclOf);

describe.each(['plans', 'estates'])('%s', (kind) => {
  test('a seed gives one case, alone or in a series, and another seed gives another', () => {
    const series = draw(kind, 500, 10);
    expect(draw(kind, 505, 5)).toEqual(series.slice(5));
    expect(new Set(series).size).toBe(10);
  });
});

test.each(casesIn('generated-plans'))('the seed of %s still gives its HCL', (name) => {
  const dir = recording('generated-plans', name);
  expect(draw('plans', readJson(dir, 'case.json').seed, 1)).toEqual([hclOf({ dir })]);
});

test('a plan that upgrades its provider needs both releases', () => {
  expect(generate('plans', scratchFolder(), 1129, 1)[0].needs).toEqual(['bpg@0.82.0', 'bpg@0.111.1']);
});
