import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { planFromJson, readPlanJson } from '../../src/terraform/plan-json.ts';
import { parseExactJson } from '../../src/util/exact-json.ts';
import { casesIn, recording } from '../support/folders.ts';
import { entry, lintJson, planJson, readPlan } from '../support/made-plans.ts';

const recorded = casesIn('core').filter((name) => existsSync(recording('core', name, 'plan.json')));

test.each(recorded)('skipping the unused parts of %s loses nothing', (name) => {
  const bytes = readFileSync(recording('core', name, 'plan.json'));
  const plan = readPlanJson(bytes, name);
  expect(plan.changes).toHaveLength(JSON.parse(bytes.toString()).resource_changes?.length ?? 0);
  expect(plan).toEqual(planFromJson(parseExactJson(bytes.toString()), name));
});

test('a key inside a skipped part is not taken for the top-level one', () => {
  const decoy = { errored: true, resource_changes: [], text: '"},"resource_changes":[],"x":{"' };
  const plan = readPlan(planJson([entry('x_y.a', 'delete')], { planned_values: decoy, prior_state: decoy }));
  expect(plan).toMatchObject({ changes: [{ action: 'delete' }], incomplete: undefined });
});

test('an escaped key is the same key, and of two the last counts', () => {
  expect(readPlan(`${planJson([], { errored: false }).slice(0, -1)},"err\\u006fred":true}`).incomplete).toBe('errored');
});

test('damage in a skipped part is noticed', () => {
  expect(readPlan(planJson([], { prior_state: { a: 1 } }).replace('"a":1', '"a":'))).toBeUndefined();
});

test('a state in the form of show -json is no plan', () => {
  expect(readPlan(readFileSync(recording('core/no-changes-tf1.11/show-state.json'), 'utf8'))).toBeUndefined();
});

test.each([
  [planJson([{ address: 'x_y.a' }]), 'damaged at resource_changes[0]'],
  [planJson([entry('x_y.a', 'update', { after: null })]), 'damaged at resource_changes[0]'],
  [planJson([], { resource_changes: {} }), 'damaged at resource_changes'],
  [planJson([], { format_version: '2.0' }), 'newer plan format'],
])('refuses %s', (json, words) => {
  expect(() => readPlan(json).changes).toThrow(words);
});

test.each([
  ['create,delete', 'replace'],
  ['forget,create', 'create'],
  ['delete,rebuild', 'other'],
])('reads the actions %s as %s', (actions, action) => {
  expect(readPlan(planJson([entry('x_y.a', actions)])).changes[0].action).toBe(action);
});

test('numbers that round to one double still differ', () => {
  const json = planJson([entry('x_y.a', 'update', { before: { big: 1, same: 1 }, after: { big: 2, same: 1 } })])
    .replace(/:1\b/g, ':9007199254740993')
    .replace(/:2\b/, ':9007199254740992');
  expect(lintJson(json).report.resources[0].changes).toEqual([
    { path: 'big', verdict: 'real', rule: null, before: '9007199254740993', after: 9007199254740992 },
  ]);
});
