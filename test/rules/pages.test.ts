import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { RULES } from '../../src/rules/index.ts';

const SECTIONS = ['What you see', 'Why', 'What applying does', 'The fix', 'Releases', 'Upstream report'];
const rules = RULES.toSorted((one, other) => (one.id < other.id ? -1 : 1));

test('rules and pages pair up, one to one', () => {
  const pages = fastGlob.sync('**/*.md', { cwd: 'docs/rules' }).map((file) => file.replace(/\.md$/, ''));
  expect(pages.sort()).toEqual(rules.map(({ id }) => id));
});

test.each(rules.map(({ id }) => id))('the page of %s has every section, and none is empty', (id) => {
  const [head, ...sections] = readFileSync(`docs/rules/${id}.md`, 'utf8').split(/^## /m);
  expect(head.split('\n')[0]).toBe(`# ${id}`);
  expect(sections.map((section) => section.split('\n')[0])).toEqual(SECTIONS);
  for (const section of sections) expect(section.trim()).toContain('\n');
});

test('docs/rules.md lists every rule (npx vitest run test/rules/pages -u rewrites it)', async () => {
  const groups = { core: 'Any provider', telmate: 'Telmate', bpg: 'bpg', pulumi: 'Pulumi' };
  const entry = (rule) => {
    const commands = [
      (rule.checkPlan || rule.checkWholePlan || rule.needsPlan) && 'plan',
      rule.checkConfig && 'config',
    ].filter(Boolean);
    const summary = rule.summary.replace(/[*<]/g, '\\$&');
    return `- [\`${rule.id}\`](rules/${rule.id}.md) (${commands.join(', ') || 'plan, config'}): ${summary}`;
  };
  const sections = Object.entries(groups).flatMap(([folder, title]) => {
    const entries = rules.filter(({ id }) => id.startsWith(`${folder}/`)).map(entry);
    return entries.length > 0 ? [`## ${title}`, entries.join('\n')] : [];
  });
  const introduction =
    '`tfpx rules` prints this list, and `tfpx explain RULE` prints a page. A rule marked "plan" runs in `lint-plan`, and one\n' +
    'marked "config" in `lint-config`.';
  await expect(`${['# Rules', introduction, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/rules.md');
});
