import { expect, test } from 'vitest';
import { tfpx } from '../support/cli.ts';
import { library, sampleEstate } from '../support/library.ts';

const { InputError, explain, fails, lintPlan, upgrade } = library;
const plans = ['samples/plan/plan.json'];

test.each([
  [{ verify: 'false' }, 'The option "verify" of upgrade() must be true or false.'],
  [{ write: 'false' }, 'The option "write" of upgrade() must be true or false.'],
  [{ write: null }, 'The option "write" of upgrade() must be true or false.'],
  [{ wirte: true }, 'upgrade() has no option "wirte". Did you mean "write"?'],
  [{ 'guest-configs': 'pve' }, 'Did you mean "guestConfigs"?'],
  [{ noVerify: true }, 'Use verify: false.'],
  [{ out: 'new.tfstate' }, 'upgrade() has no option "out".'],
  [{ constructor: 1 }, 'upgrade() has no option "constructor". It takes dirs, '],
  [{ dirs: 'prod' }, 'must be an array of one or more strings'],
  [{ dirs: [] }, 'must be an array of one or more strings'],
  [{ dirs: [''] }, 'must be an array of one or more strings'],
  [{ dirs: [undefined] }, 'must be an array of one or more strings'],
  [{ only: [] }, 'must be an array of one or more strings'],
  [{ guestConfigs: '' }, 'must be a string that is not empty'],
  [
    { var: { password: 'hunter2' } },
    /^The option "var" of upgrade\(\) must be an array of strings that are not empty\.$/,
  ],
  [{ onWarning: true }, 'must be a function'],
  [{ signal: new AbortController() }, 'must be an AbortSignal'],
  [{ fromApi: true }, 'not both'],
])('upgrade refuses %j, and writes nothing', async (wrong, message) => {
  const { options, contents } = sampleEstate();
  const before = contents();
  const result = upgrade({ ...options, write: true, ...wrong });
  await expect(result).rejects.toThrow(message);
  await expect(result).rejects.toBeInstanceOf(InputError);
  expect(contents()).toEqual(before);
});

test.each([
  ['lintPlan', undefined, 'lintPlan() needs the option "plans"'],
  ['lintPlan', { plans: [] }, 'one or more'],
  ['diagnose', {}, 'diagnose() needs the option "log"'],
  ['lintPlan', 'plan.json', 'lintPlan() takes an object of options.'],
  ['lintConfig', ['prod'], 'lintConfig() takes an object of options.'],
  ['restore', null, 'restore() takes an object of options.'],
  ['restore', { dir: 'prod' }, 'Did you mean "dirs"?'],
  ['lintPlan', { plans, failOn: 'noise' }, 'Pass the report and the level to fails().'],
  ['upgrade', { dirs: ['samples/estate'] }, /\bto\b/],
])('%s refuses %j', async (name, options, message) => {
  await expect(library[name](options)).rejects.toThrow(message);
});

test('an option that is undefined is absent, and options may be reused at once', async () => {
  const options = { plans: [...plans], configDir: undefined };
  const report = lintPlan(options);
  options.plans[0] = 'missing.json';
  expect((await report).summary.hazard).toBe(2);
});

test.each([
  ['lintPlan', { plans }, ['lint-plan', ...plans]],
  ['lintConfig', { paths: ['samples/plan'] }, ['lint-config', 'samples/plan']],
  ['diagnose', { log: 'samples/log/apply.txt' }, ['diagnose', 'samples/log/apply.txt']],
  ['rules', undefined, ['rules']],
  [
    'migrateState',
    { state: 'samples/estate', to: 'telmate', guestConfigs: 'samples/estate/pve' },
    ['migrate-state', 'samples/estate', '--to=telmate', '--guest-configs=samples/estate/pve'],
  ],
])("%s gives the command's JSON report", async (name, options, args) => {
  expect(await library[name](options)).toStrictEqual(JSON.parse(tfpx([...args, '--format=json']).stdout));
});

test('explain gives the page, and fails gives the exit code', async () => {
  expect(await explain({ rule: 'core/tainted' })).toMatch(/^# core\/tainted/);
  const report = await lintPlan({ plans });
  expect([fails(report), fails(report, 'never')]).toEqual([true, false]);
  expect(() => fails(report, 'error')).toThrow('one of hazard, restart, noise, never');
  // Without `await`.
  expect(() => fails(Promise.resolve(report))).toThrow('takes the report');
});
