import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePlans } from '../../../src/lint/inputs/parse-plans.ts';
import { IMPACTS } from '../../../src/pve/impact.ts';
import { formatText } from '../../../src/report/text.ts';
import { VERDICTS } from '../../../src/rules/verdict.ts';
import { mirrorOf } from '../../../src/terraform/marks.ts';
import { valueAt } from '../../../src/util/attribute-path.ts';
import { InputError } from '../../../src/util/errors.ts';
import { casesIn } from '../../support/folders.ts';
import { entry, lintEntries, readPlan } from '../../support/made-plans.ts';
import { lintMasked } from '../../support/masking.ts';
import { caseFolder, readJson } from '../../support/plans.ts';

const names = casesIn('plans').filter((name) =>
  ['labels.json', 'plan.json'].every((file) => existsSync(join(caseFolder(name), file))),
);
const textOf = (name: string) => readFileSync(join(caseFolder(name), 'plan.json'), 'utf8');
const outputsOf = (report) => JSON.stringify(report) + formatText(report, false);

function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  const steps = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return [path, ...steps.flatMap((step) => pathsIn(value[step], [...path, step]))];
}

const setAt = (root, path, value) => (valueAt(root, path.slice(0, -1))[path.at(-1)] = value);

test('no marked secret is printed, wherever in a recorded plan it and its unmarked copy stand', () => {
  const secrets = fc.stringMatching(/^[A-Za-z0-9]{12}$/);
  const joints = fc.constantFrom('', ' ', '"', '\\', ',', ';', '=', '\n');
  fc.assert(
    fc.property(
      fc.constantFrom(...names),
      secrets,
      secrets,
      joints,
      fc.nat(),
      fc.nat(),
      fc.boolean(),
      (name, head, tail, joint, one, other, forces) => {
        const plan = readPlan(textOf(name));
        const change = plan.changes.find(({ action }) => action !== 'no-op') ?? plan.changes[0];
        const side = change.after ?? change.before;
        const strings = pathsIn(side).filter((path) => typeof valueAt(side, path) === 'string');
        const [marked, copy] = [strings[one % strings.length], strings[other % strings.length]];
        const secret = `S${head}${joint}T${tail}`;
        setAt(side, copy, secret);
        setAt(side, marked, secret);
        change[change.after ? 'afterSensitive' : 'beforeSensitive'] = mirrorOf([marked]);
        if (forces && change.action === 'update')
          Object.assign(change, { action: 'replace', replacePaths: [marked, copy] });

        const printed = outputsOf(lintMasked(plan)).toLowerCase();
        for (const part of [`S${head}`, `T${tail}`]) expect(printed).not.toContain(part.toLowerCase());
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['a password that the provider did not mark', { cipassword: 'hunter2' }],
  ['a short one', { nested: [{ password: 'hunt' }] }],
  ['a copy of one', { token: 'hunter2', note: 'log in with hunter2' }],
  ['one in an argument', { args: '--password=hunter2' }],
  ['one in a URL', { url: 'https://root:hunter2@pve.example' }],
  ['one in a script', { user_data: '#cloud-config\nchpasswd: hunter2' }],
])('%s is not printed', (_, after) => {
  const { report } = lintEntries(
    entry('x_y.a', 'delete,create', { after, replace_paths: Object.keys(after).map((key) => [key]) }),
  );
  expect(outputsOf(report)).toContain('cannot change');
  expect(outputsOf(report)).not.toContain('hunt');
});

test('a copy is masked even if the plan marks the secret only further down', () => {
  const copy = entry('x_y.a', 'delete,create', { after: { note: 'hunt"2' }, replace_paths: [['note']] });
  const marked = entry('x_y.b', 'create', { after: { value: 'hunt"2' }, after_sensitive: { value: true } });
  expect(outputsOf(lintEntries(copy).report)).toContain('hunt');
  expect(outputsOf(lintEntries(copy, marked).report)).not.toContain('hunt');
});

async function expectReportOrRefusal(bytes: Buffer) {
  try {
    for (const plan of await parsePlans(bytes, 'plan.json')) {
      const report = lintMasked(plan);
      for (const { verdict, impact } of report.resources)
        expect([VERDICTS.includes(verdict), IMPACTS.includes(impact)]).toEqual([true, true]);
      expect(formatText(report, false)).toMatch(/^resources: /m);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

test('a plan with wrong values anywhere gives a report or a refusal', async () => {
  const wrong = fc.constantFrom(
    null,
    true,
    -1,
    1e21,
    '',
    'x',
    'constructor',
    [],
    [null],
    [[]],
    ['x'],
    [{}],
    {},
    { a: 1 },
    undefined,
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...names),
      fc.array(fc.tuple(fc.nat(), wrong), { minLength: 1, maxLength: 12 }),
      async (name, edits) => {
        const { resource_changes, configuration, variables } = readJson(caseFolder(name), 'plan.json');
        const document = { format_version: '1.2', resource_changes, configuration, variables };
        for (const [pick, value] of edits) {
          const paths = pathsIn(document).slice(1);
          setAt(document, paths[pick % paths.length], structuredClone(value));
        }
        await expectReportOrRefusal(Buffer.from(JSON.stringify(document)));
      },
    ),
    { seed: 1, numRuns: 600 },
  );
});

test('a plan that is cut off is always refused', async () => {
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...names), fc.nat(), async (name, offset) => {
      const text = textOf(name).trimEnd();
      await expect(parsePlans(Buffer.from(text.slice(0, offset % text.length)), 'plan.json')).rejects.toThrow(
        InputError,
      );
    }),
    { seed: 1 },
  );
});
