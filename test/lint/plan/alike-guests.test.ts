import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { personalised } from '../../../bench/inputs.js';
import { loadPlanContext } from '../../../src/api/lint/plan-context.ts';
import { readPlans } from '../../../src/api/lint/read-plans.ts';
import { withoutOwnKey } from '../../../src/hcl/address.ts';
import { moved } from '../../../src/rules/core/moved.ts';
import { valueAt, withValueAt } from '../../../src/util/attribute-path.ts';
import { ReadCache } from '../../../src/util/read-cache.ts';
import { casesIn } from '../../support/folders.ts';
import { lintMasked } from '../../support/masking.ts';
import { caseFolder, factsOf } from '../../support/plans.ts';

/** Enough for the cache to watch one and serve the next. */
const EQUAL = 10;
const NEAR_TWINS = 12;

afterEach(() => vi.restoreAllMocks());

function leavesOf(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return entries.flatMap(([step, inner]) => leavesOf(inner, [...path, step]));
}

function another(value) {
  if (typeof value === 'number') return value + 1;
  if (typeof value !== 'string') return value === null ? null : !value;
  return /\d/.test(value) ? value.replace(/\d/, (digit) => `${(+digit + 1) % 10}`) : `${value}x`;
}

/** One value is another: on one side, or alike on both so that the plan shows the same lines. */
function nearTwin(change, [pick, how]) {
  const sides = [['before', 'after'], ['before', 'after'], ['before'], ['after']][how].filter((side) => change[side]);
  const leaves = leavesOf(change[sides[0]]).filter((path) => valueAt(change[sides[0]], path) !== null);
  const path = leaves[pick % leaves.length];
  const twin = { ...change };
  for (const side of path?.length ? sides : []) {
    const value = valueAt(change[side], path);
    if (value !== undefined) twin[side] = withValueAt(change[side], path, another(value));
  }
  return twin;
}

function withOwnIdentity(change, index) {
  const { before, after } = JSON.parse(personalised(JSON.stringify(change), index));
  return { ...change, before, after };
}

async function grown(name, file, vary) {
  const [plan] = await readPlans(join(caseFolder(name), file));
  const context = await loadPlanContext(plan, caseFolder(name));
  const originals = new Map();
  plan.changes = plan.changes.flatMap((change) =>
    [...Array(EQUAL).fill(change), ...vary(change)].map((copy, index) => {
      const address = `${withoutOwnKey(change.address)}["${originals.size} ${index}"]`;
      originals.set(address, change.address);
      return { ...copy, address };
    }),
  );
  return { plan, context: { ...context, configOf: (address) => context.configOf?.(originals.get(address)) } };
}

function expectSameWithoutCache({ plan, context }) {
  const cached = lintMasked(plan, context);
  const off = vi.spyOn(ReadCache.prototype, 'get').mockImplementation(function (_, input) {
    return this.compute(input);
  });
  const uncached = lintMasked(plan, context);
  off.mockRestore();
  expect(JSON.stringify(cached, null, 1)).toBe(JSON.stringify(uncached, null, 1));
  return cached;
}

const CASES = ['plans', 'generated-plans', 'resources', 'pulumi'].flatMap((folder) =>
  casesIn(folder).map((name) => (folder === 'plans' ? name : `${folder}/${name}`)),
);

describe('guests that are alike', () => {
  it.each(CASES.map((name, seed) => [name, seed]))('get the same report as each by itself: %s', async (name, seed) => {
    const stem = name.startsWith('pulumi/') ? 'preview' : 'plan';
    const picks = fc.sample(fc.tuple(fc.noBias(fc.nat()), fc.nat(3)), { seed, numRuns: NEAR_TWINS });
    const vary = (change) => [
      ...picks.map((pick) => nearTwin(change, pick)),
      ...[1, 2].map((index) => withOwnIdentity(change, index)),
      { ...change, afterSensitive: true },
    ];
    // Every case as JSON, and in turn also with guest facts or as text.
    const ways = [['json'], ...(seed % 4 === 0 ? [['json', factsOf(name)]] : seed % 4 === 1 ? [['txt']] : [])];
    for (const [form, facts] of ways.filter(([form]) => existsSync(join(caseFolder(name), `${stem}.${form}`)))) {
      const { plan, context } = await grown(name, `${stem}.${form}`, vary);
      expectSameWithoutCache({ plan, context: { ...context, facts } });
    }
  });

  it('are judged once, although each has its own id, name and addresses', async () => {
    const others = (change) => Array.from({ length: 50 }, (_, index) => withOwnIdentity(change, index));
    const { plan, context } = await grown('telmate-memory-raised', 'plan.json', others);
    const rule = vi.spyOn(moved, 'checkPlan');
    expect(lintMasked(plan, context).resources).toHaveLength(EQUAL + 50);
    expect(rule.mock.calls.length).toBeLessThan(EQUAL);
  });

  it('each get their own address in a command to copy', async () => {
    const { findings } = expectSameWithoutCache(await grown('telmate-tainted-replacement', 'plan.json', () => []));
    const tainted = findings.filter(({ rule }) => rule === 'core/tainted');
    expect(tainted).toHaveLength(EQUAL);
    for (const { address, help } of tainted) expect(help).toContain(`terraform untaint '${address}',`);
  });

  it('hide a value that only a later resource shows to be a secret', async () => {
    const { plan, context } = await grown('telmate-tags-case', 'plan.json', (change) => [
      { ...change, before: { ...change.before, cipassword: 'very-secret-tag' } },
    ]);
    for (const change of plan.changes) change.after = { ...change.after, tags: 'very-secret-tag' };
    const { resources } = expectSameWithoutCache({ plan, context });
    expect(resources[EQUAL - 1].effects).toContainEqual(expect.objectContaining({ after: '(sensitive value)' }));
  });
});
