import { expect, test } from 'vitest';
import { recording } from '../../support/folders.ts';
import { entry, planJson } from '../../support/made-plans.ts';
import { project, QUEUE, queueText, queueUpdate } from '../../support/policy.ts';

const lint = (fields: object, plan: string, options = {}) =>
  project(
    { noise: [{ type: 'example_queue', path: 'value', reason: 'The API does so.', ...fields }] },
    { plan },
  ).lintPlan(options);

const [CASE, ORDER, SPACE, JSON_TEXT] = ['case', 'order', 'whitespace', 'json'].map((equal) => ({ equal }));
const DEFAULT = { equal: 'default', default: 30 };

test.each([
  [CASE, 'Jobs', 'jobs', 'noise'],
  [CASE, ['A', 'B'], ['a', 'b'], 'noise'],
  [CASE, 'Jobs', 'jobs ', 'real'],
  [CASE, { A: 1 }, { a: 1 }, 'real'],
  [CASE, ['a', 'b'], ['B', 'A'], 'real'],
  [ORDER, ['a', 'b', 'a'], ['a', 'a', 'b'], 'noise'],
  [ORDER, [{ port: 1 }, { port: 2 }], [{ port: 2 }, { port: 1 }], 'noise'],
  [ORDER, 'a, b', 'b, a', 'noise'],
  [ORDER, ['a', 'b', 'a'], ['a', 'b', 'b'], 'real'],
  [ORDER, ['a', 'b'], ['b', 'a', 'a'], 'real'],
  [ORDER, [1, '2'], [2, '1'], 'real'],
  [ORDER, [{ steps: [1, 2] }], [{ steps: [2, 1] }], 'real'],
  [ORDER, 'allow a, deny b', 'deny a, allow b', 'real'],
  [SPACE, 'a  b\r\n', 'a b', 'noise'],
  [SPACE, 'rm /a b', 'rm /ab', 'real'],
  [SPACE, '', null, 'real'],
  [JSON_TEXT, '"\\u0061"', '"a"', 'noise'],
  [JSON_TEXT, '{"id":9007199254740993}', '{"id":9007199254740992}', 'real'],
  [JSON_TEXT, '{"a":1}', '{"a":"1"}', 'real'],
  [JSON_TEXT, '[1,2]', '[2,1]', 'real'],
  [JSON_TEXT, '{"a": 1', '{"a":1', 'real'],
  [{ equal: ['json', 'order', 'case'] }, '["A", "b"]', '["B","a"]', 'noise'],
  [{ equal: ['json', 'order', 'case'] }, '["A", "b"]', '["B","c"]', 'real'],
  [DEFAULT, 30, null, 'noise'],
  [DEFAULT, null, 30, 'noise'],
  [{ equal: 'default', default: { a: [1] } }, { a: [1] }, null, 'noise'],
  [DEFAULT, 60, null, 'real'],
  [DEFAULT, 0, 30, 'real'],
  [DEFAULT, null, '30', 'real'],
])('with %j, %j to %j is %s', async (fields, before, after, expected) => {
  const { verdict, impact, rules } = await lint(fields, queueUpdate({ value: before }, { value: after }));
  expect([verdict, impact]).toEqual([expected, expected === 'noise' ? 'none' : 'change']);
  if (expected === 'noise') expect(rules).toEqual(['core/declared-noise']);
  else expect(rules).not.toContain('core/declared-noise');
});

test.each([
  [CASE, 'A', 'a'],
  [ORDER, [1, 2], [2, 1]],
  [SPACE, 'a\n', 'a'],
  [JSON_TEXT, ' 1', '1'],
  [DEFAULT, 30, null],
])('%j leaves a secret, an unknown value and a replacement real', async (fields, before, after) => {
  const sides = [{ value: before }, { value: after }] as const;
  const plans = [
    queueUpdate(...sides, { after_sensitive: { value: true } }),
    queueUpdate(sides[0], {}, { after_unknown: { value: true } }),
    planJson([entry(QUEUE, 'delete,create', { before: sides[0], after: sides[1], replace_paths: [['value']] })]),
  ];
  for (const plan of plans) {
    const { verdict, verdictAt } = await lint(fields, plan);
    expect([verdict, verdictAt('value')]).toEqual(['real', 'real']);
  }
});

test.each([
  ['rule.name', 'noise'],
  ['rule[*].name', 'noise'],
  ['rule[1]["name"]', 'noise'],
  ['rule.*', 'noise'],
  ['rule', 'noise'],
  ['rule[0].name', 'real'],
  ['name', 'real'],
  ['rule.nam', 'real'],
])('the path %s makes rule[1].name %s', async (path, expected) => {
  const rules = (name: string) => ({ rule: [{ name: 'x' }, { name }] });
  expect((await lint({ ...CASE, path }, queueUpdate(rules('A'), rules('a')))).verdict).toBe(expected);
});

test('another line, or another type, stays real', async () => {
  const plan = queueUpdate({ value: 'A', name: 'B' }, { value: 'a', name: 'b' });
  const { verdict, verdictAt, finding } = await lint(CASE, plan);
  expect([verdict, verdictAt('value'), verdictAt('name')]).toEqual(['real', 'noise', 'real']);
  expect(finding('core/declared-noise').message).toMatch(/letter case, which .*:1 calls noise: The API does so\.$/);
  expect((await lint({ ...CASE, type: 'example_topic' }, plan)).verdictAt('value')).toBe('real');
});

test('a misspelt path is named', async () => {
  const plan = queueUpdate({ value: 'A', values: 1 }, { value: 'a', values: 1 });
  expect((await lint({ ...CASE, path: 'valeu' }, plan)).caveats).toEqual([expect.stringContaining('mean "value"?')]);
  expect((await lint({ ...CASE, path: 'values' }, plan)).caveats).toEqual([]);
});

test('a new block that sets only a default is real', async () => {
  const plan = queueUpdate({ rule: [] }, { rule: [{ value: 30 }] });
  expect((await lint({ ...DEFAULT, path: 'rule.value' }, plan)).verdict).toBe('real');
});

test('a password is real, although it is not marked', async () => {
  const { verdict, caveats } = await lint(
    { ...CASE, path: 'password' },
    queueUpdate({ password: 'A' }, { password: 'a' }),
  );
  expect([verdict, caveats]).toEqual([
    'real',
    [expect.stringContaining('does not hold for password: it holds a secret')],
  ]);
});

test('in plan text, blocks that swap a value may hide what tells them apart', async () => {
  const block = (change: string, ...rest: string[]) => ['~ value {', `    ~ port = ${change}`, ...rest, '  }'];
  const swapped = (...rest: string[]) => queueText(...block('1 -> 2', ...rest), ...block('2 -> 1', ...rest));
  expect((await lint(ORDER, swapped())).verdict).toBe('noise');
  expect((await lint(ORDER, swapped('      # (1 unchanged attribute hidden)'))).verdict).toBe('real');
});

test('it does not overrule the model of a guest', async () => {
  const guest = (type: string) =>
    planJson([entry(`${type}.a`, 'update', { before: { description: 'Web' }, after: { description: 'web' } })]);
  for (const type of ['proxmox_virtual_environment_vm', 'proxmox_vm_qemu', 'proxmox_vm', 'proxmox_lxc_disk']) {
    const { verdict, caveats } = await lint({ ...CASE, type, path: 'description' }, guest(type));
    expect([verdict, caveats.at(-1)]).toEqual(['real', expect.stringContaining('it may change the guest')]);
  }
  const backup = { type: 'proxmox_vm_qemu', path: 'disks.*.*.disk.backup', equal: 'default', default: false };
  const plans = [recording('plans/telmate-backup-switched-off/plan.json')];
  expect((await lint(backup, '', { plans })).verdict).toBe('hazard');
});
