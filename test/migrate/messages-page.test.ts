import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { explainedIds, explainRule, migrationMessages, RULE_IDS } from '../../src/api/rules.ts';
import { loadRoutes, parseTarget } from '../../src/migrate/targets.ts';

const ID = /(?<=['"`])(core|drift|fix|telmate|telmate-to-bpg|bpg|recipe|pulumi)\/(?!proxmox\b)[a-z0-9-]+(?=['"`])/g;

/** Some steps work their id out, so the source alone does not show them all. */
async function stepIds(target: string) {
  const routes = await loadRoutes(parseTarget(target), { types: [], resources: new Map() });
  return routes.flatMap(({ resources }) => [...resources.values()].flatMap(({ steps }) => steps.map(({ id }) => id)));
}

test('the ids of migrations and the sections of their page pair up, one to one', async () => {
  const written = fastGlob
    .sync(['src/migrate/**/*.ts', 'src/api/migrate/**/*.ts'])
    .flatMap((path) => readFileSync(path, 'utf8').match(ID) ?? []);
  const ids = new Set([...written, ...(await stepIds('telmate')), ...(await stepIds('bpg'))]);
  const headings = readFileSync('docs/migration-messages.md', 'utf8').match(/(?<=^## ).*/gm);
  expect(headings?.sort()).toEqual([...ids].sort());
  expect(explainedIds()).toEqual(expect.arrayContaining([...ids]));
});

test('explain prints the one section', () => {
  expect(explainRule('Core/Unused-Variable')).toMatch(/^# core\/unused-variable\n\nThe migration [^#]+\.\n$/);
  expect(() => explainRule('core/unsetled')).toThrow('Did you mean "core/unsettled"?');
});

test('an id that is also a rule gets the page and the section', () => {
  const shared = [...migrationMessages()].filter(([id]) => RULE_IDS.includes(id));
  expect(shared).not.toEqual([]);
  for (const [id, section] of shared) {
    expect(explainRule(id)).toContain(readFileSync(`docs/rules/${id}.md`, 'utf8'));
    expect(explainRule(id)).toContain(`\n## In a migration${section.slice(id.length)}`);
  }
});
