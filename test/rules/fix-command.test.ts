import { cpSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { plannedCases } from '../../lab/advice.js';
import { inScratch } from '../../lab/files.js';
import { writeDumps } from '../../lab/simulator/dumps.js';
import { fix, lintConfig } from '../../src/api/index.ts';
import { formatText } from '../../src/report/text.ts';
import { caseFolder, lintCase, readJson } from '../support/plans.ts';

const names = plannedCases()
  .filter((dir) => existsSync(join(dir, 'terraform.tfstate')))
  .map((dir) => basename(dir));

/** The false diff is there beside a real change of the same list, and the plan alone does not tell them apart. */
const ENDS_MORE = ['telmate-disk-list-drops-cloudinit', 'telmate-disk-list-shift-shrinks'];

function inCopy(name: string, work) {
  return inScratch((dir) => {
    cpSync(caseFolder(name), dir, {
      recursive: true,
      dereference: true,
      filter: (path) => basename(path) !== 'before',
    });
    writeDumps(readJson(dir, 'world.json'), join(dir, 'pve'));
    return work(dir, (drift) =>
      fix({ dirs: [dir], drift, guestConfigs: join(dir, 'pve'), verify: false, write: true }),
    );
  });
}

const attributeOf = (path) => /^\w+/.exec(path)?.[0];

test.each(names)('fix does to %s what the linters say that it does', async (name) => {
  const { findings } = await lintCase(name, { facts: true });
  const ending = (command) => findings.filter(({ fixCommand }) => fixCommand === command);
  await inCopy(name, async (dir, run) => {
    const before = (await lintConfig({ paths: [dir] })).findings;
    const { status, notes } = await run(false);
    expect(status).toBe(ending('tfpx fix').length > 0 || ENDS_MORE.includes(name) ? 'written' : 'unchanged');
    const edited = notes.filter(({ rule }) => /^fix\/(false-diff|state|never-sent|ignored)$/.test(rule));
    for (const { path } of ending('tfpx fix').filter(({ path }) => path))
      expect(edited.map((note) => attributeOf(note.path))).toContain(attributeOf(path));

    const left = status === 'written' ? (await lintConfig({ paths: [dir] })).findings : before;
    for (const { rule, verdict, fixCommand } of before) {
      const isEnded = !left.some((finding) => finding.rule === rule);
      // Only without its file does a cdrom block ask for nothing, which the rule's other findings do not tell.
      if (fixCommand || (verdict === 'noise' && rule !== 'bpg/cdrom-disabled'))
        expect([rule, isEnded]).toEqual([rule, Boolean(fixCommand)]);
    }
    if (ending('tfpx fix --drift').length === 0) return;
    const drifted = await run(true);
    expect(drifted.status).toBe('written');
    for (const { path } of ending('tfpx fix --drift').filter(({ path }) => path))
      expect(drifted.drift?.map((each) => attributeOf(each.path))).toContain(attributeOf(path));
  });
});

test('the report names each command once', async () => {
  const lines = formatText((await lintCase('bpg-noise-edit-and-hazard')).report, false).split('\n');
  expect(lines.filter((line) => line.includes('tfpx fix'))).toEqual([
    'tfpx fix ends 3 of these findings (bpg/keys-whitespace, bpg/speed-zeros and bpg/tags-spelling). To see its edits, run: tfpx fix --from-api',
    'tfpx fix --drift ends 1 of these findings (bpg/disk-removed) by declaring what the guests have. To see its edits, run: tfpx fix --drift --from-api',
  ]);
});

test('no command is named for a Pulumi preview', async () => {
  const { findings } = await lintCase('bpg-tags-case', { edit: (_, plan) => (plan.form = 'pulumi') });
  expect(findings.map(({ rule, fixCommand }) => [rule, fixCommand])).toEqual([['bpg/tags-spelling', undefined]]);
});
