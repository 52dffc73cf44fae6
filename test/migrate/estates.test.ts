import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { assertValidHcl } from '../../src/hcl/parse.ts';
import { estateCopy, migrateFolder } from '../support/migrations.ts';

// A folder here holds a result that the real provider planned as "No changes", and whose next update harmed no guest.
// After `vitest -u`, have the real provider judge every changed result again.
const EXPECTED = new URL('../expected/', import.meta.url);
const judged = readdirSync(EXPECTED).flatMap((estate) =>
  readdirSync(new URL(`${estate}/`, EXPECTED)).map((target) => [estate, target]),
);

describe.each(judged)('%s to %s', (estate, to) => {
  test('gives the judged result, and a second run changes nothing', async () => {
    const dir = estateCopy(estate);
    const result = await migrateFolder(dir, { to });
    expect([result.blockers, result.unverified]).toEqual([[], []]);
    const files = { ...result.files, ...(result.states.length > 0 && { 'terraform.tfstate': result.stateText }) };
    const folder = `../expected/${estate}/${to}`;
    for (const [path, text] of Object.entries(files)) await expect(text).toMatchFileSnapshot(`${folder}/${path}`);
    const summary = {
      files: Object.keys(files),
      resources: result.resources,
      notes: result.notes.map(({ address, message }) => ({ address, message })),
    };
    await expect(`${JSON.stringify(summary, null, 2)}\n`).toMatchFileSnapshot(`${folder}/report.json`);
    for (const [path, text] of Object.entries(result.files)) await assertValidHcl(path, text);

    result.write();
    const again = await migrateFolder(dir, { to });
    expect([again.blockers, again.files, again.states]).toEqual([[], {}, []]);
  });
});
