import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { TERRAFORM } from '../../../src/rules/phrase.ts';
import { advisesOneApply } from '../../../src/rules/recurrence.ts';
import { recording } from '../../support/folders.ts';
import { entry, planJson } from '../../support/made-plans.ts';
import { project, QUEUE, queueText, queueUpdate } from '../../support/policy.ts';

function lint(previous: string, plan: string, config = {}) {
  const { at, lintPlan } = project(config, { previous, plan });
  return lintPlan({ previous: at('previous') });
}

const size = (before, after) => queueUpdate({ size: before }, { size: after });
const withEtag = (before, after) =>
  queueUpdate({ size: before, etag: 'a' }, { size: after }, { after_unknown: { etag: true } });
const secret = (before, after) => queueUpdate({ key: before }, { key: after }, { after_sensitive: { key: true } });
const hiddenSecret = queueText('~ key = (sensitive value)');
const sized = (address: string, fields = {}) =>
  planJson([entry(address, 'update', { before: { size: 0 }, after: { size: 30 }, ...fields })]);

test.each([
  ['the same line', size(0, 30), size(0, 30), 'size'],
  ['the same value, asked for again', size(0, 30), size(32, 30), 'size'],
  ['a line of plan text', queueText('~ size = 0 -> 30'), size(0, 30), 'size'],
  ['a line in plan text', size(0, 30), queueText('~ size = 0 -> 30'), 'size'],
  ['a moved resource', size(0, 30), sized('example_queue.moved', { previous_address: QUEUE }), 'size'],
  ['an unknown value alone', withEtag(1, 1), withEtag(1, 1), 'etag'],
  ['the same secret', secret('first-one', 'second-one'), secret('first-one', 'second-one'), 'key'],
  ['an update with no line', size(1, 1), size(1, 1), null],
  ['a new value', size(0, 30), size(30, 60), undefined],
  ['a new value from the same old one', size(0, 30), size(0, 60), undefined],
  ['a change that is undone', size(0, 30), size(30, 0), undefined],
  ['another resource', size(0, 30), sized('example_queue.other'), undefined],
  ['an unknown value beside a new one', withEtag(0, 30), withEtag(30, 60), undefined],
  ['another secret', secret('first-one', 'second-one'), secret('second-one', 'third-one'), undefined],
  ['a secret that plan text hides', hiddenSecret, hiddenSecret, undefined],
])('%s', async (_, previous, plan, path) => {
  const { verdict, finding } = await lint(previous, plan);
  expect([verdict, finding('core/recurring')?.path]).toEqual(['real', path]);
});

test('a line that an entry calls noise stays noise', async () => {
  const noise = [{ type: 'example_queue', path: 'size', equal: 'default', default: 30, reason: 'So it is.' }];
  const { verdict, finding } = await lint(size(30, null), size(30, null), { noise });
  expect([verdict, finding('core/recurring').verdict]).toEqual(['noise', 'noise']);
});

test.each([
  ['plans/telmate-upgrade-new-defaults/plan.json', 'plans/telmate-upgrade-new-defaults/plan.txt'],
  ['plans/bpg-upgrade-adds-default/plan.txt', 'plans/bpg-upgrade-adds-default/plan.json'],
  ['plans/telmate-empty-cdrom-not-sent/plan.json', 'plans/telmate-empty-cdrom-not-sent/plan.txt'],
  ['plans/bpg-keys-newline-replaces/plan.json', 'plans/bpg-keys-newline-replaces/plan.json'],
  ['pulumi/seed-memory/preview.json', 'pulumi/seed-memory/preview.txt'],
])('%s after %s keeps its verdicts, and is not told to apply once', async (plan, previous) => {
  const { lintPlan } = project();
  const alone = await lintPlan({ plans: [recording(plan)] });
  const again = await lintPlan({ plans: [recording(plan)], previous: recording(previous) });
  const onceIn = ({ findings }) => findings.some(({ help }) => /(apply|pulumi up) once/i.test(help));
  expect(again.report.resources).toEqual(alone.report.resources);
  expect([again.rules.includes('core/recurring'), onceIn(again)]).toEqual([true, false]);
  if (plan.includes('upgrade')) expect(onceIn(alone)).toBe(true);
});

test('a line that is new keeps the advice to apply once', async () => {
  const { findings } = await project({}, { previous: size(0, 30) }).lintPlan({
    plans: [recording('plans/bpg-upgrade-adds-default/plan.json')],
    previous: recording('plans/bpg-tags-case/plan.json'),
  });
  expect(findings.some(({ help }) => help.includes('Apply once'))).toBe(true);
});

test('all advice that one apply ends a diff is in words that are recognised', () => {
  const advice = fastGlob.sync('src/{rules,providers/issues}/**/*.ts').flatMap(
    (file) =>
      readFileSync(file, 'utf8')
        .replace(/[{}]/g, '')
        .match(/['`].*(apply once|one apply|nothing to do.*next apply).*/gi) ?? [],
  );
  expect(advice.length).toBeGreaterThan(4);
  expect(advice.filter((text) => !advisesOneApply(text, TERRAFORM))).toEqual([]);
});

test('plans pair in order, and units by name', async () => {
  const { at, lintPlan } = project({}, { a: size(0, 30), b: size(0, 60) });
  const { findings } = await lintPlan({ plans: [at('a'), at('b')], previous: [at('b'), at('b')] });
  expect(findings.map(({ plan }) => plan)).toEqual([at('b')]);
  await expect(lintPlan({ plans: [at('a'), at('b')], previous: at('a') })).rejects.toThrow('once for each plan');

  const units = project(
    {},
    { 'now/a/tfplan.json': size(0, 30), 'now/b/tfplan.json': size(0, 30), 'old/b/tfplan.json': size(0, 30) },
  );
  const paired = await units.lintPlan({ plans: [units.at('now')], previous: units.at('old') });
  expect(paired.findings.map(({ plan }) => plan)).toEqual([expect.stringMatching(/now.b\b|^b$/)]);
});

test.each([
  ['Not a plan.', /^--previous: .*previous/],
  [planJson([], { errored: true }), /cannot have been applied/],
])('refuses %j as the previous plan', async (previous, message) => {
  await expect(lint(previous, size(0, 30))).rejects.toThrow(message);
});
