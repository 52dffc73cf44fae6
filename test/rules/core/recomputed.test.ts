import { expect, test } from 'vitest';
import { configured, entry, lintJson, planJson } from '../../support/made-plans.ts';

const change = {
  before: { input: 1, output: 'a', rule: [{ port: 1 }], part: [{ size: 1, id: 'p' }] },
  after: { input: 2, part: [{ size: 1 }] },
  after_unknown: { output: true, rule: true, part: [{ id: true }] },
};

function declaring(expressions, fields = change) {
  const configuration = { root_module: { resources: [{ address: 'x_y.a', expressions }] } };
  return lintJson(planJson([entry('x_y.a[0]', 'update', fields)], { configuration }));
}

test('an unknown value that the configuration does not set is noise', () => {
  const { verdictAt } = declaring({ input: {}, part: [{ size: {} }] });
  expect([verdictAt('output'), verdictAt('part[0].id')]).toEqual(['noise', 'noise']);
});

test('one that it sets, or that a dynamic block may set, is real', () => {
  const { verdictAt } = declaring({ input: {}, output: { references: ['x_y.b'] } });
  expect([verdictAt('output'), verdictAt('rule'), verdictAt('part[0].id')]).toEqual(['real', 'real', 'real']);
});

test('an update whose only line is unknown is real', () => {
  expect(declaring({}, { before: { output: 'a' }, after_unknown: { output: true } }).verdict).toBe('real');
});

test('the HCL can tell too, and with neither it stays real', () => {
  const json = planJson([entry('x_y.a', 'update', change)]);
  expect(lintJson(json, configured({ input: 2 })).verdictAt('output')).toBe('noise');
  expect(lintJson(json, configured({}, { unknown: { output: true } })).verdictAt('output')).toBe('real');
  expect(lintJson(json).verdictAt('output')).toBe('real');
});
